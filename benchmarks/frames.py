"""How often the frame comes out right on a labelled corpus; also trains presets/classes.json."""

import argparse
import csv
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from shape_style.algorithm import Mesh
from shape_style.algorithm.analysis.orientation.classes import PRESET, Classifier, load_classifier
from shape_style.algorithm.analysis.orientation.frame import MEANINGS, find_frame
from shape_style.algorithm.analysis.orientation.heading import QUARTER, about_z
from shape_style.algorithm.analysis.orientation.pose import UPRIGHT
from shape_style.algorithm.analysis.orientation.views import unit_sized
from shape_style.algorithm.learning.classifier import (
    fit_classifier,
    make_example,
    preset_text,
    tipped_examples,
)
from shape_style.algorithm.learning.stand_ins import stand_ins
from shape_style.cli.files import read_mesh

FOLDS = 4
# The classifier's classes that are right for each label. A stool or bench with no back is a table.
CLASSES_OF = {
    label: classes.split()
    for classes, labels in {
        "table": "table coffee_table desk",
        "chair": "chair armchair",
        "chair table": "stool",
        "sofa": "sofa",
        "sofa chair table": "bench",
        "cabinet": "cabinet shelf",
        "bed": "bed",
        "other": "car shoe airplane",
        "standing": "candlestick floor_lamp table_lamp",
        "ceiling": "ceiling_lamp",
        "wall": "wall_lamp",
        "vessel": "vase cup creamer sugar_pot teapot",
        "cutlery": "fork knife spoon utensil",
    }.items()
    for label in labels.split()
}
RIGHT = {**MEANINGS, "cutlery": ("cutlery", "hand", "cutlery")}
FRONTED = {"chair", "armchair", "sofa", "bed", "cabinet", "shelf", "desk", "wall_lamp"}
HANDLED = {"creamer", "teapot"}


@dataclass(frozen=True, eq=False)
class Model:
    row: dict[str, str]
    mesh: Mesh
    classes: list[str]


def read_corpus(folder: Path) -> list[Model]:
    with (folder / "catalogue.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return [
        Model(row, read_mesh(folder / row["file"]).bare(), CLASSES_OF[row["class"]]) for row in rows
    ]


def train(models: list[Model], left_out: list[set[str]]) -> list[Classifier]:
    """One classifier for each set of artists, fitted without their models."""
    examples = []
    for seed, model in enumerate(models):
        if model.classes != ["cutlery"]:
            variants = 4 if RIGHT[model.classes[0]][0] == "furniture" else 10
            examples.append((model, make_example(model.mesh, model.classes, variants, seed)))
            examples += [(model, each) for each in tipped_examples(model.mesh, model.classes)]
    made = []
    for mesh, name in stand_ins():
        made += [make_example(mesh, [name], 1, 0), *tipped_examples(mesh, [name])]
    return [
        fit_classifier([each for model, each in examples if model.row["author"] not in out] + made)
        for out in left_out
    ]


def artist_folds(models: list[Model]) -> list[set[str]]:
    counts = Counter(model.row["author"] for model in models)
    folds: list[set[str]] = [set() for _ in range(FOLDS)]
    for artist, _ in counts.most_common():
        min(folds, key=lambda fold: sum(counts[each] for each in fold)).add(artist)
    return folds


def check(model: Model, classifier: Classifier, random: np.random.Generator) -> dict[str, bool]:
    """What came out right: as the model came, after a quarter turn or more, and at any angle."""
    results = {}
    angles = 0.0, random.integers(1, 4) * QUARTER, random.uniform(0, 2 * np.pi)
    for pose, angle in zip(("as it came", "quarter turns", "any angle"), angles, strict=True):
        frame = find_frame(unit_sized(model.mesh, about_z(angle))[0], classifier)
        found = frame.category, frame.mount, frame.kind
        for at, name in enumerate(("category", "mount", "kind")):
            results[f"{name}, {pose}"] = any(RIGHT[each][at] == found[at] for each in model.classes)
        where_y_went = frame.matrix[:3, :3] @ about_z(angle)[:, 1]
        where_y_went /= np.linalg.norm(where_y_went)
        if model.classes == ["cutlery"]:
            results[f"head up, {pose}"] = where_y_went[2] > 0.9
        elif model.row["class"] in FRONTED | HANDLED:
            results[f"front, {pose}"] = where_y_went[1] > np.cos(np.radians(5))
        if not angle:
            categories = [each.category for each in (frame, *frame.doubts)]
            results["category or a doubt"] = RIGHT[model.classes[0]][0] in categories
            results["no doubt"] = not frame.doubts
        if model.classes != ["cutlery"]:
            results[f"not tipped over, {pose}"] = frame.matrix[2, 1] == 0
        if model.row["category"] == "furniture" and not angle:
            results["furniture stays furniture"] = frame.category == "furniture"
            results["furniture is not turned"] = where_y_went[1] > 1 - 1e-12
    if model.row["category"] == "furniture":
        lying = find_frame(unit_sized(model.mesh, UPRIGHT["+Y"].T)[0], classifier)
        results["Y-up furniture is stood up"] = lying.matrix[2, 1] > 0
    return results


def report(title: str, cases: list[tuple[Model, Classifier]], verbose: bool) -> None:
    random = np.random.default_rng(0)
    tallies = defaultdict(list)
    for model, classifier in cases:
        for name, right in check(model, classifier, random).items():
            tallies[name].append(right)
            if verbose and not right:
                print(f"  wrong {name}: {model.row['file']}")
    print(title)
    for name, rights in sorted(tallies.items()):
        print(f"  {name:32}{sum(rights):4} of {len(rights):3}  {np.mean(rights):6.1%}")


def report_time(models: list[Model]) -> None:
    seconds = []
    for model in models:
        if 7_000 < model.mesh.triangle_count < 13_000:
            start = time.process_time()
            find_frame(model.mesh)
            seconds.append(time.process_time() - start)
    print(f"Median for about 10,000 triangles: {np.median(seconds) * 1000:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with catalogue.csv and its models")
    parser.add_argument("--train", action="store_true", help="rewrite the preset first")
    parser.add_argument("--folds", action="store_true", help="cross-validate by artist")
    parser.add_argument("--verbose", action="store_true", help="name each mistake")
    options = parser.parse_args()
    models = read_corpus(options.corpus)
    folds = artist_folds(models) if options.folds else []
    left_out: list[set[str]] = [*folds, set()] if options.train else folds
    classifiers = train(models, left_out) if left_out else []
    if options.train:
        credits = sorted({f"{each.row['author']} ({each.row['licence']})" for each in models})
        command = "python benchmarks/frames.py CORPUS --train"
        PRESET.write_text(preset_text(classifiers.pop(), command, credits), encoding="utf-8")
    if not folds:
        shipped = [(model, load_classifier()) for model in models]
        report("The preset, on the models it was trained on", shipped, options.verbose)
    else:
        fitted = {
            name: each for fold, each in zip(folds, classifiers, strict=True) for name in fold
        }
        unseen = [(model, fitted[model.row["author"]]) for model in models]
        report("Cross-validated by artist", unseen, options.verbose)
    report_time(models)


if __name__ == "__main__":
    main()
