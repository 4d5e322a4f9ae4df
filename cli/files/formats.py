"""The formats, their axes, and the checks that every model passes on its way in."""

import logging
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import BinaryIO

import numpy as np

from ...algorithm import InputError, Mesh
from ...algorithm.geometry.arrays import unit
from ...algorithm.pipeline.validation import check_arrays, check_triangle_count
from . import census
from .axes import to_z_up
from .parts import Parts
from .saving import Saver
from .source import IN_BLENDER, Source


@dataclass(frozen=True)
class Format:
    """`module` has `read(source) -> Mesh` and `encode(mesh, path, parts) -> {path: bytes}`.

    `count` gives no more than the triangles in a file, quickly.
    """

    name: str
    module: str
    up: str
    count: Callable[[BinaryIO], int] = census.unknown

    @property
    def codec(self) -> ModuleType:
        # Imported on demand: a run pays only for the libraries of its own formats.
        return import_module(self.module, __package__)


FORMATS = {
    "glb": Format("GLB", ".gltf", "y", census.glb),
    "gltf": Format("glTF", ".gltf", "y", census.gltf),
    "obj": Format("OBJ", ".obj", "y", census.obj),
    "ply": Format("PLY", ".ply", "z", census.ply),
    "stl": Format("STL", ".stl", "z", census.stl),
}
BLENDER_FORMATS = {"fbx": ("FBX", "y"), "blend": ("Blender", "z")}
"""The names and up axes of those that only Blender reads."""


def use_codec(module: str) -> None:
    """From now on, this process reads and writes every format, and Blender's, with `module`."""
    FORMATS.update({ending: replace(kind, module=module) for ending, kind in FORMATS.items()})
    FORMATS.update({end: Format(name, module, up) for end, (name, up) in BLENDER_FORMATS.items()})


def is_model(path: Path) -> bool:
    """Whether it is named like a model, be it one that only Blender reads."""
    return path.suffix[1:].lower() in {*FORMATS, *BLENDER_FORMATS}


def format_of(path: Path) -> Format:
    ending = path.suffix[1:].lower()
    if ending in FORMATS:
        return FORMATS[ending]
    if ending in BLENDER_FORMATS:
        raise InputError(f"{path}: for .{ending} files, {IN_BLENDER}")
    endings = ", ".join(f".{ending}" for ending in FORMATS)
    raise InputError(f"{path}: unsupported format; the name must end in one of {endings}")


def read_mesh(path: Path | str, up: str | None = None, opened: set[Path] | None = None) -> Mesh:
    """The whole file as one mesh. `up`, one of `axes.AXES`, overrides the format's usual axis.

    Every file that was read or looked for, textures included, is added to `opened`.
    """
    path = Path(path)
    kind = format_of(path)
    source = Source(path, set() if opened is None else opened)
    codec = kind.codec
    try:
        with warnings.catch_warnings(action="ignore"):
            with source.open(path) as file:
                check_triangle_count(kind.count(file))
            mesh = _checked(codec.read(source))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except MemoryError as error:
        raise InputError(f"{path}: there is not enough memory to read it") from error
    except Exception as error:  # A parser can fail in any way on bytes it does not expect.
        cause = str(error) or type(error).__name__
        raise InputError(f"{path}: not a readable {kind.name} file ({cause})") from error
    for warning in source.warnings:
        logging.getLogger(__name__).warning("%s", warning)
    return mesh.transformed(to_z_up(up or kind.up))


def encode_mesh(
    mesh: Mesh, path: Path, up: str | None = None, parts: Parts | None = None
) -> dict[Path, bytes]:
    """The content of `path`, and of the files that go beside it."""
    kind = format_of(path)
    turned = mesh.transformed(to_z_up(up or kind.up).T)
    files: dict[Path, bytes] = kind.codec.encode(turned, path, parts or {})
    return files


def write_mesh(mesh: Mesh, path: Path | str, up: str | None = None) -> None:
    """Write in the format that the name ends in, whole or not at all."""
    Saver().save(encode_mesh(mesh, Path(path), up))


def _checked(mesh: Mesh) -> Mesh:
    check_arrays(mesh)
    if not all(np.isfinite(layer).all() for layer in (*mesh.uvs.values(), *mesh.colors.values())):
        raise InputError("a UV coordinate or color is NaN or infinite")
    if mesh.normals is None:
        return mesh
    # Exporters write zero or NaN for the normals of degenerate faces.
    usable = np.isfinite(mesh.normals).all(axis=1) & mesh.normals.any(axis=1)
    if usable.all():
        return mesh
    flat = mesh.face_normals[mesh.corner_faces]
    return replace(mesh, normals=unit(np.where(usable[:, None], mesh.normals, flat)))
