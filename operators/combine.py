"""Make loose objects count as one model."""

import bpy
from bpy.types import Context, Operator


class SHAPE_STYLE_OT_combine(Operator):
    """Treat the selected objects as the parts of one model, by also putting them in a new
    collection. They are not joined"""

    bl_idname = "shape_style.combine"
    bl_label = "Combine as One Model"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select the parts of one piece of furniture")
        return len(context.view_layer.objects.selected) > 1

    def execute(self, context: Context) -> set[str]:
        parts = context.view_layer.objects.selected[:]
        name = max(parts, key=lambda each: each.dimensions.length).name
        collection = bpy.data.collections.new(name)
        context.scene.collection.children.link(collection)
        collection.shape_style_grouping = "ONE"
        for each in parts:
            collection.objects.link(each)
        self.report({"INFO"}, f"{len(parts)} objects are now the model {name}")
        return {"FINISHED"}
