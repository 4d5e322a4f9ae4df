"""A model's results as files, with all of its own file that their format can hold."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ...algorithm import Alternative, Material, Mesh
from ...algorithm.assembly.game.baked import unchanged
from ...algorithm.geometry.arrays import Floats, Ints
from .axes import to_z_up
from .formats import GLTF, ModelFile, encode_layout, encode_mesh, format_of, reading, write_mesh
from .gltf.credits import credit_of, credited
from .gltf.document import Document
from .layout import Layout, Node
from .materials import FileMaterial
from .names import unused_name
from .parts import named_parts
from .source import Source
from .stand_ins import with_stand_ins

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
    if model.layout and model.layout.stand_ins:
        return _credited(encode_layout(model.layout, path, up), path, model)
    return _credited(encode_mesh(model.mesh, path, up), path, model)


def encode_moved(model: ModelFile, mesh: Mesh, path: Path, up: str | None = None) -> Files:
    """`mesh` is the model with its vertices elsewhere."""
    return encode_result(model, Alternative(mesh, 0, (), origins=unchanged(mesh)), path, up)


def encode_result(
    target: ModelFile,
    result: Alternative,
    path: Path,
    up: str | None = None,
    as_parts: bool = False,
    exemplar: ModelFile | None = None,
    *mixed: ModelFile,
    baked: bool = False,
) -> Files:
    """The content of `path`, and of the files that go beside it.

    An engine knows LODs and pivots by the target's objects, so those stay where it has stand-ins
    or the result is `baked`, and in glTF always.
    """
    layout = target.layout if result.origins else None
    if layout and target.in_scene and format_of(path).family == GLTF:
        whole = with_stand_ins(layout, result)
        files = _grafted(target, layout.mesh, whole, path, up, as_parts, baked)
    elif layout and (baked or layout.stand_ins):
        files = encode_layout(_laid_out(layout, with_stand_ins(layout, result), as_parts), path, up)
    else:
        files = encode_alone(result, path, up, as_parts)
    return _credited(files, path, *filter(None, (target, exemplar)), *mixed)


def hosts(owners: Ints, result: Alternative, as_parts: bool = False) -> Ints:
    """(F,) the object of each of a result's faces, from the `owners` of its target's."""
    from .gltf import owners as pieces  # SciPy, which only a run's workers wait for.

    assert result.origins
    parts = (
        np.zeros(result.mesh.face_count, int) if result.face_parts is None else result.face_parts
    )
    nearest, alone = owners[result.origins.faces], np.arange(owners.max() + 1)
    return pieces.owners(result.mesh, nearest, alone, parts, as_parts)


def _laid_out(layout: Layout, result: Alternative, as_parts: bool) -> Layout:
    """With `as_parts`, each borrowed part is a child of the object that it belongs to."""
    owners, nodes = hosts(layout.owners, result, as_parts), list(layout.nodes)
    taken, parts = {each.name for each in nodes}, np.asarray(result.face_parts)
    for part in np.unique(parts[parts > 0]) if as_parts else ():
        faces, matrix = parts == part, np.eye(4)
        matrix[:3, 3] = result.mesh.select(faces).bounds.mean(axis=0)
        nodes.append(Node(unused_name(result.part_names[part], taken), owners[faces][0], matrix))
        owners[faces] = len(nodes) - 1
    return Layout(result.mesh, owners, tuple(nodes))


def encode_alone(result: Alternative, path: Path, up: str | None, as_parts: bool) -> Files:
    """With nothing of the target's file."""
    parts = named_parts(result.part_names, result.face_parts) if as_parts else None
    return encode_mesh(result.mesh, path, up, parts)


def _grafted(
    target: ModelFile,
    whole: Mesh,
    result: Alternative,
    path: Path,
    up: str | None,
    as_parts: bool,
    baked: bool,
) -> Files:
    from .gltf.grafting import Change, graft  # SciPy, which only a run's workers wait for.

    assert result.origins and result.face_parts is not None
    back, mesh = to_z_up(target.up).T, result.mesh
    materials = tuple(_in_gltf_terms(mesh, slot) for slot in range(len(mesh.materials)))
    change = Change(
        whole.transformed(back),
        replace(mesh, materials=materials).transformed(back),
        result.origins,
        result.face_parts,
        result.part_names if as_parts else (),
        baked,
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
