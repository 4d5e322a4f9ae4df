"""Further exemplars, which form one style with the first."""

from bpy.props import EnumProperty, IntProperty
from bpy.types import Context, Operator

from ...algorithm.pipeline.exemplars import MOST_EXEMPLARS
from ...scene.models import selection
from ...scene.models.mixed import ROLE_ITEMS
from .polling import Explained


class SHAPE_STYLE_OT_add_exemplar(Explained, Operator):
    """Mix the active model into the style. It may be a loose part, such as one leg or handle"""

    bl_idname = "shape_style.add_exemplar"
    bl_label = "Add Exemplar"
    bl_options = {"UNDO"}

    role: EnumProperty(name="For", items=ROLE_ITEMS, options={"SKIP_SAVE"})

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        if len(context.scene.shape_style.mixed) + 1 >= MOST_EXEMPLARS:
            return f"A style is made of at most {MOST_EXEMPLARS} exemplars"
        is_model = selection.is_model(context.view_layer.objects.active, context.scene)
        return None if is_model else "Click the model to mix in"

    def execute(self, context: Context) -> set[str]:
        root, *_ = selection.grouping_of(context).roots([context.view_layer.objects.active])
        entry = context.scene.shape_style.mixed.add()
        entry.model, entry.role = root, self.role
        _changed(context)
        return {"FINISHED"}


class SHAPE_STYLE_OT_remove_exemplar(Operator):
    """Take this exemplar out of the style. Results that have its parts keep them"""

    bl_idname = "shape_style.remove_exemplar"
    bl_label = "Remove Exemplar"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(description="Its place among the further exemplars", min=0)

    def execute(self, context: Context) -> set[str]:
        mixed = context.scene.shape_style.mixed
        if self.index >= len(mixed):
            self.report({"ERROR"}, "There is no such exemplar")
            return {"CANCELLED"}
        mixed.remove(self.index)
        _changed(context)
        return {"FINISHED"}


def _changed(context: Context) -> None:
    selection.forget()
    context.scene.update_tag()


CLASSES = SHAPE_STYLE_OT_add_exemplar, SHAPE_STYLE_OT_remove_exemplar
