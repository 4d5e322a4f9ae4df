"""Trains every network in presets/flows: `python -m shape_style.training CORPUS`."""

import argparse
import json
from pathlib import Path

import numpy as np

from ..algorithm.geometry.arrays import Floats
from ..algorithm.layers import WEIGHTS
from ..algorithm.sliders.voxels import POINTS
from .batches import FLOW_SHARES, NAME_SHARES, Deck
from .courses import train_flows, train_names
from .lessons import GRAFTS, Lesson, training_lessons
from .models import HELD_OUT, MAKERS, catalogue

STEPS = {"base": 11_000, "fine": 600, "names": 1600, "furniture": 4500}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of models with a catalogue.csv")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--work", type=Path, default=Path("out/flows"), help="keeps the lessons")
    arguments = parser.parse_args()
    seed = arguments.seed
    lessons = training_lessons(arguments.corpus, seed, arguments.work)

    deck = Deck.of(lessons, FLOW_SHARES, seed)
    base = train_flows(deck, list(POINTS), seed, STEPS["base"])
    for kind in POINTS:
        _save(WEIGHTS / f"{kind}.npz", train_flows(deck, [kind], seed, STEPS["fine"], base))
    deck = Deck.of(lessons, NAME_SHARES, seed)
    _save(WEIGHTS / "names.npz", train_names(deck, seed, STEPS["names"]))
    _specialize(lessons, seed)

    rows = catalogue(arguments.corpus, held_out=False)
    record = {
        "command": f"python -m shape_style.training CORPUS --seed {seed}",
        "steps": STEPS,
        "models": {"real": len(rows), "generated": sum(count for *_, count in MAKERS)},
        "grafts": GRAFTS,
        "lessons": len(lessons),
        "held_out": HELD_OUT,
        "credits": sorted({f"{row['author']} ({row['licence']})" for row in rows}),
    }
    text = json.dumps(record, indent=1, ensure_ascii=False)
    (WEIGHTS / "training.json").write_text(text + "\n", encoding="utf-8")


def _specialize(lessons: list[Lesson], seed: int) -> None:
    """Furniture varies most, and gains from a network of its own."""
    deck = Deck.of([each for each in lessons if each.name == "furniture"], FLOW_SHARES, seed)
    with np.load(WEIGHTS / "mesh.npz") as start:
        weights = train_flows(deck, ["mesh"], seed, STEPS["furniture"], dict(start))
    _save(WEIGHTS / "furniture.npz", weights)


def _save(path: Path, weights: dict[str, Floats]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez(path, **{name: each.astype(np.float16) for name, each in weights.items()})


if __name__ == "__main__":
    main()
