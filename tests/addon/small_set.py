"""An ornate chair and four plain pieces in a row: a scene that is quick to restyle."""

from importlib import import_module

import bpy
from mathutils import Euler

GAP = 0.45


def add_small_set(package):
    """Adds them selected, with the chair first and active."""
    new_object = import_module(f"{package}.scene.convert.meshes").new_object
    materials = import_module(f"{package}.scene.convert.materials").MaterialWriter()
    collection = bpy.data.collections.new("Small Set")
    bpy.context.scene.collection.children.link(collection)
    left = 4 * GAP
    for name, mesh in import_module(f"{package}.algorithm.demo").furniture_set().items():
        piece = new_object(name, mesh, materials)
        piece.location.x = left - mesh.bounds[0, 0]
        left = piece.location.x + mesh.bounds[1, 0] + GAP
        collection.objects.link(piece)
    bpy.context.view_layer.update()
    pieces = collection.objects[:]
    for each in bpy.context.view_layer.objects:
        each.select_set(each in pieces)
    bpy.context.view_layer.objects.active = pieces[0]
    return pieces


def look_at(pieces, view):
    """From the front, with room on the right for the sidebar."""
    left, right = (pieces[end].location.x + pieces[end].bound_box[end][0] for end in (0, -1))
    view.view_perspective = "PERSP"
    view.view_rotation = Euler((1.3, 0.0, -0.1)).to_quaternion()
    view.view_location = (left + 0.64 * (right - left), 0.0, 0.4)
    view.view_distance = 1.1 * (right - left)
