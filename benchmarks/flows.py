"""The supplement's three tables, on artists whom training never saw.

Run `make train-flows` first. The variants are trained on the first run, which needs PyTorch.
Everything is kept in the work folder, so a second run only prints.
"""

import argparse
import json
from collections import defaultdict
from functools import cache, partial
from itertools import chain
from pathlib import Path

import numpy as np
from flows_variants import VARIANTS, FlowVariant, Neighbors, flow_error
from shape_style.algorithm.layers import load_layers
from shape_style.algorithm.sliders.names import CATEGORIES
from shape_style.algorithm.sliders.network import FlowNetwork
from shape_style.algorithm.sliders.prediction import STRETCHES, shipped
from shape_style.algorithm.sliders.voxels import POINTS
from shape_style.training.batches import FLOW_SHARES, Deck
from shape_style.training.lessons import lessons_of, training_lessons
from shape_style.training.models import GENERATED, catalogue, generated_models, real_models

STEPS = 400
"""Of training, for each of the variants alike."""
ASKED = 300
SCARCE = ("car", "shoe", "airplane")
COLUMNS = ("None", "kNN", *VARIANTS, "F2-32 long", "Fine-tuned")


def held_out_cases(corpus: Path, work: Path) -> list[tuple]:
    """Each input's table rows, kind, category, points, flows, and the points that are scored."""
    made = (each for each in generated_models(seed=1, share=0.1) if each.name in SCARCE)
    lessons = lessons_of(chain(real_models(corpus, True), made), 1, work / "held-out.npz")
    classes = chain((row["class"] for row in catalogue(corpus, True)), [None] * len(lessons))
    random, cases = np.random.default_rng(1), []
    for lesson, label in zip(lessons, classes, strict=False):
        rows = [lesson.category + ", generated" * (lesson.author == GENERATED)]
        rows += ["chairs among it"] * (label == "chair")
        for kind in POINTS:
            points, flows = lesson.seen_as(kind, random)
            asked = random.permutation(len(points))[:ASKED]
            cases.append((rows, kind, lesson.category, points, flows, asked))
    return cases


def trained(name: str, lessons, work: Path):
    if not (work / f"{name}.npz").exists():
        from shape_style.training.courses import RATE
        from shape_style.training.torch_layers import Learning, descend

        layers = Learning(seed=0)
        loss = VARIANTS[name].loss(layers, Deck.of(lessons(), FLOW_SHARES, seed=0))
        descend(layers, loss, STEPS, RATE, name)
        np.savez(work / f"{name}.npz", **layers.weights)
    return load_layers(name, work)


def errors_of(column: str, cases: list[tuple], lessons, work: Path) -> list[float]:
    @cache
    def neighbors(category: str, kind: str) -> Neighbors:
        return Neighbors([each for each in lessons() if each.category == category], kind)

    def error(kind, category, points, flows, asked) -> float:
        if column in ("None", "kNN"):
            found = 0 if column == "None" else neighbors(category, kind).flows(points, asked)
            return flow_error(found, flows[asked], points)
        if column in VARIANTS:
            variant, layers = VARIANTS[column], trained(column, lessons, work)
        elif column == "Fine-tuned":
            variant, layers = (
                FlowVariant(FlowNetwork, looks=len(STRETCHES)),
                shipped(category, kind),
            )
        else:
            variant, layers = FlowVariant(FlowNetwork), load_layers("base", work)
        return variant.error(layers, points, flows, category, asked)

    return [error(*case[1:]) for case in cases]


def print_tables(cases: list[tuple], errors: dict[str, list[float]]) -> None:
    order = [
        CATEGORIES[0],
        "chairs among it",
        *CATEGORIES[1:],
        *(f"{c}, generated" for c in SCARCE),
    ]
    for kind in POINTS:
        members = defaultdict(list)
        for index, (rows, own, *_) in enumerate(cases):
            for row in rows if own == kind else ():
                members[row].append(index)
        print(f"\n| {kind} | Models | {' | '.join(errors)} | kNN / last |")
        print("|---" * (len(errors) + 3) + "|")
        for row in filter(members.get, order):
            means = {name: np.mean(np.take(each, members[row])) for name, each in errors.items()}
            figures = " | ".join(f"{mean:.2f}" for mean in means.values())
            ratio = means["kNN"] / list(means.values())[-1]
            print(f"| {row} | {len(members[row])} | {figures} | {ratio:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--work", type=Path, default=Path("out/flows"))
    parser.add_argument("--only", nargs="+", choices=COLUMNS, default=COLUMNS, metavar="COLUMN")
    arguments = parser.parse_args()
    work, cases = arguments.work, held_out_cases(arguments.corpus, arguments.work)
    lessons = cache(partial(training_lessons, arguments.corpus, 0, work))
    errors = {}
    for column in (each for each in COLUMNS if each in ("kNN", *arguments.only)):
        kept = work / f"{column}.json"
        if not kept.exists():
            kept.write_text(json.dumps(errors_of(column, cases, lessons, work)))
        errors[column] = json.loads(kept.read_text())
    print_tables(cases, errors)


if __name__ == "__main__":
    main()
