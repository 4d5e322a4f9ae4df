"""Blender's mesh data to the algorithm's meshes and back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Object

from ...algorithm import Material, Mesh
from ...algorithm.geometry.arrays import Floats, Ints, marked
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
        read = tuple(materials.read(each, evaluated) for each in slots)
        return _with_layers(_read_faces(data, read), data)
    finally:
        evaluated.to_mesh_clear()


def read_data(data: bpy.types.Mesh) -> Mesh:
    """Without modifiers, and with a blank material for each slot."""
    blanks = tuple(Material() for _ in range(max(len(data.materials), 1)))
    return _with_layers(_read_faces(data, blanks), data)


def new_object(name: str, mesh: Mesh, materials: MaterialWriter) -> Object:
    """An object that is in no collection yet."""
    return bpy.data.objects.new(name, new_mesh(name, mesh, materials))


def new_mesh(
    name: str,
    mesh: Mesh,
    materials: MaterialWriter,
    worn: Sequence[bpy.types.Material | None] = (),
) -> bpy.types.Mesh:
    """Its first slots have the `worn` materials, used or not."""
    data, mesh = bpy.data.meshes.new(name), sound(mesh)
    data.vertices.add(len(mesh.vertices))
    write_faces(data, mesh)
    for material in worn:
        data.materials.append(material)
    write_materials(data, mesh, materials, worn)
    write_layers(data, mesh)
    _activate_first_layers(data, mesh)
    shade(data, smooth=mesh.normals is not None)
    write_normals(data, mesh)
    return data


def sound(mesh: Mesh) -> Mesh:
    """Without faces that visit a vertex twice or repeat another: they would crash Edit Mode."""
    if not mesh.face_count:
        return mesh
    visits = np.sort(mesh.corner_faces * len(mesh.vertices) + mesh.corners, kind="stable")
    tokens = np.random.default_rng(0).integers(1 << 62, size=len(mesh.vertices))
    signatures = np.add.reduceat(tokens[mesh.corners], mesh.face_starts)
    if np.diff(visits).all() and np.diff(np.sort(signatures)).all():
        return mesh
    good = marked(np.unique(signatures, return_index=True)[1], mesh.face_count)
    good[visits[1:][np.diff(visits) == 0] // len(mesh.vertices)] = False
    return mesh.select(good)


def write_faces(data: bpy.types.Mesh, mesh: Mesh) -> None:
    """Into a mesh that has the right number of vertices, and nothing else."""
    if not mesh.face_count:
        return
    data.loops.add(len(mesh.corners))
    data.polygons.add(mesh.face_count)
    _set(data.attributes["position"].data, "vector", mesh.vertices)
    _set(data.attributes[".corner_vert"].data, "value", mesh.corners)
    _set(data.polygons, "loop_start", mesh.face_starts)
    data.update(calc_edges=True)


def shade(data: bpy.types.Mesh, smooth: bool) -> None:
    """Blender's own `shade_smooth` goes face by face."""
    if flat := data.attributes.get("sharp_face"):
        data.attributes.remove(flat)
    if not smooth:
        flat = data.attributes.new("sharp_face", "BOOLEAN", "FACE")
        flat.data.foreach_set("value", np.ones(len(data.polygons), dtype=bool))


def copy_texture_space(source: ID | None, data: bpy.types.Mesh) -> None:
    """Or textures on generated coordinates would slide."""
    if source and hasattr(source, "texspace_size"):
        place, size = source.texspace_location[:], source.texspace_size[:]
        data.use_auto_texspace, data.texspace_location, data.texspace_size = False, place, size


def triangle_count(data: bpy.types.Mesh) -> int:
    return len(data.loops) - 2 * len(data.polygons)


def positions(points: bpy.types.bpy_prop_collection) -> Floats:
    """(V, 3) of a mesh's vertices or of a key's."""
    return _vectors(points, "co", 3)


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


