"""A file's objects to a `Layout` and back."""

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ..algorithm import InputError
from ..algorithm.geometry.mesh import join
from ..cli.files.layout import Layout, Node
from ..scene.convert.evaluation import read_members
from ..scene.convert.materials import MaterialReader, MaterialWriter
from ..scene.convert.meshes import new_mesh
from ..scene.convert.shapes import has_shape, modelled
from ..scene.convert.transforms import is_flat, world_matrix


def layout_of(objects: list[Object], materials: MaterialReader) -> Layout:
    """All that they render, and their LODs and collision hulls, which are often hidden."""
    shown, extras = modelled([each for each in objects if not each.hide_render])
    hidden = [each for each in modelled(objects)[1] if each.hide_render]
    shaped = list(filter(has_shape, (*shown, *extras, *hidden)))
    read = zip(shaped, read_members(shaped, np.eye(4), materials), strict=True)
    meshes = {each: mesh for each, mesh in read if mesh}
    if meshes.keys().isdisjoint(shown):
        raise InputError("it has no faces")
    places = {
        each: at for at, each in enumerate(dict.fromkeys(it for e in meshes for it in _line(e)))
    }
    nodes = tuple(Node(each.name, places.get(each.parent), world_matrix(each)) for each in places)
    owners = np.repeat([places[each] for each in meshes], [it.face_count for it in meshes.values()])
    return Layout(join(list(meshes.values())), owners, nodes)


def build(layout: Layout) -> None:
    """Into the scene, with each object's name, parent and pivot."""
    materials = MaterialWriter()
    made: list[Object] = []
    for place, node in enumerate(layout.nodes):
        parent = None if node.parent is None else made[node.parent]
        above = world_matrix(parent) if parent else np.eye(4)
        # An object's own transform cannot shear, so its mesh makes up for the difference.
        basis = (
            Matrix()
            if is_flat(node.matrix)
            else Matrix(np.linalg.solve(above, node.matrix).tolist())
        )
        basis = Matrix.LocRotScale(*basis.decompose())
        own = layout.mesh.select(layout.owners == place)
        own = own.transformed(np.linalg.inv(above @ np.array(basis)))
        made.append(
            bpy.data.objects.new(
                node.name, new_mesh(node.name, own, materials) if own.face_count else None
            )
        )
        made[-1].parent, made[-1].matrix_basis = parent, basis
        bpy.context.scene.collection.objects.link(made[-1])


def _line(member: Object) -> list[Object]:
    """Its parents, the highest first, and then itself."""
    return [*(_line(member.parent) if member.parent else ()), member]
