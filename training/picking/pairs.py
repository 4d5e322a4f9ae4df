"""Which pairs of the corpus the score is fitted to, and which exemplars are kept for its test."""

import random
from pathlib import Path
from typing import NamedTuple

from ..tables import read_rows

HELD_OUT = 20
TARGETS = {"table": 7, "cabinet": 7, "furniture": 7, "lamp": 1, "other": 1}
"""How many each hero gets, by class or else by category."""
OWN_TARGETS = 6
"""How many of its own category an exemplar gets that is no furniture."""


class Contest(NamedTuple):
    """Files. The `targets` were drawn from the `pool` of all with this class or category."""

    exemplar: str
    name: str
    pool: list[str]
    targets: list[str]


def held_out(corpus: Path) -> list[str]:
    """The benchmark's exemplars."""
    rows = read_rows(corpus / "showcase.csv")
    files = {row["exemplar"] for row in rows if row["category"] == "furniture"}
    return random.Random(0).sample(sorted(files), HELD_OUT)


def contests(corpus: Path) -> list[Contest]:
    """No model is held out, and no exemplar is of a set with one that is."""
    rows, barred = read_rows(corpus / "catalogue.csv"), held_out(corpus)
    sets = {row["set"] for row in rows if row["file"] in barred} - {""}
    rows = [row for row in rows if row["file"] not in barred]
    pools: dict[str, list[str]] = {}
    for row in rows:
        name = row["class"] if row["class"] in TARGETS else row["category"]
        pools.setdefault(name, []).append(row["file"])
    # Only furniture has heroes.
    shown = {row["exemplar"] for row in read_rows(corpus / "showcase.csv")}
    draw, found = random.Random(0), []
    for row in rows:
        if row["look"] == "hero" and row["set"] not in sets:
            counts = TARGETS
        elif row["file"] in shown and row["category"] != "furniture":
            counts = {row["category"]: OWN_TARGETS}
        else:
            continue
        for name, count in counts.items():
            pool = [file for file in pools[name] if file != row["file"]]
            targets = [file for file in draw.sample(pools[name], count) if file in pool]
            found.append(Contest(row["file"], name, pool, targets))
    return found
