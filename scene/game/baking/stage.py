"""The objects of an order in an empty scene, and Cycles' passes over them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ....algorithm import Mesh
from ....algorithm.assembly.game.linking import size_of
from ....algorithm.geometry.arrays import Floats
from ....algorithm.geometry.mesh import join
from ...convert.materials import MaterialWriter
from ...convert.meshes import new_object
from ...convert.transforms import translation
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

    def add_all(self, pieces: Sequence[Piece]) -> list[Object]:
        """Cycles goes over the whole atlas for each object. So those that look the same anywhere
        become one, and stand too far apart to shade each other."""
        objects, free = [], defaultdict(list)
        for each in pieces:
            worn = map(self._writer.write, each.mesh.materials)
            if any(map(self.shaders.knows_its_place, worn)):
                objects.append(self.add(each))
            else:
                free[next(iter(each.mesh.colors), "")].append(each.mesh.transformed(each.matrix))
        for meshes in free.values():
            row = [
                each.transformed(it) for each, it in zip(meshes, spread_out(meshes), strict=True)
            ]
            objects.append(self.add(Piece(join(row), np.eye(4))))
        return objects

    def add(self, piece: Piece) -> Object:
        model = new_object("Piece", piece.mesh, self._writer)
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


def aimed(piece: Piece, uvs: Floats) -> Piece:
    """Its materials go on reading its own maps, and `uvs` (C, 2) say where it is baked to."""
    mesh, reach = piece.mesh, np.full(uvs.shape, SHADING * size_of(in_world(piece)))
    maps = {**(mesh.uvs or {"UVMap": mesh.main_uvs}), ATLAS: uvs, REACH: reach}
    return replace(piece, mesh=replace(mesh, uvs=maps))


def spread_out(meshes: Sequence[Mesh]) -> Iterator[Floats]:
    """(4, 4) shifts that leave half of its size free round each, in rows of eight."""
    cell = 2 * max(map(size_of, meshes))
    for place, each in enumerate(meshes):
        yield translation(cell * np.array([*divmod(place, 8), 0]) - each.bounds.mean(axis=0))


def in_world(piece: Piece) -> Mesh:
    """Bare, and with its corners in their order even if it is mirrored."""
    mesh, matrix = piece.mesh.bare(), piece.matrix
    return replace(mesh, vertices=mesh.vertices @ matrix[:3, :3].T + matrix[:3, 3])
