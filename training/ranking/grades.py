"""Blind grades, each with the terms that its result had when it was graded."""

import csv
import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ...algorithm import Settings, analyze
from ...algorithm.measures.parameters import find_preset
from ...algorithm.pipeline.mix import Mix
from ...algorithm.pipeline.pair import Pair
from ...algorithm.pipeline.room import Room
from ...algorithm.search.merit import TERMS, terms
from ...algorithm.search.motifs import motifs_of
from ...cli.files import read_mesh
from ..tables import read_rows

GRADES = Path(__file__).with_name("grades.csv")
COLUMNS = ("hero", "target", "grade", *TERMS)

Row = dict[str, str]


def add_round(corpus: Path, folder: Path) -> None:
    """`folder` is the judge's, and the code must be that which made its rooms."""
    pairs = json.loads((folder / "report.json").read_text(encoding="utf-8"))["pairs"]
    graded = [
        pairs[row["id"]] | {"grade": row["grade"]} for row in read_rows(folder / "grades.csv")
    ]
    rooms = (list(room) for _, room in groupby(graded, lambda row: row["hero"]))
    rows = [*read_rows(GRADES), *(row for room in rooms for row in _measured(corpus, room))]
    with GRADES.open("w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        table.writeheader()
        table.writerows(rows)


def _measured(corpus: Path, rows: list[Row]) -> Iterator[Row]:
    hero, room, found = analyze(read_mesh(corpus / rows[0]["hero"])), Room(len(rows)), {}
    pairs = [
        Pair(Mix.of(hero), analyze(read_mesh(corpus / row["target"])), find_preset())
        for row in rows
    ]
    while not room.is_done:
        turn = next(room.turns())
        pair = pairs[turn.place]
        best = pair.search(Settings(1, motifs=turn.motifs), lambda stage, done: None)[0]
        found[turn.place] = terms(best[0] if best else pair.trials.start, pair.trials)
        room.answer(turn, tuple(motifs_of(best[0], [hero])) if best else ())
    for place, row in enumerate(rows):
        yield row | {name: f"{value:.3f}" for name, value in zip(TERMS, found[place], strict=True)}
