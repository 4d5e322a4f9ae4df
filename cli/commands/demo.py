"""Restyle a built-in furniture set, and leave the models and a picture."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...algorithm import Settings, analyze, transfer
from ...algorithm.demo import furniture_set
from ..batch.ledger import EditedError, Ledger
from ..batch.restyler import result_files
from ..comparison import as_set, target_tiles
from ..console import complain, progress_bar, say
from ..files import FORMATS, Saver, encode_mesh
from ..report import kept, outcome_of, print_json

TILE = 400


def add_arguments(parser: ArgumentParser) -> None:
    add, folder = parser.add_argument, Path("shape-style-demo")
    add("-o", "--output", type=Path, default=folder, metavar="FOLDER", help=f"default: {folder}")
    add("--format", type=str.lower, choices=FORMATS, default="glb", help="default: glb")


def run(arguments: Namespace) -> int:
    def path(name: str, mark: str = "") -> Path:
        return Path(arguments.output, f"{name.lower()}{mark}.{arguments.format}")

    saver, ledger, models = Saver(), Ledger(), furniture_set()
    for name, mesh in models.items():
        try:
            ledger.save(saver, encode_mesh(mesh, path(name)), [path(name)], derived=False)
        except EditedError as error:
            complain(f"warning: {error}")

    (title, chair), *targets = models.items()
    exemplar, rows, outcomes = analyze(chair), [], []
    for name, target in targets:
        with progress_bar(name) as progress:
            result = transfer(exemplar, target, Settings(alternatives=1), progress)
        styled = path(name, "-styled")
        outcomes.append(outcome_of(str(path(name)), result, [str(styled)]))
        try:
            ledger.save(saver, result_files(target, result, [styled], None), [styled])
        except EditedError as error:
            outcomes[-1] = kept(outcomes[-1], str(error))
        if not arguments.json:
            outcomes[-1].tell()
        rows.append(target_tiles(name, target, result, TILE))

    picture = arguments.output / "demo.png"
    saver.save({picture: as_set(title, chair, rows)})
    if arguments.json:
        print_json(str(path(title)), outcomes, picture)
    else:
        say(f"Open {picture} to see the set.")
    return 0
