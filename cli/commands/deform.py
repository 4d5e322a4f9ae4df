"""Make a mesh or a point cloud sturdier, wider, more tapered and so on."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...algorithm import Alternative, InputError, Mesh
from ...algorithm.geometry.origins import Origins
from ...algorithm.pipeline.slider_results import METHODS, Sliders, SliderSettings
from ...algorithm.sliders.names import BENDING, CATEGORIES
from ..batch.ledger import Ledger
from ..console import about, complain, say
from ..files import Saver, format_of
from ..files.formats import read_model
from ..options import Hints, add_hints, exemplar_hints, hints_of

if TYPE_CHECKING:
    from ...algorithm.sliders.placing import Analyzer

INPUTS = {"mesh": "a mesh", "points": "a point set", "scan": "a depth scan"}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="a mesh, or points in a .ply or .xyz file")
    add(
        "--set",
        type=_setting,
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME=VALUE",
        help="an attribute, from -1 to 1; with none, the model's are listed",
    )
    add("--like", type=Path, metavar="EXEMPLAR", help="set the others to this model's scores")
    add("--in-turn", action="store_true", help="apply one after the other, not together")
    add(
        "--no-loops", action="store_true", help="keep the faces, though curvy needs more edge loops"
    )
    add("-o", "--output", type=Path, metavar="OUT", help="the file to write")
    add("--category", type=str.lower, choices=CATEGORIES, help="(default: judged from the shape)")
    add("--method", choices=METHODS, help="(default: the teacher for meshes, else the network)")
    add_hints(parser, exemplar=True)


def run(arguments: Namespace) -> int:
    from ...algorithm.pipeline.api import analyze
    from ...algorithm.pipeline.sliders import find_sliders

    path, output, hints = arguments.model, arguments.output, hints_of(arguments)
    _check(arguments)
    saver = Saver(filter(None, (path, arguments.like)))
    if output:
        saver.check(output)
    model, settings, encode = _read(arguments, hints, saver)
    shape_of = cache(analyze)
    matched: dict[str, float] = {}
    if arguments.like:
        sliders, matched = _match(arguments, model, settings, saver, shape_of)
    else:
        with about(path):
            sliders = find_sliders(model, settings, shape_of)
    values = matched | dict(arguments.set)
    turns = [dict([each]) for each in arguments.set] if arguments.in_turn else [values]
    if output:
        with about(path):
            result, origins = _deformed(model, sliders, turns, settings, shape_of)
        Ledger().save(saver, encode(result, origins), [output])
    _report(arguments, sliders, values)
    return 0


def _deformed(
    model: Any,
    sliders: Sliders,
    turns: list[dict[str, float]],
    settings: SliderSettings,
    shape_of: "Analyzer",
) -> tuple[Any, Origins | None]:
    """With origins if it has got edge loops, which it keeps only if it is to bend."""
    from ...algorithm.pipeline.sliders import deform, dragged, find_sliders

    for turn in turns:  # Any bad value is refused first.
        sliders.offsets(turn)
    settings = replace(settings, loops=False)
    if sliders.loops and not any(turn.get(BENDING) for turn in turns):
        sliders = find_sliders(model, settings, shape_of)
    model = dragged(model, sliders, turns[0])
    for turn in turns[1:]:
        model = deform(model, turn, replace(settings, category=sliders.category))
    return model, sliders.loops.origins if sliders.loops else None


def _setting(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        return name.strip().lower(), float(value)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not NAME=VALUE, such as sturdy=0.5") from None


def _check(arguments: Namespace) -> None:
    if bool(arguments.output) != bool(arguments.set or arguments.like):
        raise InputError("-o OUT goes with --set or --like, and they with it")
    if arguments.like and (arguments.in_turn or arguments.method == "network"):
        raise InputError("--like sets the teacher's sliders together: drop --in-turn or --method")
    if not arguments.in_turn and len(dict(arguments.set)) < len(arguments.set):
        raise InputError("an attribute is set twice; add --in-turn to apply it twice")


def _read(
    arguments: Namespace, hints: Hints, saver: Saver
) -> tuple[Any, SliderSettings, Callable[[Any, Any], dict[Path, bytes]]]:
    """A mesh or points, how to take them, and what turns them into the output's files."""
    from ..clouds import ENDINGS, read_cloud
    from ..files.results import encode_moved, encode_result

    path, output = arguments.model, arguments.output
    cloud = read_cloud(path, hints.up, saver.inputs)
    overrides = (replace(hints, up=hints.up or "z") if cloud else hints).overrides(path)
    settings = SliderSettings(
        arguments.category, arguments.method, overrides, not arguments.no_loops
    )
    if cloud:
        if output and output.suffix.lower() not in ENDINGS:
            raise InputError(f"{output}: points are written to {' or '.join(ENDINGS)} files")
        return cloud.points, settings, lambda points, _: {output: cloud.encode(points, output)}
    if output:
        format_of(output)
    file = read_model(path, hints.up, saver.inputs, output)

    def encode(mesh: Mesh, origins: Origins | None) -> dict[Path, bytes]:
        up = hints.up_of(output, [path])
        if origins is None:
            return encode_moved(file, mesh, output, up)
        return encode_result(file, Alternative(mesh, 0, (), origins=origins), output, up)

    return file.mesh, settings, encode


def _match(
    arguments: Namespace, model: Any, settings: SliderSettings, saver: Saver, shape_of: "Analyzer"
) -> tuple[Sliders, dict[str, float]]:
    from ...algorithm.pipeline.sliders import match_exemplar

    if not isinstance(model, Mesh):
        raise InputError(
            f"{arguments.model}: --like needs faces to measure, and it has only points"
        )
    hints = exemplar_hints(arguments, arguments.like, [arguments.model])
    exemplar = hints.read(arguments.like, saver.inputs)
    theirs = SliderSettings(arguments.category, overrides=hints.overrides(arguments.like))
    with about(arguments.model):
        match = match_exemplar(exemplar, model, settings, theirs, shape_of)
    for name, reason in match.held_back.items():
        complain(f"{name} is held back, or the model would {reason}")
    return match.sliders, dict(match.values)


def _report(arguments: Namespace, sliders: Sliders, values: dict[str, float]) -> None:
    for name in sliders.idle:
        if values.get(name):
            complain(f"warning: {name} has no effect: the model lacks the parts or the edge loops")
    if arguments.json:
        attributes = [
            {"name": n, "meaning": meaning, "value": values.get(n, 0.0), "idle": n in sliders.idle}
            for n, meaning in sliders.meanings.items()
        ]
        found = {"category": sliders.category, "input": sliders.kind, "method": sliders.method}
        files = {
            "model": str(arguments.model),
            "output": arguments.output and str(arguments.output),
        }
        print(json.dumps({**files, **found, "attributes": attributes}, indent=2))
        return
    say(f"{arguments.model}: {sliders.category}, as {INPUTS[sliders.kind]}")
    for name, meaning in sliders.meanings.items():
        note = " (no effect here)" if name in sliders.idle else ""
        say(f"  {name:<11}{values.get(name, 0):5.2f}  {meaning}{note}")
    if arguments.output:
        say(f"Wrote {arguments.output}")
