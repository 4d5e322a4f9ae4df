"""Learning a preset from collections."""

from bpy.types import Context, Panel

from ..scene.jobs.learn import LearnJob
from ..scene.models.selection import remembered, sets_of
from ..scene.wording import counted
from .sidebar import SidebarPanel, form, job_button, notices


class SHAPE_STYLE_PT_learn(SidebarPanel, Panel):
    bl_label = "Learn from Your Sets"
    bl_order = 21
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.scene.shape_style
        fields = form(layout)
        unset = "Selected" if context.selected_objects else "Scene"
        fields.prop(settings, "learn_collection", placeholder=unset)
        fields.prop(settings, "learn_name")
        job_button(layout, context, LearnJob, "shape_style.learn", "PRESET_NEW", _plan(context))
        layout.operator("shape_style.open_presets", icon="FILE_FOLDER")
        notices(layout, context, LearnJob)


@remembered
def _plan(context: Context) -> str:
    sets = sets_of(context, context.scene.shape_style.learn_collection)
    if len(sets) < 2:
        return "Put each set of matching models in its own collection, and select at least two sets"
    return f"{counted(sum(map(len, sets.values())), 'model')} in {len(sets)} sets"
