"""A model's results as files, with all of its own file that their format can hold."""

from importlib import import_module
from pathlib import Path

import numpy as np

from ...algorithm import Alternative, Mesh
from ...algorithm.geometry.arrays import Floats
from ...algorithm.geometry.origins import Origins
from .axes import to_z_up
from .formats import GLTF, ModelFile, encode_mesh, format_of, reading
from .gltf.credits import credit_of, credited
from .gltf.grafting import Change, graft
from .parts import named_parts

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
) -> Files:
    """The content of `path`, and of the files that go beside it."""
    files = _grafted(target, result, path, up, as_parts) or encode_alone(result, path, up, as_parts)
    return _credited(files, path, *filter(None, (target, exemplar)))


def encode_alone(result: Alternative, path: Path, up: str | None, as_parts: bool) -> Files:
    """With nothing of the target's file."""
    parts = named_parts(result.part_names, result.face_parts) if as_parts else None
    return encode_mesh(result.mesh, path, up, parts)


def _grafted(
    target: ModelFile, result: Alternative, path: Path, up: str | None, as_parts: bool
) -> Files | None:
    if result.origins is None or {format_of(it).module for it in (target.source.path, path)} != {
        GLTF
    }:
        return None
    meshes = (each.transformed(to_z_up(target.up).T) for each in (target.mesh, result.mesh))
    parts = (
        np.zeros(result.mesh.face_count, int) if result.face_parts is None else result.face_parts
    )
    change = Change(next(meshes), next(meshes), result.origins, parts, result.part_names * as_parts)
    with reading(target.source):
        return graft(target.source, change, path, _turn(target, path, up))


def _turn(model: ModelFile, path: Path, up: str | None) -> Floats | None:
    """(4, 4) from the model's axes to those of `path`; None if they are the same."""
    up = up or format_of(path).up
    return None if up == model.up else to_z_up(up).T @ to_z_up(model.up)


def _credited(files: Files, path: Path, *models: ModelFile) -> Files:
    if format_of(path).family != GLTF:
        return files
    sources = (each.source for each in models if format_of(each.source.path).family == GLTF)
    return {**files, path: credited(files[path], [credit_of(each.data) for each in sources])}
