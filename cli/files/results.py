"""A model's results as files, with all of its own file that their format can hold."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ...algorithm import Alternative, Material, Mesh
from ...algorithm.geometry.arrays import Floats
from ...algorithm.geometry.origins import Origins
from .axes import to_z_up
from .formats import GLTF, ModelFile, encode_mesh, format_of, reading, write_mesh
from .gltf.credits import credit_of, credited
from .gltf.document import Document
from .materials import FileMaterial
from .parts import named_parts
from .source import Source

Files = dict[Path, bytes]


def encode_unchanged(model: ModelFile, path: Path, up: str | None = None) -> Files:
    """In its own format, the file itself, which nothing could write again without loss."""
    family, turn = format_of(model.source.path).family, _turn(model, path, up)
    if family and family == format_of(path).family and (turn is None or family == GLTF):
        copy = import_module(family, __package__).copy
        with reading(model.source):
            return dict(
                copy(model.source, path) if turn is None else copy(model.source, path, turn)
            )
    return _credited(encode_mesh(model.mesh, path, up), path, model)


def encode_moved(model: ModelFile, mesh: Mesh, path: Path, up: str | None = None) -> Files:
    """`mesh` is the model with its vertices elsewhere."""
    corners = np.arange(len(mesh.corners))[:, None].repeat(3, axis=1)
    weights = np.broadcast_to(np.eye(3)[0], corners.shape)
    origins = Origins(np.arange(mesh.face_count), corners, weights)
    return encode_result(model, Alternative(mesh, 0, (), origins=origins), path, up)


def encode_result(
    target: ModelFile,
    result: Alternative,
    path: Path,
    up: str | None = None,
    as_parts: bool = False,
    exemplar: ModelFile | None = None,
    *mixed: ModelFile,
) -> Files:
    """The content of `path`, and of the files that go beside it."""
    if target.in_scene and result.origins and format_of(path).family == GLTF:
        files = _grafted(target, result, result.origins, path, up, as_parts)
    else:
        files = encode_alone(result, path, up, as_parts)
    return _credited(files, path, *filter(None, (target, exemplar)), *mixed)


def encode_alone(result: Alternative, path: Path, up: str | None, as_parts: bool) -> Files:
    """With nothing of the target's file."""
    parts = named_parts(result.part_names, result.face_parts) if as_parts else None
    return encode_mesh(result.mesh, path, up, parts)


def _grafted(
    target: ModelFile,
    result: Alternative,
    origins: Origins,
    path: Path,
    up: str | None,
    as_parts: bool,
) -> Files:
    from .gltf.grafting import Change, graft  # SciPy, which only a run's workers wait for.

    back, mesh = to_z_up(target.up).T, result.mesh
    materials = tuple(_in_gltf_terms(mesh, slot) for slot in range(len(mesh.materials)))
    change = Change(
        target.mesh.transformed(back),
        replace(mesh, materials=materials).transformed(back),
        origins,
        np.zeros(mesh.face_count, int) if result.face_parts is None else result.face_parts,
        result.part_names if as_parts else (),
    )
    with reading(target.source):
        return graft(target.source, change, path, _turn(target, path, up))


def _in_gltf_terms(mesh: Mesh, slot: int) -> Material:
    """A material that Blender holds is exported on one face, and read back."""
    material, worn = mesh.materials[slot], mesh.face_materials == slot
    if material.key is None or isinstance(material, FileMaterial) or not worn.any():
        return material
    with TemporaryDirectory() as folder:
        path = Path(folder, "swatch.glb")
        write_mesh(mesh.select(np.argmax(worn * mesh.face_areas, keepdims=True)), path)
        return Document(Source(path, set())).material(0)


def _turn(model: ModelFile, path: Path, up: str | None) -> Floats | None:
    """(4, 4) from the model's axes to those of `path`; None if they are the same."""
    up = up or format_of(path).up
    return None if up == model.up else to_z_up(up).T @ to_z_up(model.up)


def _credited(files: Files, path: Path, *models: ModelFile) -> Files:
    if format_of(path).family != GLTF:
        return files
    sources = (each.source for each in models if format_of(each.source.path).family == GLTF)
    return {**files, path: credited(files[path], [credit_of(each.data) for each in sources])}
