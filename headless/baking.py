"""`--bake`: a result gets one material and one atlas, in this Blender."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ..algorithm import Material, Mesh
from ..algorithm.assembly.game.baked import on_atlas
from ..algorithm.geometry.arrays import Ints
from ..cli.files import gltf
from ..cli.files.materials import FileMaterial
from ..cli.files.source import Source
from ..scene.convert.materials import MaterialReader
from ..scene.game.baking.material import atlas_material
from ..scene.game.baking.messages import Order, Piece
from ..scene.game.baking.passes import baked
from . import codec


def bake(mesh: Mesh, objects: Ints, detail: Mesh | None, size: int, name: str) -> Mesh:
    """`objects` (F,) tell apart what may move, and so must not shade each other. `detail` is the
    mesh before Max Triangles."""
    held = {
        it: _in_blender(it, each) for each in filter(None, (detail, mesh)) for it in each.materials
    }

    def local(each: Mesh) -> Mesh:
        return replace(each, materials=tuple(map(held.__getitem__, each.materials)))

    groups = [objects == each for each in np.unique(objects)]
    pieces = tuple(Piece(local(mesh.select(each)), np.eye(4)) for each in groups)
    with codec.workspace():
        atlas = baked(Order(pieces, {0: local(detail)} if detail else {}, size), lambda *_: None)
        material = codec.held(MaterialReader().read(atlas_material(name, atlas)))
    uvs = np.zeros((len(mesh.corners), 2))
    for faces, own in zip(groups, atlas.uvs, strict=True):
        uvs[faces[mesh.corner_faces]] = own
    return on_atlas(mesh, uvs, material)


def _in_blender(material: Material, mesh: Mesh) -> Material:
    """One that our own glTF reader holds is written on one face, and imported."""
    worn = mesh.face_materials == mesh.materials.index(material)
    if not isinstance(material, FileMaterial):
        return material
    face = mesh.select(np.argmax(worn * mesh.face_areas, keepdims=True)).triangulated()
    face = replace(face, materials=(material,), face_materials=0 * face.face_materials)
    with TemporaryDirectory() as folder:
        path = Path(folder, "swatch.glb")
        path.write_bytes(gltf.encode(face, path, {})[path])
        return codec.read(Source(path, set())).mesh.materials[0]
