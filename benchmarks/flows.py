"""The networks' errors on artists whom training never saw. Run `make train-flows` first.

`shipped` compares the product's networks with kNN. `designs` trains each of the supplement's
networks briefly, on furniture meshes, and needs PyTorch.
"""

import argparse
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np
from flows_variants import VARIANTS, Neighbors, flow_errors, network_errors
from shape_style.algorithm.layers import Trained
from shape_style.algorithm.sliders.names import CATEGORIES
from shape_style.algorithm.sliders.network import FlowNetwork
from shape_style.algorithm.sliders.prediction import shipped
from shape_style.algorithm.sliders.voxels import POINTS
from shape_style.training.batches import FLOW_SHARES, Deck
from shape_style.training.lessons import Lesson, held_out_lessons, training_lessons
from shape_style.training.models import catalogue

STEPS = 300
"""Of training, for each of the designs alike."""
ASKED = np.arange(300)
"""The points that are scored. They are in no order."""


def compare_shipped(
    lessons: list[Lesson], unseen: list[Lesson], classes: list[str], kinds: list[str]
) -> None:
    print("| Input | Of | Models | None | kNN | Network | kNN / network | By attribute |")
    print("|---" * 8 + "|")
    for kind in kinds:

        @cache
        def neighbors(category: str, kind: str = kind) -> Neighbors:
            return Neighbors([e for e in lessons if e.category == category and e.is_original], kind)

        rows, random = defaultdict(list), np.random.default_rng(1)
        for lesson, label in zip(unseen, classes, strict=True):
            view, category = lesson.seen_as(kind, random), lesson.category
            errors = (
                flow_errors(0, view, ASKED),
                flow_errors(neighbors(category).flows(view.points, ASKED), view, ASKED),
                network_errors(FlowNetwork(shipped(category, kind)), view, ASKED, category),
            )
            for row in (category, *["chairs"] * (label == "chair")):
                rows[row].append(errors)
        for row in filter(rows.get, ("chairs", *CATEGORIES)):
            print(f"| {kind} | {row} | {_figures(np.array(rows[row]))} |", flush=True)


def _figures(errors: np.ndarray) -> str:
    """Of (models, 3, 5). The ratio's range holds nine in ten resamplings of the models."""
    means = errors.mean(axis=2)
    drawn = means[np.random.default_rng(0).integers(len(means), size=(2000, len(means)))].mean(1)
    low, high = np.quantile(drawn[:, 1] / drawn[:, 2], [0.05, 0.95])
    none, near, own = means.mean(axis=0)
    each = ", ".join(f"{error:.2f}" for error in errors[:, 2].mean(axis=0))
    ratio = f"{near / own:.2f} ({low:.1f} to {high:.1f})"
    return f"{len(means)} | {none:.2f} | {near:.2f} | {own:.3f} | {ratio} | {each}"


def compare_designs(lessons: list[Lesson], unseen: list[Lesson]) -> None:
    lessons, unseen = ([e for e in each if e.name == "furniture"] for each in (lessons, unseen))
    for name, variant in VARIANTS.items():
        layers = Trained(variant.train(Deck.of(lessons, FLOW_SHARES, seed=0), STEPS))
        errors = [variant.errors(layers, each.surface, ASKED) for each in unseen]
        print(f"| {name} | {np.mean(errors):.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("shipped", "designs"))
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--work", type=Path, default=Path("out/flows"), help="holds the lessons")
    parser.add_argument("--inputs", nargs="+", choices=POINTS, default=list(POINTS))
    arguments = parser.parse_args()
    corpus, work = arguments.corpus, arguments.work
    lessons = training_lessons(corpus, 0, work)
    unseen = held_out_lessons(corpus, work)
    if arguments.what == "designs":
        compare_designs(lessons, unseen)
    else:
        classes = [row["class"] for row in catalogue(corpus, True)]
        compare_shipped(lessons, unseen, classes, arguments.inputs)


if __name__ == "__main__":
    main()