def write_materials(
    data: bpy.types.Mesh,
    mesh: Mesh,
    materials: MaterialWriter,
    worn: Sequence[bpy.types.Material | None] = (),
) -> None:
    """One slot per material in use, after those that `data` has, which show as `worn`."""
    used = np.flatnonzero(np.bincount(mesh.face_materials))
    written = [materials.write(mesh.materials[index]) for index in used]
    slots = [*worn, *(each for each in dict.fromkeys(written) if each not in worn)]
    if slots == [None] or not mesh.face_count:
        return
    for material in slots[len(worn) :]:
        data.materials.append(material)
    numbers = np.zeros(len(mesh.materials), dtype=int)
    numbers[used] = list(map(slots.index, written))
    indices = data.attributes.get("material_index")
    indices = indices or data.attributes.new("material_index", "INT", "FACE")
    _set(indices.data, "value", numbers[mesh.face_materials])


def write_layers(data: bpy.types.Mesh, mesh: Mesh) -> None:
    """Those of its UV maps and colors that `data` lacks."""
    for name, uvs in mesh.uvs.items():
        if name not in data.attributes:
            _set(data.attributes.new(name, "FLOAT2", "CORNER").data, "vector", uvs)
    for name, colors in mesh.colors.items():
        if name not in data.attributes:
            _set(data.color_attributes.new(name, "FLOAT_COLOR", "CORNER").data, "color", colors)


def _activate_first_layers(data: bpy.types.Mesh, mesh: Mesh) -> None:
    if mesh.uvs:
        data.uv_layers.active_index = 0
        data.uv_layers[0].active_render = True
    if mesh.colors:
        data.color_attributes.active_color_index = data.color_attributes.render_color_index = 0


def write_normals(data: bpy.types.Mesh, mesh: Mesh) -> None:
    """Last, for they are relative to sharp edges."""
    if mesh.normals is None or not mesh.face_count:
        return
    if takes_free_normals(mesh):
        free = data.attributes.new("custom_normal", "FLOAT_VECTOR", "CORNER")
        _set(free.data, "vector", mesh.normals)
        _mark_sharp(data, mesh, mesh.normals)
    else:
        data.normals_split_custom_set(as_tuples(mesh.normals))


def _mark_sharp(data: bpy.types.Mesh, mesh: Mesh, normals: Floats) -> None:
    """The edges across which the `normals` (C, 3) differ, for Cycles parts them only there."""
    edges = _integers(data.attributes[".corner_edge"].data, "value")
    own, following = normals @ (0.37, 0.59, 0.83), mesh.next_corners
    rising = mesh.corners < mesh.corners[following]
    signs = own + own[following] + 0.7 * np.where(rising, own, own[following])
    last, is_sharp = np.zeros(len(data.edges)), np.zeros(len(data.edges), dtype=bool)
    last[edges] = signs
    sharp = data.attributes.get("sharp_edge") or data.attributes.new(
        "sharp_edge", "BOOLEAN", "EDGE"
    )
    sharp.data.foreach_get("value", is_sharp)
    is_sharp[edges[np.abs(signs - last[edges]) > 1e-3]] = True
    sharp.data.foreach_set("value", is_sharp)


def takes_free_normals(mesh: Mesh) -> bool:
    """They are quick to set, but do not turn with the faces."""
    return bpy.app.version >= (4, 5) and len(mesh.corners) > MOST_ENCODED_NORMALS


def make_normals_turn(data: bpy.types.Mesh) -> None:
    """For a mesh that is about to be deformed."""
    free = data.attributes.get("custom_normal")
    if free and free.data_type == "FLOAT_VECTOR":
        normals = _vectors(data.corner_normals, "vector", 3)
        data.attributes.remove(free)
        data.normals_split_custom_set(as_tuples(normals))


def as_tuples(vectors: Floats) -> list[tuple[float, ...]]:
    """Blender reads custom normals one number at a time, and these much faster than an array."""
    return list(zip(*vectors.T.tolist(), strict=True))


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
