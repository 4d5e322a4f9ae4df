"""Furniture to try the add-on on."""

import bpy
from bpy.types import Context, Object, Operator, RegionView3D
from mathutils import Euler

from ..scene.convert.materials import MaterialWriter
from ..scene.convert.meshes import MODEL_TYPES, new_object
from ..scene.convert.transforms import world_box

GAP = 0.45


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
            _look_at(furniture, context.space_data.region_3d)
        self.report({"INFO"}, "Now click Transfer Style")
        return {"FINISHED"}


def _add_furniture(context: Context) -> list[Object]:
    """A row, exemplar first, to the right of what the scene already holds."""
    from ..algorithm.demo import furniture_set  # Kept out of Blender's start-up.

    models = [each for each in context.view_layer.objects if each.type in MODEL_TYPES]
    left = max(_corner_xs(models), default=0.0) + 4 * GAP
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


def _look_at(furniture: list[Object], view: RegionView3D) -> None:
    """From the front, with room on the right for the sidebar."""
    left, *_, right = sorted(_corner_xs(furniture))
    view.view_perspective = "PERSP"
    view.view_rotation = Euler((1.3, 0.0, -0.1)).to_quaternion()
    view.view_location = (left + 0.64 * (right - left), 0.0, 0.4)
    view.view_distance = 1.1 * (right - left)


def _corner_xs(models: list[Object]) -> list[float]:
    return [x for each in models for x in world_box(each)[:, 0]]
