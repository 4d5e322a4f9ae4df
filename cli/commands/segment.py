"""List a model's parts and assemblies, and color them by role."""

import json
import math
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import numpy as np

from ...algorithm import Mesh, Segmentation
from ...algorithm.pipeline.workbench.coloring import cell_colors, element_colors
from ..console import say
from ..files import Saver, encode_mesh
from ..options import add_hints, hints_of
from ..paintings import (
    TILE,
    add_outputs,
    check_outputs,
    checked_level,
    colored,
    element_label,
    is_picture,
    with_roles,
)

MOST_COLUMNS = 5


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="the model to take apart")
    add_outputs(parser, "a colored model file, or a .png of every level")
    add("--level", type=int, metavar="N", help="0 is the whole (default: single parts)")
    add("--symmetry", action="store_true", help="give symmetric elements the same shade")
    add_hints(parser)


def run(arguments: Namespace) -> int:
    from ...algorithm import segment

    path, hints, saver = arguments.model, hints_of(arguments), Saver([arguments.model])
    check_outputs(saver, arguments.output)
    model = segment(hints.analyze(path, hints.read(path, saver.inputs)))
    level = checked_level(model, arguments.level, model.depth)

    files: dict[Path, bytes] = {}
    for output in arguments.output:
        if is_picture(output):
            levels = range(model.depth + 1) if arguments.level is None else range(level, level + 1)
            files[output] = _picture(model, levels, arguments.symmetry)
        else:
            mesh = _colored(model, level, arguments.symmetry)
            files |= encode_mesh(mesh, output, hints.up_of(output, [path]))
    saver.save(files)

    elements = [_element(model, index) for index in range(len(model.names))]
    if arguments.json:
        report = {"model": str(path), "class": model.kind, "level": level, "elements": elements}
        print(json.dumps({**report, "outputs": list(map(str, arguments.output))}, indent=2))
        return 0
    say(f"{path}: {model.kind}, {len(elements)} elements in levels 0 to {model.depth}")
    for each in sorted(elements, key=lambda each: (each["level"], each["group"])):
        line = "{element:4}  level {level:<2}  group {group:<3} {area:6.1%}  {name}".format(**each)
        say(f"{line} ({model.role_words(each['element'])})" if each["role"] else line)
    return 0


def _element(model: Segmentation, index: int) -> dict[str, Any]:
    return {
        "element": index,
        "name": model.names[index],
        "role": model.roles[index] or None,
        "certainty": round(float(model.certainties[index]), 4),
        "assembly": model.assemblies[index] or None,
        "level": int(model.levels[index]),
        "group": int(model.groups[index]),
        "area": round(float(model.areas[index]), 4),
        "neighbors": np.flatnonzero(model.links[0, index]).tolist(),
    }


def _colored(model: Segmentation, level: int, by_group: bool) -> Mesh:
    owners = model.owners(level)
    colors = cell_colors(owners, element_colors(model, by_group))
    return colored(model, colors, [element_label(model, each) for each in owners])


def _picture(model: Segmentation, levels: range, by_group: bool) -> bytes:
    from ..files.textures import png
    from ..picture import Tile, grid, render

    def tile(level: int) -> Tile:
        new = (model.names[e] for e in np.flatnonzero(model.levels == level) if not model.roles[e])
        picture = render(_colored(model, level, by_group), TILE)
        return Tile(picture, f"Level {level}", ", ".join(new) if level < model.depth else "parts")

    tiles = [tile(level) for level in levels]
    across = math.ceil(len(tiles) / math.ceil(len(tiles) / MOST_COLUMNS))
    sheet = grid([tiles[start : start + across] for start in range(0, len(tiles), across)])
    return png(with_roles(sheet, model.roles_shown(levels[-1])))
