"""A new finish for an object whose shape stays, so that its modifiers can stay live."""

from dataclasses import replace

import numpy as np
from bpy.types import ID, Object
from mathutils.bvhtree import BVHTree

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import Bools, Floats, Ints
from ..convert.materials import MaterialWriter
from ..convert.meshes import read_data, write_layers


def repainted(source: Object, look: Mesh, materials: MaterialWriter) -> ID:
    """A copy of its data, each face with the finish of the nearest face of `look`."""
    data = source.data.copy()
    worn = [slot.material for slot in source.material_slots] or [None]
    wanted = [materials.write(each) for each in look.materials]
    if source.type != "MESH" or not data.polygons:
        data.materials.clear()
        data.materials.append(wanted[np.bincount(look.face_materials, look.face_areas).argmax()])
        return data
    slots = list(dict.fromkeys([*worn, *(wanted[n] for n in np.unique(look.face_materials))]))
    own = read_data(data)
    nearest = _nearest_faces(look, own.face_centers)
    before = np.array([slots.index(each) for each in worn])
    after = np.array([slots.index(each) if each in slots else 0 for each in wanted])
    after = after[look.face_materials[nearest]]
    changed = after != before[own.face_materials.clip(0, len(worn) - 1)]
    data.materials.clear()
    for each in slots:
        data.materials.append(each)
    data.polygons.foreach_set("material_index", after.astype(np.int32))
    write_layers(data, _with_layers_of(own, look, nearest, changed))
    return data


def _nearest_faces(mesh: Mesh, points: Floats) -> Ints:
    tree = BVHTree.FromPolygons(mesh.vertices.tolist(), mesh.triangles.tolist())
    return mesh.triangle_faces[[tree.find_nearest(point)[2] for point in points.tolist()]]


def _with_layers_of(own: Mesh, look: Mesh, nearest: Ints, changed: Bools) -> Mesh:
    """The `changed` faces continue the UVs of their `nearest` ones, and lose their tint."""
    corners, faces = changed[own.corner_faces, None], nearest[own.corner_faces]
    triangle_of = np.zeros(look.face_count, dtype=int)
    triangle_of[look.triangle_faces] = np.arange(len(look.triangle_faces))
    triangles = look.triangle_corners[triangle_of[faces]]
    first, *others = look.points[triangles].transpose(1, 0, 2)
    to_weights = np.linalg.pinv(np.stack(others, axis=2) - first[..., None])
    weights = np.einsum("cij,cj->ci", to_weights, own.points - first)

    def continued(values: Floats) -> Floats:
        spans = values[triangles[:, 1:]] - values[triangles[:, :1]]
        return values[triangles[:, 0]] + np.einsum("ci,cij->cj", weights, spans)

    main = next(iter(own.uvs), "UVMap")
    uvs = {main: continued(look.main_uvs)} | {k: continued(v) for k, v in look.uvs.items()}
    return replace(
        own,
        uvs={k: np.where(corners, v, own.uvs.get(k, own.main_uvs)) for k, v in uvs.items()},
        colors={name: np.where(corners, 1.0, layer) for name, layer in own.colors.items()},
    )
