"""Blender's mesh data to the algorithm's meshes and back."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Object

from ...algorithm import Material, Mesh
from ...algorithm.geometry.arrays import Floats, Ints
from .materials import MaterialReader, MaterialWriter

MODEL_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}
MOST_ENCODED_NORMALS = 75_000
"""Normals that follow later edits are slow to set. With more, the interface would stall."""


def read_evaluated(evaluated: Object, materials: MaterialReader | None) -> Mesh | None:
    """In its own coordinates; None if it has no faces. With no `materials`, only the geometry."""
    data = evaluated.to_mesh()  # To "preserve all layers" would evaluate it again, or crash.
    try:
        if data is None or not data.polygons:
            return None
        slots = [slot.material for slot in evaluated.material_slots] or [None]
        if materials is None:
            return _read_faces(data, tuple(Material() for _ in slots))
        return _with_layers(_read_faces(data, tuple(map(materials.read, slots))), data)
    finally:
        evaluated.to_mesh_clear()


def read_data(data: bpy.types.Mesh) -> Mesh:
    """Without modifiers, and with a blank material for each slot."""
    blanks = tuple(Material() for _ in range(max(len(data.materials), 1)))
    return _with_layers(_read_faces(data, blanks), data)


def new_object(name: str, mesh: Mesh, materials: MaterialWriter) -> Object:
    """An object that is in no collection yet."""
    return bpy.data.objects.new(name, new_mesh(name, mesh, materials))


def new_mesh(name: str, mesh: Mesh, materials: MaterialWriter) -> bpy.types.Mesh:
    data = bpy.data.meshes.new(name)
    data.vertices.add(len(mesh.vertices))
    data.loops.add(len(mesh.corners))
    data.polygons.add(mesh.face_count)
    _set(data.attributes["position"].data, "vector", mesh.vertices)
    _set(data.attributes[".corner_vert"].data, "value", mesh.corners)
    _set(data.polygons, "loop_start", mesh.face_starts)
    data.update(calc_edges=True)
    _write_materials(data, mesh, materials)
    write_layers(data, mesh)
    _activate_first_layers(data, mesh)
    _validate_and_shade(data, mesh.normals)
    return data


def _read_faces(data: bpy.types.Mesh, materials: tuple[Material, ...]) -> Mesh:
    return Mesh(
        _vectors(data.attributes["position"].data, "vector", 3),
        _integers(data.attributes[".corner_vert"].data, "value"),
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
    indices = data.attributes.new("material_index", "INT", "FACE").data
    _set(indices, "value", np.array(list(map(slots.index, written)))[face_slots])


def write_layers(data: bpy.types.Mesh, mesh: Mesh) -> None:
    """Its UV maps and colors, in place of those of the same names."""
    for name, uvs in mesh.uvs.items():
        layer = data.attributes.get(name) or data.attributes.new(name, "FLOAT2", "CORNER")
        _set(layer.data, "vector", uvs)
    for name, colors in mesh.colors.items():
        if name in data.attributes:
            data.attributes.remove(data.attributes[name])
        _set(data.color_attributes.new(name, "FLOAT_COLOR", "CORNER").data, "color", colors)


def _activate_first_layers(data: bpy.types.Mesh, mesh: Mesh) -> None:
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
    data.shade_smooth()
    if bpy.app.version >= (4, 5) and len(normals) > MOST_ENCODED_NORMALS:
        data.attributes[name].name = "custom_normal"
        return
    kept = _vectors(data.attributes[name].data, "vector", 3)
    data.attributes.remove(data.attributes[name])
    data.normals_split_custom_set(kept)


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
