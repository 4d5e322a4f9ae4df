"""Write the best result of each pair in a list, with a part of the method changed or left out.

The list is a CSV file with `id`, `exemplar` and `target` columns, its paths relative to itself.
Each variant's results go into a folder of its name, for the judge to score.
"""

import argparse
import csv
from pathlib import Path
from unittest import mock

import numpy as np
from shape_style.algorithm import Settings, analyze, transfer
from shape_style.algorithm.measures import compatibility
from shape_style.algorithm.pipeline.results import EDIT_KINDS
from shape_style.cli.files import read_mesh, write_mesh

VARIANTS = {
    "default": Settings(1),
    **{
        f"no-{kind}": Settings(1, edits=tuple(other for other in EDIT_KINDS if other != kind))
        for kind in EDIT_KINDS
    },
    "safest": Settings(1, strength=0),
    "boldest": Settings(1, strength=1),
    "untrained": Settings(1, "untrained"),
}


def shuffled_distances(*shapes_and_parameters):
    """The same scores, each given to a random pair of elements."""
    scores = compatibility.element_distances(*shapes_and_parameters)
    return np.random.default_rng(0).permutation(scores.ravel()).reshape(scores.shape)


def best(exemplar, target, variant):
    if variant != "shuffled":
        return transfer(exemplar, target, VARIANTS[variant])
    scores = "shape_style.algorithm.edits.candidates.element_distances"
    with mock.patch(scores, shuffled_distances):
        # From meshes, so that no matching is remembered from another variant.
        return transfer(exemplar.source, target.source, VARIANTS["default"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("variants", nargs="+", choices=[*VARIANTS, "shuffled"])
    options = parser.parse_args()
    for variant in options.variants:
        (options.out / variant).mkdir(parents=True, exist_ok=True)
    for row in csv.DictReader(options.pairs.read_text().splitlines()):
        exemplar, target = (
            analyze(read_mesh(options.pairs.parent / row[k])) for k in ("exemplar", "target")
        )
        for variant in options.variants:
            result = best(exemplar, target, variant)
            top = next(iter(result.alternatives), None)
            write_mesh(
                top.mesh if top else target.source, options.out / variant / f"{row['id']}.glb"
            )
            print(row["id"], variant, "; ".join(top.changes) if top else result.reason, flush=True)


if __name__ == "__main__":
    main()
