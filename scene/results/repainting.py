"""A new finish for an object whose shape stays, so that its modifiers can stay live."""

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import Floats, Ints, dots, norms, rows
from ..convert.layers import Layer, attribute_values, write_layer
from ..convert.materials import MaterialWriter
from ..convert.meshes import read_data
from ..datablocks import Scratch
from ..jobs.job import BUSY, Steps
from .splitting import Patch

FACES_AT_ONCE = 10_000


def repainting(
    scratch: Scratch, proxy_uid: int, patch: Patch, first_face: int, materials: MaterialWriter
) -> Steps[int]:
    """The `session_uid` of a copy of its data, each face with the finish of the patch there.

    Its faces begin at `first_face` in the whole target's mesh.
    """
    proxy, look = scratch.object(proxy_uid), patch.mesh
    data = proxy.data.copy()
    uid, data.use_fake_user = scratch.add(data), False
    worn = [slot.material for slot in proxy.material_slots] or [None]
    if proxy.type != "MESH" or not data.polygons:
        main = look.materials[np.bincount(look.face_materials, look.face_areas).argmax()]
        for slot in range(len(worn)):
            if not data.materials:
                data.materials.append(None)
            data.materials[slot] = materials.write(main)
        return uid
    after = np.zeros(len(look.materials), dtype=int)
    for used in np.flatnonzero(np.bincount(look.face_materials)):
        wanted = materials.write(look.materials[used])
        worn += [wanted] * (wanted not in worn)
        after[used] = worn.index(wanted)
    for each in worn[len(data.materials) :]:
        data.materials.append(each)
    own, is_modified = read_data(data), any(each.show_viewport for each in proxy.modifiers)
    yield BUSY
    nearest = np.full(own.face_count, -1)
    if not is_modified:
        nearest = _same_faces(own, look, patch.origins.faces - first_face)
    yield from _finding_nearest(own, look, nearest)
    slots = after[look.face_materials[nearest]]
    write_layer(scratch.mesh(uid), Layer("material_index", "INT", "FACE"), slots)
    corners = np.flatnonzero(patch.refinished[nearest][own.corner_faces])
    yield from _continuing_uvs(scratch, uid, own, look, corners, nearest)
    _tint(scratch.mesh(uid), own, look, corners, nearest)
    return uid


def _tint(data: bpy.types.Mesh, own: Mesh, look: Mesh, corners: Ints, nearest: Ints) -> None:
    """These `corners` take the colors of their faces' `nearest` ones, which are flat."""
    for name, layer in look.colors.items():
        is_new = name not in data.color_attributes
        colors = data.color_attributes.get(name) or data.color_attributes.new(
            name, "FLOAT_COLOR", "CORNER"
        )
        values = np.ones((len(own.corners), 4), np.float32) if is_new else attribute_values(colors)
        flat = layer[look.face_starts[nearest[own.corner_faces[corners]]]]
        values[own.corners[corners] if colors.domain == "POINT" else corners] = flat
        colors.data.foreach_set("color", values.ravel())
    if look.colors and not data.color_attributes.default_color_name:
        data.color_attributes.default_color_name = next(iter(look.colors))


def _same_faces(own: Mesh, look: Mesh, sources: Ints) -> Ints:
    """(F,) the face of `look` that each has become, or -1. A cap comes from its neighbor too."""
    known = np.flatnonzero((sources >= 0) & (sources < own.face_count))
    gaps = norms(rows(look.face_centers, known) - rows(own.face_centers, sources[known]))
    known = known[np.argsort(-gaps, kind="stable")]
    found = np.full(own.face_count, -1)
    found[sources[known]] = known
    return found


def _finding_nearest(own: Mesh, look: Mesh, nearest: Ints) -> Steps[None]:
    """Fills the gaps in `nearest`."""
    missing = np.flatnonzero(nearest < 0)
    if not len(missing):
        return
    yield BUSY
    vertices, triangles = look.vertices.tolist(), look.triangles.tolist()
    yield BUSY
    tree = BVHTree.FromPolygons(vertices, triangles, all_triangles=True)
    for some in np.array_split(missing, len(missing) // FACES_AT_ONCE + 1):
        yield BUSY
        found = [tree.find_nearest(point)[2] for point in own.face_centers[some].tolist()]
        nearest[some] = look.triangle_faces[found]


def _continuing_uvs(
    scratch: Scratch, uid: int, own: Mesh, look: Mesh, corners: Ints, nearest: Ints
) -> Steps[None]:
    """These `corners` continue the UVs of their faces' `nearest` ones."""
    yield BUSY
    triangle_of = np.zeros(look.face_count, dtype=int)
    triangle_of[look.triangle_faces] = np.arange(len(look.triangle_faces))
    triangles = rows(look.triangle_corners, triangle_of[nearest[own.corner_faces[corners]]])
    yield BUSY
    weights = _plane_weights(
        rows(own.points, corners), *(rows(look.points, e) for e in triangles.T)
    )
    main = next(iter(own.uvs), "UVMap")
    for name, values in {main: look.main_uvs, **look.uvs}.items():
        yield BUSY
        uvs = own.uvs.get(name, own.main_uvs).copy()
        uvs[corners] = np.einsum("ck,ckd->cd", weights, values[triangles])
        data = scratch.mesh(uid)
        layer = data.attributes.get(name) or data.attributes.new(name, "FLOAT2", "CORNER")
        layer.data.foreach_set("vector", uvs.astype(np.float32).ravel())


def _plane_weights(points: Floats, first: Floats, second: Floats, third: Floats) -> Floats:
    """(n, 3) barycentric, and negative outside the triangles."""
    normals = np.cross(second - first, third - first)
    areas = dots(normals, normals).clip(1e-30)
    by_second = dots(np.cross(points - first, third - first), normals) / areas
    by_third = dots(np.cross(second - first, points - first), normals) / areas
    return np.column_stack([1 - by_second - by_third, by_second, by_third])
