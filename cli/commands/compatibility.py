"""Show which of an exemplar's elements could do the jobs of a target's."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import numpy as np

from ...algorithm import Compatibility, InputError, Mesh, Segmentation
from ...algorithm.geometry.arrays import Floats, Ints
from ...algorithm.geometry.mesh import join
from ...algorithm.measures.parameters import find_preset
from ...algorithm.pipeline.workbench import coloring
from ...algorithm.pipeline.workbench.views import THRESHOLD_SCORE
from ..console import say
from ..files import Saver, encode_mesh
from ..options import add_hints, add_preset, exemplar_hints, hints_of
from ..paintings import (
    TILE,
    add_outputs,
    check_outputs,
    checked_level,
    colored,
    element_label,
    is_picture,
    with_legend,
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("exemplar", type=Path, metavar="EXEMPLAR", help="the model with the style")
    add("target", type=Path, metavar="TARGET", help="the model to restyle")
    add_outputs(parser, "a model file with both, colored, or a .png")
    pick = parser.add_mutually_exclusive_group().add_argument
    pick("--element", type=int, metavar="N", help="color the exemplar for this one of the target's")
    pick("--exemplar-element", type=int, metavar="N", help="color the target for this one")
    pick("--level", type=int, metavar="N", help="the target's level, with no element picked")
    add_preset(parser)
    add_hints(parser, "the target's", exemplar=True)


def run(arguments: Namespace) -> int:
    from ...algorithm import compatibility

    paths = arguments.exemplar, arguments.target
    hints = exemplar_hints(arguments, paths[0], paths[1:]), hints_of(arguments)
    saver = Saver(paths)
    find_preset(arguments.preset)
    check_outputs(saver, arguments.output)
    exemplar, target = (
        hint.analyze(path, hint.read(path, saver.inputs))
        for hint, path in zip(hints, paths, strict=True)
    )
    found = compatibility(exemplar, target, arguments.preset)
    meshes, notes = zip(*_sides(found, arguments), strict=True)

    files: dict[Path, bytes] = {}
    for output in arguments.output:
        if is_picture(output):
            files[output] = _picture(meshes, [path.name for path in paths], notes)
        else:
            files |= encode_mesh(_side_by_side(*meshes), output, hints[1].up_of(output, paths[1:]))
    saver.save(files)
    _report(found, arguments)
    return 0


def _sides(found: Compatibility, arguments: Namespace) -> list[tuple[Mesh, str]]:
    """The exemplar and the target, colored, each with a note on what its colors mean."""
    exemplar, target, scores = found.exemplar, found.target, found.scores
    if arguments.element is not None:
        picked = _picked(target, arguments.element)
        return [_lit(exemplar, scores[arguments.element]), picked]
    if arguments.exemplar_element is not None:
        picked = _picked(exemplar, arguments.exemplar_element)
        return [picked, _lit(target, scores[:, arguments.exemplar_element])]
    levels = exemplar.clearest_level, checked_level(target, arguments.level, target.clearest_level)
    return [
        (_heated(model, model.owners(level), scores.max(axis)), "Each element's best match")
        for axis, (model, level) in enumerate(zip((exemplar, target), levels, strict=True))
    ]


def _picked(model: Segmentation, element: int) -> tuple[Mesh, str]:
    if not 0 <= element < len(model.names):
        raise InputError(f"that model's elements are 0 to {len(model.names) - 1}")
    held, label = model.members[element], element_label(model, element)
    colors = np.where(held[:, None], coloring.PICKED, coloring.NEUTRAL)
    return colored(model, colors, np.where(held, label, "other").tolist()), f"Picked: {label}"


def _lit(model: Segmentation, scores: Floats) -> tuple[Mesh, str]:
    note = f"Best match: {element_label(model, int(scores.argmax()))}, {scores.max():.0%}"
    return _heated(model, coloring.best_owners(model, scores), scores), note


def _heated(model: Segmentation, owners: Ints, scores: Floats) -> Mesh:
    names = [f"match {scores[each]:.0%}" if each >= 0 else "dressing" for each in owners]
    return colored(model, coloring.cell_colors(owners, coloring.heat_colors(scores)), names)


def _side_by_side(exemplar: Mesh, target: Mesh) -> Mesh:
    """The target stays where it is. The exemplar is scaled to its size, since units may differ."""
    sizes = [np.linalg.norm(np.ptp(each.bounds, axis=0)) for each in (exemplar, target)]
    matrix = np.diag([*[sizes[1] / sizes[0]] * 3, 1])
    low, high = exemplar.bounds * matrix[0, 0]
    matrix[:3, 3] = target.bounds[0] - (high[0] + 0.15 * sizes[1], low[1], low[2])
    return join([exemplar.transformed(matrix), target])


def _picture(meshes: tuple[Mesh, ...], titles: list[str], notes: tuple[str, ...]) -> bytes:
    from ..files.textures import png
    from ..picture import Tile, grid, render

    captioned = zip(meshes, titles, notes, strict=True)
    return png(with_legend(grid([[Tile(render(m, TILE), *words) for m, *words in captioned]])))


def _report(found: Compatibility, arguments: Namespace) -> None:
    matches = [_match(found, index) for index in range(len(found.scores))]
    if arguments.json:
        report = {
            "exemplar": str(arguments.exemplar),
            "target": str(arguments.target),
            "threshold": THRESHOLD_SCORE,
            "matches": matches,
            "scores": found.scores.round(4).tolist(),
            "outputs": list(map(str, arguments.output)),
        }
        print(json.dumps(report, indent=2))
        return
    say(f"Each element of {arguments.target}, and its best match in {arguments.exemplar}:")
    for each in matches:
        match = "{match:4}  {match_name}" + ("" if each["compatible"] else " (under the threshold)")
        line = "{element:4}  {name:24} {score:4.0%}  " + (match if each["score"] else "      none")
        say(line.format(**each))


def _match(found: Compatibility, index: int) -> dict[str, Any]:
    best = int(found.scores[index].argmax())
    return {
        "element": index,
        "name": found.target.names[index],
        "match": best,
        "match_name": found.exemplar.names[best],
        "score": round(float(found.scores[index, best]), 4),
        "compatible": bool(found.distances[index, best] < found.threshold),
    }
