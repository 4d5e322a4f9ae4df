"""Restyle targets after an exemplar."""

import traceback
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...algorithm import InputError, Mesh, Settings, Shape, Transfer
from ...algorithm.measures.parameters import find_preset
from ..console import BAD_INPUT, CRASHED, complain, progress_bar
from ..files import FORMATS, Saver
from ..options import add_hints, add_settings, exemplar_hints, hints_of, settings_of
from ..outputs import output_paths
from ..restyling import Outcome, print_json, restyle, save

if TYPE_CHECKING:
    from ..comparison import Sheet


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("exemplar", type=Path, metavar="EXEMPLAR", help="the model with the style")
    add("targets", type=Path, nargs="+", metavar="TARGET", help="the models to restyle")
    add("-o", "--output", required=True, metavar="OUT", help="a model file, or a folder")
    add("--format", type=str.lower, choices=FORMATS, help="in a folder (default: each target's)")
    add("--parts", action="store_true", help="write named parts, not one object")
    add("--room", action="store_true", help="make the targets match each other")
    add("--sheet", type=Path, metavar="PNG", help="draw the exemplar, targets and results")
    add_settings(parser)
    add_hints(parser, "each target's", exemplar=True)


def run(arguments: Namespace) -> int:
    settings = settings_of(arguments)
    count = settings.alternatives
    find_preset(arguments.preset)  # A bad one is refused once, not for each target.
    outputs = output_paths(arguments.targets, arguments.output, arguments.format, count)
    saver = Saver([arguments.exemplar, *arguments.targets])
    _check_outputs(outputs, arguments.sheet, saver)

    hints = exemplar_hints(arguments, arguments.exemplar, arguments.targets)
    mesh = hints.read(arguments.exemplar, saver.inputs)
    with progress_bar(str(arguments.exemplar)):
        exemplar = hints.analyze(arguments.exemplar, mesh)
    sheet = _sheet(arguments.exemplar, mesh) if arguments.sheet else None

    status, outcomes = 0, []
    for target, paths in zip(arguments.targets, outputs, strict=True):
        try:
            outcome, result = _transfer(exemplar, target, paths, settings, arguments, saver, sheet)
            if arguments.room and result.alternatives and not settings.motifs:
                settings = replace(settings, motifs=result.alternatives[0].motifs)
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
    settings: Settings,
    arguments: Namespace,
    saver: Saver,
    sheet: "Sheet | None",
) -> tuple[Outcome, Transfer]:
    hints = hints_of(arguments)
    target = hints.read(path, saver.inputs)
    result = restyle(exemplar, hints.analyze(path, target), str(path), settings)
    up = hints.up_of(outputs[0], arguments.targets)
    outcome = save(str(path), target, result, outputs, up, saver, arguments.parts)
    if sheet:
        sheet.add(path.name, target, result)
    return outcome, result


def _sheet(path: Path, exemplar: Mesh) -> "Sheet":
    from ..comparison import Sheet

    return Sheet(path.name, exemplar)


def _failed(target: Path, message: str) -> Outcome:
    complain(message)
    return Outcome(str(target), "failed", reason=message)
