"""One UV square for many meshes, by Blender's Smart UV Project and Pack Islands."""

from collections.abc import Sequence
from dataclasses import replace

import bpy
import numpy as np

from ....algorithm import Material, Mesh
from ....algorithm.assembly.game.baked import untangled
from ....algorithm.assembly.game.linking import alike, islands, welded
from ....algorithm.assembly.game.overlap import overlapping
from ....algorithm.geometry.arrays import Floats
from ....algorithm.geometry.mesh import join
from ...convert.meshes import read_data, write_faces

ANGLE = np.radians(60)
GUTTER = 3
"""Pixels round each island, unless there are too many islands for that."""
MOST_TRIES = 3


def unwrapped(meshes: Sequence[Mesh], size: int) -> list[Floats]:
    """(C, 2) for each, at one scale and without overlap."""
    whole = join([_closed(each) for each in meshes])
    every = np.ones(whole.face_count, dtype=bool)
    apart = ~every
    for _ in range(MOST_TRIES):
        uvs = _projected(untangled(whole, apart), size)
        # An island that winds, as a screw does, lies on itself.
        if not (clashing := overlapping(whole, uvs, every) & ~apart).any():
            break
        apart |= clashing
    return np.split(uvs, np.cumsum([len(each.corners) for each in meshes])[:-1])


def _closed(mesh: Mesh) -> Mesh:
    """Files part the vertices at each crease, which would make an island of each face."""
    corners = welded(mesh)[mesh.corners]
    return Mesh(mesh.vertices, corners, mesh.face_sizes, 0 * mesh.face_sizes, (Material(),))


def _projected(mesh: Mesh, size: int) -> Floats:
    data = bpy.data.meshes.new("Unwrapping")
    data.vertices.add(len(mesh.vertices))
    low, high = mesh.bounds  # Smart UV Project ignores faces that are small in absolute terms.
    write_faces(data, replace(mesh, vertices=(mesh.vertices - low) * 1000 / (high - low).max()))
    model = bpy.data.objects.new("Unwrapping", data)
    bpy.context.scene.collection.objects.link(model)
    bpy.context.view_layer.objects.active = model
    _edit("smart_project", angle_limit=ANGLE, correct_aspect=False, island_margin=0)
    spots = alike(np.column_stack([mesh.corners, read_data(data).main_uvs]), 1e-6)
    margin = min(GUTTER / size, 0.15 / np.sqrt(islands(mesh, spots).max() + 1))
    _edit("average_islands_scale")
    options = {"shape_method": "AABB", "margin_method": "FRACTION", "margin": margin}
    _edit("pack_islands", rotate_method="AXIS_ALIGNED", **options)
    uvs = read_data(data).main_uvs
    bpy.data.batch_remove([model, data])
    return uvs


def _edit(operator: str, **options: object) -> None:
    bpy.context.scene.tool_settings.use_uv_select_sync = True
    bpy.ops.object.mode_set(mode="EDIT")
    try:
        bpy.ops.mesh.select_all(action="SELECT")
        getattr(bpy.ops.uv, operator)(**options)
    finally:
        bpy.ops.object.mode_set(mode="OBJECT")
