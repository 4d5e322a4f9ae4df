"""A new mesh for one of the target's objects: its old one in all but its faces."""

import bpy

# isort: split
import bmesh  # As a Python module, `bpy` must come first.
import numpy as np
from bpy.types import Object

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import Floats
from ..convert.layers import WEIGHT, Layer, attribute_values, write_layer, writing_weights
from ..convert.materials import MaterialWriter
from ..convert.meshes import (
    as_tuples,
    copy_texture_space,
    shade,
    takes_free_normals,
    write_faces,
    write_layers,
    write_materials,
    write_normals,
)
from ..datablocks import Scratch
from ..jobs.job import BUSY, Steps
from .carrying import Carrier

CREASE = Layer("crease_edge", "FLOAT", "EDGE")
FLAT = Layer("sharp_face", "BOOLEAN", "FACE")
NORMALS_AT_ONCE = 50_000


def shell_of(proxy: Object, vertices: int, keep_slots: bool) -> bpy.types.Mesh:
    """With bare vertices, and all that the object's mesh has besides geometry: its settings and
    properties, its vertex groups, its shape keys with their drivers, and its texture space."""
    points = bpy.data.meshes.new("Points")
    points.vertices.add(vertices)
    shell = points
    if proxy.type == "MESH":
        shell, bare = proxy.data.copy(), bmesh.new()
        bare.from_mesh(points)
        bare.to_mesh(shell)  # The only way to give shape keys another length.
        bare.free()
        bpy.data.meshes.remove(points)
        shell.use_fake_user = False
        if not keep_slots:
            shell.materials.clear()
    copy_texture_space(proxy.data, shell)
    return shell


def filling(
    scratch: Scratch,
    proxy_uid: int,
    carrier: Carrier,
    materials: MaterialWriter,
    live: set[str],
    origin: Floats,
) -> Steps[int]:
    """The new mesh's `session_uid`. `live` are the types of the modifiers that will be on it, and
    `origin` (3,) becomes its own."""
    carrier.unweld()
    yield BUSY
    proxy, mesh = scratch.object(proxy_uid), carrier.mesh
    # An object's own materials, and some modifiers' settings, go by the numbers of the slots.
    slots = proxy.material_slots if proxy.type == "MESH" else ()
    keep_slots = bool(live) or any(each.link == "OBJECT" for each in slots)
    data = shell_of(proxy, len(mesh.vertices), keep_slots)
    uid = scratch.add(data)
    if not data.use_auto_texspace:
        data.texspace_location = np.subtract(data.texspace_location, origin)
    write_faces(data, Mesh(mesh.vertices - origin, mesh.corners, mesh.face_sizes, mesh.face_sizes))
    write_materials(data, mesh, materials, [each.material for each in slots if keep_slots])
    shade(data, smooth=mesh.normals is not None)
    yield BUSY
    _write_look(scratch.mesh(uid), scratch.object(proxy_uid), carrier)
    yield from _writing_layers(scratch, uid, carrier, "SUBSURF" in live)
    yield BUSY
    deforms = live or scratch.mesh(uid).shape_keys
    if takes_free_normals(mesh) and not deforms:
        write_normals(scratch.mesh(uid), mesh)
    elif mesh.normals is not None and mesh.face_count:
        yield from _writing_turning_normals(scratch, uid, mesh.normals)
    return uid


def _writing_turning_normals(scratch: Scratch, uid: int, normals: Floats) -> Steps[None]:
    """Blender takes them only all at once, so all else is done in the turns before and after."""
    rows: list[tuple[float, ...]] = []
    for start in range(0, len(normals), NORMALS_AT_ONCE):
        rows += as_tuples(normals[start : start + NORMALS_AT_ONCE])
        yield BUSY
    scratch.mesh(uid).normals_split_custom_set(rows)
    yield BUSY


def _write_look(data: bpy.types.Mesh, proxy: Object, carrier: Carrier) -> None:
    """Game engines take UV maps and colors by their places in the list, so the old come first."""
    mesh = carrier.mesh
    for layer in (each for each in carrier.layers if carrier.is_of_look(each)):
        if layer.name in mesh.uvs:
            write_layer(data, layer, mesh.uvs[layer.name])
        else:
            colors = mesh.colors[layer.name]
            write_layer(
                data, layer, colors[carrier.spokesmen] if layer.domain == "POINT" else colors
            )
    write_layers(data, mesh)
    old = proxy.data if proxy.type == "MESH" else data
    if main := data.uv_layers.get(next(iter(mesh.uvs), "")):
        edited = old.uv_layers.active and data.uv_layers.get(old.uv_layers.active.name)
        data.uv_layers.active, main.active_render = edited or main, True
    if mesh.colors:
        colors, main_name = data.color_attributes, next(iter(mesh.colors))
        edited = old.color_attributes.active_color_name
        colors.default_color_name = main_name
        colors.active_color_name = edited if edited in mesh.colors else main_name


def _writing_layers(scratch: Scratch, uid: int, carrier: Carrier, smoothed: bool) -> Steps[None]:
    mesh, edges = carrier.mesh, None
    layers = [each for each in carrier.layers if not carrier.is_of_look(each)]
    if smoothed or any(each.domain == "EDGE" for each in layers):
        yield BUSY
        data = scratch.mesh(uid)
        corner_edges = attribute_values(data.attributes[".corner_edge"])[:, 0]
        edges = carrier.source_edges(corner_edges, len(data.edges))
    owner_uid = scratch.add(bpy.data.objects.new("Groups", scratch.mesh(uid)))
    for layer in layers:
        yield BUSY
        if layer.domain == "EDGE":
            assert edges is not None
            write_layer(scratch.mesh(uid), layer, carrier.edge_values(layer, edges))
        elif layer.kind == WEIGHT:
            yield from writing_weights(scratch, owner_uid, layer.name, carrier.values(layer)[:, 0])
        elif layer == FLAT:
            if mesh.normals is not None:
                write_layer(
                    scratch.mesh(uid), layer, carrier.values(layer) & carrier.own_faces[:, None]
                )
        else:
            write_layer(scratch.mesh(uid), layer, carrier.values(layer))
    bpy.data.objects.remove(scratch.object(owner_uid))
    if smoothed and edges is not None:
        # Borrowed parts are finished surfaces, which would melt. So would the cuts that they meet.
        old = carrier.edge_values(CREASE, edges) if CREASE in layers else 0
        is_new = edges < 0
        is_new[corner_edges[~carrier.own_faces[mesh.corner_faces]]] = True
        write_layer(scratch.mesh(uid), CREASE, np.where(is_new[:, None], 1.0, old))
