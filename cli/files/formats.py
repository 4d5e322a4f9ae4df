"""The formats, their axes, and the checks that every model passes on its way in."""

import logging
import warnings
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np

from ...algorithm import InputError, Mesh
from ...algorithm.geometry.arrays import unit
from .axes import to_z_up
from .parts import Parts
from .saving import Saver
from .source import Source


@dataclass(frozen=True)
class Format:
    """`module` has `read(source) -> Mesh` and `encode(mesh, path, parts) -> {path: bytes}`."""

    name: str
    module: str
    up: str

    @property
    def codec(self) -> ModuleType:
        # Imported on demand: a run pays only for the libraries of its own formats.
        return import_module(f".{self.module}", __package__)


FORMATS = {
    "glb": Format("GLB", "gltf", "y"),
    "gltf": Format("glTF", "gltf", "y"),
    "obj": Format("OBJ", "obj", "y"),
    "ply": Format("PLY", "ply", "z"),
    "stl": Format("STL", "stl", "z"),
}


def format_of(path: Path) -> Format:
    found = FORMATS.get(path.suffix[1:].lower())
    if found is None:
        endings = ", ".join(f".{ending}" for ending in FORMATS)
        raise InputError(f"{path}: unsupported format; the name must end in one of {endings}")
    return found


def read_mesh(path: Path | str, up: str | None = None, opened: set[Path] | None = None) -> Mesh:
    """The whole file as one mesh. `up` ("y" or "z") overrides the format's usual axis.

    Every file that was read, textures included, is added to `opened`.
    """
    path = Path(path)
    kind = format_of(path)
    source = Source(path, set() if opened is None else opened)
    codec = kind.codec
    try:
        with warnings.catch_warnings():
            # gltflib only warns about a file that is cut short.
            warnings.simplefilter("ignore")
            warnings.filterwarnings("error", message=".*may be corrupt")
            mesh = _checked(codec.read(source))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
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
    if not mesh.face_count:
        raise InputError("the model has no faces")
    if mesh.corners.min() < 0 or mesh.corners.max() >= len(mesh.vertices):
        raise InputError("a face uses a vertex that the file does not have")
    if not np.isfinite(mesh.vertices.astype(np.float32)).all():
        raise InputError("a vertex position is NaN or infinite")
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
