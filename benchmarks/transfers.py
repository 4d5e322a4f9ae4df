"""Write the best result of each pair in a list, with a part of the method changed or left out.

The list is a CSV file with `id`, `exemplar` and `target` columns, its paths relative to itself.
"""

import argparse
import csv
from pathlib import Path
from unittest import mock

import numpy as np
from shape_style.algorithm import Settings, transfer
from shape_style.algorithm.edits import candidates
from shape_style.algorithm.measures.compatibility import similarities
from shape_style.cli.files import read_mesh, write_mesh


def shuffled_similarities(*graphs_and_parameters):
    """The same scores, each given to a random pair of elements."""
    scores = similarities(*graphs_and_parameters)
    return np.random.default_rng(0).permutation(scores.ravel()).reshape(scores.shape)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--preset")
    parser.add_argument("--shuffle", action="store_true", help="shuffle the kernel's scores")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    scoring = shuffled_similarities if options.shuffle else similarities
    with (
        options.pairs.open(newline="") as rows,
        mock.patch.object(candidates, "similarities", scoring),
    ):
        for row in csv.DictReader(rows):
            exemplar, target = (
                read_mesh(options.pairs.parent / row[k]) for k in ("exemplar", "target")
            )
            result = transfer(exemplar, target, Settings(alternatives=1, preset=options.preset))
            best = next(iter(result.alternatives), None)
            write_mesh(best.mesh if best else target, options.out / f"{row['id']}.glb")
            print(row["id"], "; ".join(best.changes) if best else result.reason)


if __name__ == "__main__":
    main()
