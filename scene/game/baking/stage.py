"""The objects of an order in an empty scene, and Cycles' passes over them."""

from collections.abc import Sequence
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ....algorithm import Mesh
from ....algorithm.assembly.game.linking import size_of
from ....algorithm.geometry.arrays import Floats
from ...convert.materials import MaterialWriter
from ...convert.meshes import new_object
from .messages import Order, Piece
from .shaders import REACH, Shaders

ATLAS = "Shape Style Atlas"
SHADING = 0.08
"""How far occlusion looks, as a share of an object's size."""


class Stage:
    def __init__(self, order: Order) -> None:
        self._size, self._writer = order.size, MaterialWriter()
        meshes = (*(each.mesh for each in order.pieces), *order.details.values())
        self.shaders = Shaders(self._writer.write(it) for each in meshes for it in each.materials)
        self._image = bpy.data.images.new(
            ATLAS, order.size, order.size, alpha=True, float_buffer=True, is_data=True
        )
        self.shaders.aim_at(self._image)
        scene = bpy.context.scene
        scene.render.engine = "CYCLES"
        scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
        scene.cycles.use_light_tree = False

    def add(self, piece: Piece, uvs: Floats | None = None) -> Object:
        """Its materials go on reading its own maps, and `uvs` (C, 2) say where it is baked to."""
        mesh = piece.mesh
        if uvs is not None:
            mesh = replace(mesh, uvs={**(mesh.uvs or {"UVMap": mesh.main_uvs}), ATLAS: uvs})
        model = new_object("Piece", mesh, self._writer)
        data = model.data
        for slot, material in enumerate(data.materials[:] or [None]):
            if not data.materials:
                data.materials.append(None)
            data.materials[slot] = self.shaders.copies[material]
        data.uv_layers.active = data.uv_layers.get(ATLAS)
        if piece.space is not None:
            data.use_auto_texspace = False
            data.texspace_location, data.texspace_size = piece.space
        model.matrix_world, model.color = Matrix(piece.matrix.tolist()), piece.color
        model[REACH] = SHADING * size_of(in_world(piece))
        bpy.context.scene.collection.objects.link(model)
        return model

    def baked(self, kind: str, objects: Sequence[Object], **options: object) -> Floats:
        """(size, size, 4) with no alpha where no face is. The last object is the active one."""
        self._image.pixels.foreach_set(pixels := np.zeros(4 * self._size**2, dtype=np.float32))
        for each in bpy.context.scene.objects:
            each.hide_render = each not in objects
            each.select_set(each in objects)
        bpy.context.view_layer.objects.active = objects[-1]
        bpy.context.scene.cycles.samples = 1
        bpy.ops.object.bake(type=kind, margin=0, use_clear=False, **options)
        self._image.pixels.foreach_get(pixels)
        return pixels.reshape(self._size, self._size, 4)


def in_world(piece: Piece) -> Mesh:
    """Bare, and with its corners in their order even if it is mirrored."""
    mesh, matrix = piece.mesh.bare(), piece.matrix
    return replace(mesh, vertices=mesh.vertices @ matrix[:3, :3].T + matrix[:3, 3])
