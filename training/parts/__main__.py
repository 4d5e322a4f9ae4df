"""Trains presets/parts.npz: `python -m shape_style.training.parts CORPUS`."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...algorithm.parts.labeller import WEIGHTS
from .corpus import credits, labelled, source_of
from .course import train
from .examples import Example, example_of, varied
from .generated import generated_models
from .labels import Labelled, read_rows

STEPS = 5000
VERSIONS = 4
GENERATED = 3000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of models with a catalogue.csv")
    parser.add_argument("--leave-out", nargs="+", default=[], metavar="SOURCE")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rows = [row for row in read_rows() if source_of(row) not in arguments.leave_out]
    random = np.random.default_rng(arguments.seed)
    real = [each for row in rows for each in versions(labelled(arguments.corpus, row), random)]
    generated = [example_of(each) for each in generated_models(GENERATED, random)]
    weights = train(real, generated, STEPS, arguments.seed)

    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    np.savez(arguments.output, **{name: each.astype(np.float16) for name, each in weights.items()})
    record = {
        "seed": arguments.seed,
        "steps": STEPS,
        "models": {"real, model-labelled": len(rows), "generated": GENERATED},
        "left_out": arguments.leave_out,
        "credits": credits(arguments.corpus, rows),
    }
    text = json.dumps(record, indent=1, ensure_ascii=False)
    arguments.output.with_suffix(".json").write_text(text + "\n", encoding="utf-8")


def versions(model: Labelled, random: np.random.Generator) -> Iterator[Example]:
    yield example_of(model)
    for number in range(1, VERSIONS):
        yield example_of(varied(model, random), seen_from_below=number % 2 == 1)


if __name__ == "__main__":
    main()
