"""The materials that `--finish` names, in place of the exemplar's."""

import re
from argparse import ArgumentTypeError
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from ..algorithm import FINISHES, InputError, Map, Material
from ..algorithm.geometry.material import REPEATING
from ..algorithm.geometry.srgb import to_linear
from ..algorithm.style.texels import THUMBNAIL
from .console import about
from .files.digests import digests
from .files.formats import is_model, read_mesh
from .files.source import Source

COLOR = re.compile("#[0-9a-f]{6}", re.I)


def finish_choice(text: str) -> tuple[str, str]:
    """From "frame=oak.png"."""
    name, _, source = text.partition("=")
    if name.lower() not in FINISHES or not source:
        raise ArgumentTypeError(f"write NAME=MATERIAL, where NAME is one of {', '.join(FINISHES)}")
    return name.lower(), source


@cache
def load_material(source: str) -> tuple[Material, Mapping[str, str | None]]:
    """A color, an image that tiles, or a model's material; and the digests of the files read.

    Raises `InputError`.
    """
    if COLOR.fullmatch(source):
        red, green, blue = to_linear(np.frombuffer(bytes.fromhex(source[1:]), "u1") / 255).tolist()
        return Material(source, (red, green, blue, 1.0)), {}
    opened: set[Path] = set()
    file, _, name = source.rpartition(":")
    if is_model(Path(file)):
        material = _of_model(Path(file), name, opened)
    elif is_model(Path(source)):
        material = _of_model(Path(source), "", opened)
    else:
        material = _of_image(Path(source), opened)
    return material, digests(opened)


def _of_model(path: Path, name: str, opened: set[Path]) -> Material:
    """With no name, the one that covers most of it."""
    mesh = read_mesh(path, opened=opened)
    if not name:
        return mesh.materials[np.bincount(mesh.face_materials, mesh.face_areas).argmax()]
    by_name = {each.name: each for each in mesh.materials}
    if name not in by_name:
        raise InputError(f"{path}: it has no material {name}, only {', '.join(by_name)}")
    return by_name[name]


def _of_image(path: Path, opened: set[Path]) -> Material:
    with about(path):
        file = Source(path, opened)
        texture = file.image(file.data, path.name)
        if texture is None:
            raise InputError("a finish must be an image, a model, or a color such as #80563b")
    maps = {"color": Map({REPEATING: np.frombuffer(texture.data, np.uint8)}, srgb=True)}
    thumbnail = texture.pixels(THUMBNAIL)[..., :3]
    return Material(path.stem, (1.0, 1.0, 1.0, 1.0), texture=thumbnail, maps=maps)
