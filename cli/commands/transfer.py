"""Restyle targets after an exemplar."""

import traceback
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...algorithm import InputError, Mesh, Settings, Shape, analyze
from ...algorithm.measures.parameters import find_preset
from ..console import BAD_INPUT, CRASHED, complain, progress_bar
from ..files import FORMATS, Saver, read_mesh
from ..outputs import output_paths
from ..restyling import Outcome, about, print_json, restyle, save

if TYPE_CHECKING:
    from ..comparison import Sheet


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("exemplar", type=Path, metavar="EXEMPLAR", help="the model with the style")
    add("targets", type=Path, nargs="+", metavar="TARGET", help="the models to restyle")
    add("-o", "--output", required=True, metavar="OUT", help="a model file, or a folder")
    add("--alternatives", type=int, default=1, metavar="N", help="write the N best (default: 1)")
    add("--preset", metavar="PRESET", help="a preset's name or file (default: by the classes)")
    add("--sheet", type=Path, metavar="PNG", help="draw the exemplar, targets and results")
    add("--format", type=str.lower, choices=FORMATS, help="in a folder (default: each target's)")
    axis: dict[str, Any] = {"type": str.lower, "choices": ("y", "z")}
    add("--up", **axis, help="the up axis of the targets, and of other files in their format")
    add("--exemplar-up", **axis, help="the up axis of the exemplar")


def run(arguments: Namespace) -> int:
    count = Settings(alternatives=arguments.alternatives).alternatives
    find_preset(arguments.preset)  # A bad one is refused once, not for each target.
    outputs = output_paths(arguments.targets, arguments.output, arguments.format, count)
    saver = Saver([arguments.exemplar, *arguments.targets])
    _check_outputs(outputs, arguments.sheet, saver)

    up = arguments.exemplar_up or _up(arguments, arguments.exemplar)
    mesh = read_mesh(arguments.exemplar, up, saver.inputs)
    with about(arguments.exemplar), progress_bar(str(arguments.exemplar)):
        exemplar = analyze(mesh)
    sheet = _sheet(arguments.exemplar, mesh) if arguments.sheet else None

    status, outcomes = 0, []
    for target, paths in zip(arguments.targets, outputs, strict=True):
        try:
            outcome = _transfer(exemplar, target, paths, arguments, saver, sheet)
        except InputError as error:
            status, outcome = BAD_INPUT, _failed(target, str(error))
        except Exception as error:  # A fault of ours on one target must not cost the others.
            traceback.print_exc()
            status, outcome = status or CRASHED, _failed(target, f"{target}: failed with {error!r}")
        outcomes.append(outcome)
        if not arguments.json:
            outcome.tell()

    drawn = arguments.sheet if sheet and sheet.rows else None
    if sheet and drawn:
        saver.save({drawn: sheet.by_target()})
    if arguments.json:
        print_json(str(arguments.exemplar), outcomes, drawn)
    return status


def _check_outputs(outputs: list[list[Path]], sheet: Path | None, saver: Saver) -> None:
    if sheet:
        if sheet.suffix.lower() != ".png":
            raise InputError(f"{sheet}: the sheet's name must end in .png")
        saver.check(sheet)
    for paths in outputs:
        for path in paths:
            saver.check(path)


def _transfer(
    exemplar: Shape,
    path: Path,
    outputs: list[Path],
    arguments: Namespace,
    saver: Saver,
    sheet: "Sheet | None",
) -> Outcome:
    target = read_mesh(path, arguments.up, saver.inputs)
    result = restyle(exemplar, target, str(path), Settings(len(outputs), arguments.preset))
    outcome = save(str(path), target, result, outputs, _up(arguments, outputs[0]), saver)
    if sheet:
        sheet.add(path.name, target, result)
    return outcome


def _up(arguments: Namespace, path: Path) -> str | None:
    """`--up` speaks for the targets' formats; a file of another format keeps its usual axis."""
    same = any(each.suffix.lower() == path.suffix.lower() for each in arguments.targets)
    return arguments.up if same else None


def _sheet(path: Path, exemplar: Mesh) -> "Sheet":
    from ..comparison import Sheet

    return Sheet(path.name, exemplar)


def _failed(target: Path, message: str) -> Outcome:
    complain(message)
    return Outcome(str(target), "failed", reason=message)
