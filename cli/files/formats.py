"""The formats, their axes, and the checks that every model passes on its way in."""

import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import BinaryIO

import numpy as np

from ...algorithm import InputError, Mesh
from ...algorithm.geometry.arrays import Ints, unit
from ...algorithm.pipeline.validation import check_arrays, check_triangle_count
from . import census
from .axes import to_z_up
from .layout import Layout
from .numbers import finite
from .parts import Parts, named_parts
from .saving import Saver
from .slivers import in_single_precision, with_area
from .source import IN_BLENDER, Source

GLTF, OBJ = ".gltf", ".obj"


@dataclass(frozen=True)
class Format:
    """`module` has `read(source) -> Mesh | Layout`, `encode(mesh, path, parts) -> {path: bytes}`
    and, if it `keeps_objects`, `encode_layout(layout, path)`.

    `count` gives no more than the triangles in a file, quickly. `family` is our own module for
    the format, whichever codec is in use. It has `copy(source, path) -> {path: bytes}` too.
    """

    name: str
    module: str
    up: str
    count: Callable[[BinaryIO], int] = census.unknown
    family: str | None = None
    polygons: bool = True
    keeps_objects: bool = False

    @property
    def codec(self) -> ModuleType:
        # Imported on demand: a run pays only for the libraries of its own formats.
        return import_module(self.module, __package__)


FORMATS = {
    "glb": Format("GLB", GLTF, "y", census.glb, GLTF, polygons=False),
    "gltf": Format("glTF", GLTF, "y", census.gltf, GLTF, polygons=False),
    "obj": Format("OBJ", OBJ, "y", census.obj, OBJ),
    "ply": Format("PLY", ".ply", "z", census.ply, ".ply"),
    "stl": Format("STL", ".stl", "z", census.stl, ".stl", polygons=False),
}
BLENDER_FORMATS = {"fbx": ("FBX", "y"), "blend": ("Blender", "z")}
"""The names and up axes of those that only Blender reads."""
WITH_OBJECTS = ("glb", "gltf", "obj", "fbx", "blend")


@dataclass(frozen=True)
class ModelFile:
    """A `mesh`, the `source` that it was read from, and the `up` axis that it had there.

    With `in_scene`, its results can take its place in its file's glTF scene. Where the file has
    objects, the mesh is the look of their `layout`.
    """

    mesh: Mesh
    source: Source
    up: str
    in_scene: bool = False
    layout: Layout | None = None


def use_codec(module: str) -> None:
    """From now on, this process reads and writes every format, and Blender's, with `module`."""
    FORMATS.update({ending: replace(kind, module=module) for ending, kind in FORMATS.items()})
    FORMATS.update({end: Format(name, module, up) for end, (name, up) in BLENDER_FORMATS.items()})
    FORMATS.update({end: replace(FORMATS[end], keeps_objects=True) for end in WITH_OBJECTS})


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
    """The file as one mesh, less its LODs and collision hulls.

    `up`, one of `axes.AXES`, overrides the format's usual axis.
    Every file that was read or looked for, textures included, is added to `opened`.
    """
    return read_model(path, up, opened).mesh


def read_model(
    path: Path | str,
    up: str | None = None,
    opened: set[Path] | None = None,
    output: Path | None = None,
) -> ModelFile:
    """As `read_mesh`, for a model whose results in `output`'s format keep what else it holds."""
    source = Source(Path(path), set() if opened is None else opened)
    kind = format_of(source.path)
    codec, up, in_scene = kind.codec, up or kind.up, False
    with reading(source):
        check_size(source)
        # Only our own reader knows where each face was, so it serves inside Blender too.
        if output and kind.family == format_of(output).family == GLTF:
            own = import_module(GLTF, __package__)
            if in_scene := own.has_scene(source):
                codec = own
        found = codec.read(source)
        if isinstance(found, Mesh):
            return ModelFile(_checked(found).transformed(to_z_up(up)), source, up)
        layout = replace(found, mesh=_checked(found.mesh)).transformed(to_z_up(up))
        return ModelFile(layout.look, source, up, in_scene, layout)


def check_size(source: Source) -> None:
    """Refuse a file that is past a limit, before it is taken into memory."""
    with source.open(source.path) as file:
        check_triangle_count(format_of(source.path).count(file))


@contextmanager
def reading(source: Source) -> Iterator[None]:
    """Names the file in what goes wrong meanwhile, and logs the warnings about it."""
    path, told = source.path, len(source.warnings)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except MemoryError as error:
        raise InputError(f"{path}: there is not enough memory to read it") from error
    except Exception as error:  # A parser can fail in any way on bytes it does not expect.
        cause = str(error) or type(error).__name__
        raise InputError(f"{path}: not a readable {format_of(path).name} file ({cause})") from error
    for warning in source.warnings[told:]:
        logging.getLogger(__name__).warning("%s", warning)


def encode_mesh(
    mesh: Mesh, path: Path, up: str | None = None, parts: Parts | None = None
) -> dict[Path, bytes]:
    """The content of `path`, and of the files that go beside it. Every face in it has area."""
    kind = format_of(path)
    mesh, faces = _sound(mesh.transformed(to_z_up(up or kind.up).T), kind)
    parts = {name: own[faces] for name, own in (parts or {}).items() if own[faces].any()}
    files: dict[Path, bytes] = kind.codec.encode(mesh, path, parts)
    return files


def encode_layout(layout: Layout, path: Path, up: str | None = None) -> dict[Path, bytes]:
    """As `encode_mesh`. A format without objects has no place for LODs and collision hulls."""
    kind = format_of(path)
    if kind.keeps_objects:
        layout = layout.transformed(to_z_up(up or kind.up).T)
        mesh, faces = _sound(layout.mesh, kind)
        return dict(
            kind.codec.encode_layout(Layout(mesh, layout.owners[faces], layout.nodes), path)
        )
    if path.suffix[1:].lower() not in WITH_OBJECTS:
        return encode_mesh(layout.look, path, up)
    names = [each.name for each in layout.nodes]
    return encode_mesh(layout.mesh, path, up, named_parts(names, layout.owners))


def _sound(mesh: Mesh, kind: Format) -> tuple[Mesh, Ints]:
    """As the format can hold it, and (F,) the face that each of its own comes from."""
    faces: Ints = np.arange(mesh.face_count)
    if not kind.polygons and mesh.triangle_count > mesh.face_count:
        mesh, faces = mesh.triangulated(), mesh.triangle_faces
    sound, parents, _ = with_area(mesh if kind.family == OBJ else in_single_precision(mesh))
    # Or there would be nothing to write.
    return (sound, faces[parents]) if sound.face_count else (mesh, faces)


def write_mesh(mesh: Mesh, path: Path | str, up: str | None = None) -> None:
    """Write in the format that the name ends in, whole or not at all."""
    Saver().save(encode_mesh(mesh, Path(path), up))


def _checked(mesh: Mesh) -> Mesh:
    check_arrays(mesh)
    uvs = {name: finite(layer, 0) for name, layer in mesh.uvs.items()}
    colors = {name: finite(layer, 1) for name, layer in mesh.colors.items()}
    mesh = replace(mesh, uvs=uvs, colors=colors)
    if mesh.normals is None:
        return mesh
    # Exporters write zero or NaN for the normals of degenerate faces.
    usable = np.isfinite(mesh.normals).all(axis=1) & mesh.normals.any(axis=1)
    if usable.all():
        return mesh
    flat = mesh.face_normals[mesh.corner_faces]
    return replace(mesh, normals=unit(np.where(usable[:, None], mesh.normals, flat)))
