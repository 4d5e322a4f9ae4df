"""List an exemplar's finishes, and show them as swatches."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...algorithm import InputError, Mesh, Swatch
from ...algorithm.geometry.mesh import join
from ...algorithm.geometry.srgb import to_bytes
from ..console import say
from ..files import Saver, encode_mesh
from ..options import add_hints, hints_of
from ..paintings import add_outputs, check_outputs, is_picture

SIDE = 256
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("exemplar", type=Path, metavar="EXEMPLAR", help="the model to read")
    add_outputs(parser, "a .png of the swatches, or a model file with a square of each")
    add_hints(parser)


def run(arguments: Namespace) -> int:
    from ...algorithm import read_finishes

    path, hints, saver = arguments.exemplar, hints_of(arguments), Saver([arguments.exemplar])
    check_outputs(saver, arguments.output)
    swatches = read_finishes(hints.analyze(path, hints.read(path, saver.inputs)))
    if not swatches:
        raise InputError(f"{path}: it has no finish to give, being all glass or lights")
    files: dict[Path, bytes] = {}
    for output in arguments.output:
        if is_picture(output):
            files[output] = _picture(swatches)
        else:
            files |= encode_mesh(join([_square(*each) for each in enumerate(swatches)]), output)
    saver.save(files)

    listed = list(map(_entry, swatches))
    if arguments.json:
        outputs = list(map(str, arguments.output))
        print(json.dumps({"exemplar": str(path), "finishes": listed, "outputs": outputs}, indent=2))
        return 0
    for each in listed:
        say("{name:8} {color}  {material} ({source})".format(**each))
    return 0


def _entry(swatch: Swatch) -> dict[str, Any]:
    material = swatch.material
    return {
        "name": swatch.name,
        "material": material.name,
        "color": f"#{to_bytes(swatch.picture.mean(axis=(0, 1))).tobytes().hex()}",
        "source": "quiet" if swatch.quiet else "own" if material.key else "swatch",
    }


def _square(place: int, swatch: Swatch) -> Mesh:
    """A meter each way, in a row on the floor."""
    corners = np.column_stack([np.add(SQUARE, (1.1 * place, 0)), np.zeros(4)])
    square = Mesh.from_faces(corners, [range(4)], swatch.material)
    tint = (
        {} if swatch.finish.tint is None else {"Color": np.tile((*swatch.finish.tint, 1.0), (4, 1))}
    )
    return replace(square, uvs={"UVMap": swatch.finish.uvs_at(SQUARE)}, colors=tint)


def _picture(swatches: tuple[Swatch, ...]) -> bytes:
    from PIL import Image

    from ..files.textures import png
    from ..picture import Tile, grid

    pictures = (Image.fromarray(to_bytes(e.picture[::-1])).resize((SIDE, SIDE)) for e in swatches)
    tiles = [Tile(p, e.name, e.material.name) for p, e in zip(pictures, swatches, strict=True)]
    return png(grid([tiles]))
