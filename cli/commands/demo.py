"""Restyle a built-in furniture set, and leave the models and a picture."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...algorithm import Settings, analyze
from ..console import say
from ..files import FORMATS, Saver, encode_mesh
from ..restyling import print_json, restyle, save


def add_arguments(parser: ArgumentParser) -> None:
    add, folder = parser.add_argument, Path("shape-style-demo")
    add("-o", "--output", type=Path, default=folder, metavar="FOLDER", help=f"default: {folder}")
    add("--format", type=str.lower, choices=FORMATS, default="glb", help="default: glb")


def run(arguments: Namespace) -> int:
    from ...algorithm.demo import furniture_set
    from ..comparison import Sheet

    def path(name: str, mark: str = "") -> Path:
        return Path(arguments.output, f"{name.lower()}{mark}.{arguments.format}")

    saver, models = Saver(), furniture_set()
    for name, mesh in models.items():
        saver.save(encode_mesh(mesh, path(name)))

    (title, chair), *targets = models.items()
    exemplar, sheet, outcomes = analyze(chair), Sheet(title, chair), []
    for name, target in targets:
        result = restyle(exemplar, target, name, Settings(alternatives=1))
        outcomes.append(save(str(path(name)), target, result, [path(name, "-styled")], None, saver))
        if not arguments.json:
            outcomes[-1].tell()
        sheet.add(name, target, result)

    picture = arguments.output / "demo.png"
    saver.save({picture: sheet.as_set()})
    if arguments.json:
        print_json(str(path(title)), outcomes, picture)
    else:
        say(f"Open {picture} to see the set.")
    return 0
