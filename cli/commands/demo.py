"""Restyle a built-in room after each of three heroes, and leave the models and pictures."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ...algorithm import Mesh, Settings, Shape, Transfer, analyze, transfer
from ...algorithm.demo.heroes import heroes
from ...algorithm.demo.room import furniture
from ...algorithm.pipeline.room import Room
from ..batch.ledger import EditedError, Ledger
from ..batch.restyler import result_files
from ..comparison import target_tiles
from ..console import complain, progress_bar, say
from ..files import FORMATS, Saver, encode_mesh
from ..files.textures import png
from ..picture import Tile, beside, grid, render
from ..report import Outcome, kept, outcome_of

HEROES = ("chair", "armchair", "cupboard")
TILE, COLUMNS = 320, 5


def add_arguments(parser: ArgumentParser) -> None:
    add, folder = parser.add_argument, Path("shape-style-demo")
    add("-o", "--output", type=Path, default=folder, metavar="FOLDER", help=f"default: {folder}")
    add("--format", type=str.lower, choices=FORMATS, default="glb", help="default: glb")
    add("--hero", type=str.lower, choices=HEROES, help="only this one (default: all three)")


def run(arguments: Namespace) -> int:
    folder, room = _Folder(arguments.output, arguments.format), furniture()
    chosen = {
        name: hero for name, hero in heroes().items() if arguments.hero in (None, name.lower())
    }
    for name, mesh in (chosen | room).items():
        folder.save_model(name, mesh)

    targets, reports = [analyze(each) for each in room.values()], []
    for name, hero in chosen.items():
        mark = "" if name.lower() == HEROES[0] else f"-{name.lower()}"
        results = dict(zip(room, _restyled(name, analyze(hero), targets), strict=True))
        outcomes = [folder.save_result(each, mark, room[each], results[each]) for each in room]
        sheet = folder.path / f"demo{mark}.png"
        folder.saver.save({sheet: _sheet(name, hero, room, results)})
        report = {"exemplar": str(folder.model(name)), "targets": [*map(asdict, outcomes)]}
        reports.append({**report, "sheet": str(sheet)})
        if not arguments.json:
            for outcome in outcomes:
                outcome.tell()
            say(f"Open {sheet} to see the room after the {name.lower()}.")
    if arguments.json:
        print(json.dumps({**reports[0], "others": reports[1:]}, indent=2))
    return 0


@dataclass(frozen=True)
class _Folder:
    """Spares the files that the user has edited."""

    path: Path
    format: str
    saver: Saver = field(default_factory=Saver)
    ledger: Ledger = field(default_factory=Ledger)

    def model(self, name: str) -> Path:
        return self.path / f"{name.lower()}.{self.format}"

    def save_model(self, name: str, mesh: Mesh) -> None:
        path = self.model(name)
        try:
            self.ledger.save(self.saver, encode_mesh(mesh, path), [path], derived=False)
        except EditedError as error:
            complain(f"warning: {error}")

    def save_result(self, name: str, mark: str, target: Mesh, result: Transfer) -> Outcome:
        path = self.model(f"{name}-styled{mark}")
        outcome = outcome_of(str(self.model(name)), result, [str(path)])
        try:
            self.ledger.save(self.saver, result_files(target, result, [path], None), [path])
        except EditedError as error:
            return kept(outcome, str(error))
        return outcome


def _restyled(title: str, hero: Shape, targets: list[Shape]) -> list[Transfer]:
    """As one room, so that they match."""
    room, results = Room(len(targets)), {}
    with progress_bar(title) as progress:
        while not room.is_done:
            turn = next(room.turns())
            if progress:
                progress(f"{turn.place + 1} of {len(targets)}", turn.place / len(targets))
            settings = Settings(alternatives=1, motifs=turn.motifs)
            result = results[turn.place] = transfer(hero, targets[turn.place], settings)
            room.answer(turn, result.alternatives[0].motifs if result.alternatives else ())
    return [results[place] for place in range(len(targets))]


def _sheet(title: str, hero: Mesh, room: dict[str, Mesh], results: dict[str, Transfer]) -> bytes:
    """A PNG with the hero large, beside each piece over its result."""
    pairs = [target_tiles(name, mesh, results[name], TILE) for name, mesh in room.items()]
    bands = [pairs[start : start + COLUMNS] for start in range(0, len(pairs), COLUMNS)]
    pieces = grid([[pair[row] for pair in band] for band in bands for row in (0, 1)])
    large = Tile(render(hero, (2 * TILE, 3 * TILE)), title, "Exemplar")
    return png(beside([large.draw(), pieces]))
