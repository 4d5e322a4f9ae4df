"""Analyse every model of a corpus, and name those that fail or have no element to exchange."""

import argparse
import statistics
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from shape_style.algorithm import analyze
from shape_style.cli.files import read_mesh


def check(path: Path) -> int:
    """How many elements a model has. Raises if any of them cannot be described or cut out."""
    shape = analyze(read_mesh(path))
    if not np.isfinite(shape.graph.features).all():
        raise ValueError("a descriptor is not finite")
    if not all(element.sketch.face_count for element in shape.elements):
        raise ValueError("an element has no faces")
    return len(shape.elements)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, help="a folder with .glb files at any depth")
    paths = sorted(parser.parse_args().models.rglob("*.glb"))
    warnings.simplefilter("error", RuntimeWarning)
    seconds = []
    for path in paths:
        started = time.process_time()
        try:
            if check(path) < 2:
                print(f"{path}: no element but the whole", flush=True)
            seconds.append(time.process_time() - started)
        except Exception as error:
            print(f"{path}: {error!r}", flush=True)
    print(f"{len(seconds)} of {len(paths)} models analyse without error.")
    print(f"CPU seconds: median {statistics.median(seconds):.2f}, most {max(seconds):.1f}.")
    sys.exit(len(seconds) < len(paths))


if __name__ == "__main__":
    main()
