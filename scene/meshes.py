"""Blender's objects to the algorithm's meshes and back.

A mesh is read with the world's axes and scale, but measured from its object's origin. So it
keeps its precision far from the world's origin, and its analysis is still good after a move.
"""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object
from mathutils import Matrix, Vector

from ..algorithm import InputError, Material, Mesh
from ..algorithm.geometry.arrays import Floats, Ints
from .datablocks import by_uid
from .materials import MaterialReader, MaterialWriter

MODEL_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}


def read_object(source: Object, depsgraph: Depsgraph, materials: MaterialReader | None) -> Mesh:
    """What the viewport shows of an object, with its modifiers."""
    evaluated = source.evaluated_get(depsgraph)
    matrix = without_translation(evaluated.matrix_world)
    return read_evaluated(evaluated, matrix, depsgraph, materials)


def read_again(session_uid: int, materials: MaterialReader | None = None) -> Mesh:
    """An object that was chosen earlier, as it is now."""
    source = by_uid(bpy.data.objects, session_uid)
    if source is None:
        raise InputError("the model has been deleted")
    return read_object(source, bpy.context.evaluated_depsgraph_get(), materials)


def read_evaluated(
    evaluated: Object, matrix: Floats, depsgraph: Depsgraph, materials: MaterialReader | None
) -> Mesh:
    """Moved by `matrix` (4, 4). With no `materials`, only the geometry is read."""
    if not np.isfinite(matrix).all() or np.linalg.det(matrix) == 0:
        raise InputError("the model has a scale of zero")
    data = evaluated.to_mesh(preserve_all_data_layers=True, depsgraph=depsgraph)
    try:
        if data is None or not data.polygons:
            raise InputError("the model has no faces")
        slots = [slot.material for slot in evaluated.material_slots] or [None]
        if materials is None:
            return _read_faces(data, tuple(Material() for _ in slots)).transformed(matrix)
        faces = _read_faces(data, tuple(map(materials.read, slots)))
        return _with_layers(faces, data).transformed(matrix)
    finally:
        evaluated.to_mesh_clear()


def world_box(model: Object) -> Floats:
    """(2, 3) the lowest and highest corner."""
    corners = np.array([model.matrix_world @ Vector(corner) for corner in model.bound_box])
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def placement(source: Object) -> Matrix:
    """An object's world matrix, less any shear from its parents, which no loose object can have."""
    return Matrix.LocRotScale(*source.matrix_world.decompose())


def without_translation(matrix: Matrix) -> Floats:
    """(4, 4), from an object's own coordinates to those that its mesh is read in."""
    return np.array(matrix.to_3x3().to_4x4(), dtype=float)


def new_object(name: str, mesh: Mesh, materials: MaterialWriter) -> Object:
    """An object that is in no collection yet."""
    data = bpy.data.meshes.new(name)
    data.vertices.add(len(mesh.vertices))
    data.loops.add(len(mesh.corners))
    data.polygons.add(mesh.face_count)
    _set(data.attributes["position"].data, "vector", mesh.vertices)
    _set(data.loops, "vertex_index", mesh.corners)
    _set(data.polygons, "loop_start", mesh.face_starts)
    data.update(calc_edges=True)
    _write_materials(data, mesh, materials)
    _write_layers(data, mesh)
    _validate_and_shade(data, mesh.normals)
    return bpy.data.objects.new(name, data)


def _read_faces(data: bpy.types.Mesh, materials: tuple[Material, ...]) -> Mesh:
    return Mesh(
        _vectors(data.attributes["position"].data, "vector", 3),
        _integers(data.loops, "vertex_index"),
        _integers(data.polygons, "loop_total"),
        _integers(data.polygons, "material_index").clip(0, len(materials) - 1),
        materials,
    )


def _with_layers(faces: Mesh, data: bpy.types.Mesh) -> Mesh:
    uv_maps = sorted(data.uv_layers, key=lambda layer: not layer.active_render)
    main_color = data.color_attributes.default_color_name
    layers = sorted(data.color_attributes, key=lambda layer: layer.name != main_color)

    def corner_colors(layer: bpy.types.Attribute) -> Floats:
        colors = _vectors(layer.data, "color", 4)
        return colors[faces.corners] if layer.domain == "POINT" else colors

    flat = data.normals_domain == "FACE"
    return replace(
        faces,
        normals=None if flat else _vectors(data.corner_normals, "vector", 3),
        uvs={layer.name: _vectors(layer.uv, "vector", 2) for layer in uv_maps},
        colors={layer.name: corner_colors(layer) for layer in layers},
    )


def _write_materials(data: bpy.types.Mesh, mesh: Mesh, materials: MaterialWriter) -> None:
    """One slot per material in use, also where both models brought the same one."""
    used, face_slots = np.unique(mesh.face_materials, return_inverse=True)
    written = [materials.write(mesh.materials[index]) for index in used]
    slots = list(dict.fromkeys(written))
    if slots == [None]:
        return
    for material in slots:
        data.materials.append(material)
    _set(data.polygons, "material_index", np.array(list(map(slots.index, written)))[face_slots])


def _write_layers(data: bpy.types.Mesh, mesh: Mesh) -> None:
    for name, uvs in mesh.uvs.items():
        _set(data.attributes.new(name, "FLOAT2", "CORNER").data, "vector", uvs)
    for name, colors in mesh.colors.items():
        _set(data.color_attributes.new(name, "FLOAT_COLOR", "CORNER").data, "color", colors)
    if mesh.uvs:
        data.uv_layers.active_index = 0
        data.uv_layers[0].active_render = True
    if mesh.colors:
        data.color_attributes.active_color_index = data.color_attributes.render_color_index = 0


def _validate_and_shade(data: bpy.types.Mesh, normals: Floats | None) -> None:
    if normals is None:
        data.validate()
        data.shade_flat()
        return
    # Validation drops faces that would crash Edit Mode; an attribute follows the other corners.
    carrier = data.attributes.new("carried normals", "FLOAT_VECTOR", "CORNER")
    name = carrier.name
    _set(carrier.data, "vector", normals)
    data.validate()
    kept = _vectors(data.attributes[name].data, "vector", 3)
    data.attributes.remove(data.attributes[name])
    data.shade_smooth()
    data.normals_split_custom_set(kept.tolist())


# Blender copies in bulk only between arrays of its own number types.
def _vectors(items: Any, field: str, width: int) -> Floats:
    values = np.zeros(len(items) * width, dtype=np.float32)
    items.foreach_get(field, values)
    return values.reshape(-1, width).astype(float)


def _integers(items: Any, field: str) -> Ints:
    values = np.zeros(len(items), dtype=np.int32)
    items.foreach_get(field, values)
    return values.astype(int)


def _set(items: Any, field: str, values: Floats | Ints) -> None:
    items.foreach_set(field, values.astype("f4" if values.dtype.kind == "f" else "i4").ravel())
