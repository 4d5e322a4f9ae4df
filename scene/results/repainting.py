"""A new finish for an object whose shape stays, so that its modifiers can stay live."""

from typing import NamedTuple

import bpy
import numpy as np

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import Bools, Floats, Ints, dots, norms, rows
from ..convert.layers import Layer, attribute_values, write_layer
from ..convert.materials import MaterialWriter
from ..convert.meshes import read_data
from ..convert.surfaces import Surface, least_of_each
from ..datablocks import Scratch
from ..jobs.job import BUSY, Steps
from .splitting import Patch

SAME_UVS = 1e-4


class Paint(NamedTuple):
    """Some faces take the finishes of the patch's `nearest` (F,). `before` is the whole target's
    mesh. A face that `is_cut` (F,) needs other UVs, even in the same finish."""

    patch: Patch
    nearest: Ints
    before: Mesh
    is_cut: Bools | bool = False


def repainting(
    scratch: Scratch, proxy_uid: int, patch: Patch, before: Mesh, materials: MaterialWriter
) -> Steps[int]:
    """The `session_uid` of a copy of its data, each face with the finish of the patch there.

    `before` is the whole target's mesh.
    """
    proxy, look = scratch.object(proxy_uid), patch.mesh
    data = proxy.data.copy()
    uid, data.use_fake_user = scratch.add(data), False
    if proxy.type != "MESH" or not data.polygons:
        main = look.materials[np.bincount(look.face_materials, look.face_areas).argmax()]
        for slot in range(len(proxy.material_slots) or 1):
            if not data.materials:
                data.materials.append(None)
            data.materials[slot] = materials.write(main)
        return uid
    own, is_modified = read_data(data), any(each.show_viewport for each in proxy.modifiers)
    yield BUSY
    nearest = np.full(own.face_count, -1)
    if not is_modified:
        first_face = int(np.argmax(before.face_tags == np.asarray(look.face_tags)[0]))
        nearest = _same_faces(own, look, patch.origins.faces - first_face)
    missing = np.flatnonzero(nearest < 0)
    nearest[missing] = yield from Surface(look).finding_nearest(own.face_centers[missing])
    yield from painting(scratch, proxy_uid, uid, own, Paint(patch, nearest, before), materials)
    return uid


def painting(
    scratch: Scratch, proxy_uid: int, uid: int, own: Mesh, paint: Paint, materials: MaterialWriter
) -> Steps[None]:
    """On a copy of the proxy's data, whose faces are `own`."""
    patch, nearest, before, is_cut = paint
    data, look = scratch.mesh(uid), patch.mesh
    worn = [slot.material for slot in scratch.object(proxy_uid).material_slots] or [None]
    after = np.zeros(len(look.materials), dtype=int)
    for used in np.flatnonzero(np.bincount(look.face_materials)):
        wanted = materials.write(look.materials[used])
        worn += [wanted] * (wanted not in worn)
        after[used] = worn.index(wanted)
    for each in worn[len(data.materials) :] if worn != [None] else ():
        data.materials.append(each)
    write_layer(data, Layer("material_index", "INT", "FACE"), after[look.face_materials[nearest]])
    refinished = patch.refinished[nearest]
    main = {next(iter(own.uvs), "UVMap"): look.main_uvs} if look.uvs else {}
    for name, values in {**main, **look.uvs}.items():
        yield BUSY
        drift = values - patch.origins.blend(before.uvs.get(name, before.main_uvs))
        drifted = look.any_corner(np.abs(drift) @ np.ones(2) > SAME_UVS)[nearest]
        anew = (refinished & drifted) | is_cut
        uvs = own.uvs.get(name, own.main_uvs).copy()
        uvs[anew[own.corner_faces]] = continued(own, anew, look, nearest, values)
        stretched = drifted & ~anew
        uvs[stretched[own.corner_faces]] += continued(own, stretched, look, nearest, drift)
        data = scratch.mesh(uid)
        layer = data.attributes.get(name) or data.attributes.new(name, "FLOAT2", "CORNER")
        layer.data.foreach_set("vector", uvs.astype(np.float32).ravel())
    _tint(scratch.mesh(uid), own, look, np.flatnonzero(refinished[own.corner_faces]), nearest)


def continued(own: Mesh, faces: Bools, look: Mesh, nearest: Ints, values: Floats) -> Floats:
    """For the corners of these `faces` (F,), the `values` of their `nearest` (F,) in `look`, as
    they run on beyond it."""
    if not faces.any():
        return values[:0]
    corners = np.flatnonzero(faces[own.corner_faces])
    largest = least_of_each(look.triangle_faces, -norms(look.triangle_vectors), look.face_count)
    triangles = rows(look.triangle_corners, largest[nearest[own.corner_faces[corners]]])
    ends = (rows(look.vertices, look.corners[each]) for each in triangles.T)
    weights = _plane_weights(rows(own.vertices, own.corners[corners]), *ends)
    return np.einsum("ck,ckd->cd", weights, values[triangles])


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
    return np.append(known, -1)[least_of_each(sources[known], gaps, own.face_count)]


def _plane_weights(points: Floats, first: Floats, second: Floats, third: Floats) -> Floats:
    """(n, 3) barycentric, and negative outside the triangles."""
    normals = np.cross(second - first, third - first)
    areas = dots(normals, normals).clip(1e-30)
    by_second = dots(np.cross(points - first, third - first), normals) / areas
    by_third = dots(np.cross(second - first, points - first), normals) / areas
    return np.column_stack([1 - by_second - by_third, by_second, by_third])
