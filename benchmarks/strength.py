"""How long a new Strength takes on a pair that has been restyled once, within one process."""

import argparse
import statistics
import time
from pathlib import Path

from shape_style.algorithm import Settings, analyze, transfer
from shape_style.cli.files import read_mesh
from shape_style.training.tables import read_rows

STRENGTHS = (0.4, 1.0, 0.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="a CSV file with exemplar and target columns")
    parser.add_argument("--every", type=int, default=4, metavar="N", help="take every Nth pair")
    parser.add_argument("--slowness", type=float, default=1.0, help="divide all times by this")
    options = parser.parse_args()
    seconds = []
    for row in read_rows(options.pairs)[:: options.every]:
        pair = [analyze(read_mesh(options.pairs.parent / row[k])) for k in ("exemplar", "target")]
        transfer(*pair)
        for strength in STRENGTHS:
            started = time.perf_counter()
            transfer(*pair, Settings(strength=strength))
            seconds.append((time.perf_counter() - started) / options.slowness)
    median, worst = statistics.median(seconds), max(seconds)
    print(f"{len(seconds)} changes of Strength: median {median:.2f} s, worst {worst:.2f} s")


if __name__ == "__main__":
    main()
