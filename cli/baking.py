"""`--bake`, which only a command inside Blender can do."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..algorithm import Alternative, InputError, Mesh
from ..algorithm.assembly.game.baked import LEAST_SIZE, MOST_SIZE, PIECE_SIZE, bakeable, picked
from ..algorithm.geometry.arrays import Ints
from .files.formats import ModelFile
from .files.results import hosts
from .files.source import IN_BLENDER

baker: Callable[[Mesh, Ints, Mesh | None, int, str], Mesh] | None = None
"""Inside Blender, `headless.baking.bake`."""


def add_baking(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--bake", action="store_true", help="give each result one material (inside Blender)")
    add("--atlas-size", type=int, metavar="PIXELS", help=f"for --bake (default: {PIECE_SIZE})")


def atlas_size_of(arguments: Namespace) -> int:
    """Zero without `--bake`."""
    size = PIECE_SIZE if arguments.atlas_size is None else arguments.atlas_size
    if not arguments.bake:
        if arguments.atlas_size is not None:
            raise InputError("--atlas-size needs --bake")
        return 0
    if baker is None:
        raise InputError(f"for --bake, {IN_BLENDER}")
    if not LEAST_SIZE <= size <= MOST_SIZE:
        raise InputError(f"--atlas-size must be from {LEAST_SIZE} to {MOST_SIZE}")
    return int(size)


def baked(target: ModelFile, result: Alternative, size: int) -> Alternative:
    assert baker and result.origins
    layout, objects = target.layout, np.zeros(result.mesh.face_count, dtype=int)
    objects = hosts(layout.owners[layout.is_look], result) if layout else objects
    mesh, faces, corners = bakeable(result.mesh)
    return replace(
        result,
        mesh=baker(mesh, objects[faces], result.detail, size, f"{target.source.path.stem} Baked"),
        face_parts=None if result.face_parts is None else result.face_parts[faces],
        origins=picked(result.origins, faces, corners),
    )
