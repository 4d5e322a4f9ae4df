"""Furniture to try the add-on on."""

import bpy
from bpy.types import Context, Object, Operator
from mathutils import Vector

from ..scene.materials import MaterialWriter
from ..scene.meshes import MODEL_TYPES, new_object

GAP = 0.35


class SHAPE_STYLE_OT_demo_scene(Operator):
    """Add an ornate exemplar and plain furniture, selected and ready for Transfer Style"""

    bl_idname = "shape_style.demo_scene"
    bl_label = "Demo Scene"
    bl_options = {"UNDO"}

    def execute(self, context: Context) -> set[str]:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        furniture = _add_furniture(context)
        for each in context.view_layer.objects:
            each.select_set(each in furniture)
        context.view_layer.objects.active = furniture[0]
        context.scene.shape_style.exemplar = context.scene.shape_style.target = None
        if context.area and context.area.type == "VIEW_3D":
            region = next(each for each in context.area.regions if each.type == "WINDOW")
            with context.temp_override(region=region):
                bpy.ops.view3d.view_selected()
        self.report({"INFO"}, "Now click Transfer Style")
        return {"FINISHED"}


def _add_furniture(context: Context) -> list[Object]:
    """A row, exemplar first, to the right of what the scene already holds."""
    from ..algorithm.demo import furniture_set  # Kept out of Blender's start-up.

    left = _right_edge(context) + 4 * GAP
    collection = bpy.data.collections.new("Shape Style Demo")
    context.scene.collection.children.link(collection)
    materials = MaterialWriter()
    furniture = []
    for name, mesh in furniture_set().items():
        piece = new_object(name.replace("_", " ").title(), mesh, materials)
        piece.location.x = left - mesh.bounds[0, 0]
        left = piece.location.x + mesh.bounds[1, 0] + GAP
        collection.objects.link(piece)
        furniture.append(piece)
    context.view_layer.update()
    return furniture


def _right_edge(context: Context) -> float:
    models = [each for each in context.view_layer.objects if each.type in MODEL_TYPES]
    corners = (each.matrix_world @ Vector(corner) for each in models for corner in each.bound_box)
    return max((corner.x for corner in corners), default=0.0)
