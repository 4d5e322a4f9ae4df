"""Baking for a game engine."""

from bpy.types import Context, Panel

from ..scene.jobs.bake import BakeJob
from ..scene.models.selection import selected_models
from .sidebar import SidebarPanel, form, job_button, notices


class SHAPE_STYLE_PT_bake(SidebarPanel, Panel):
    bl_label = "Game Engine"
    bl_order = 19
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout, models = self.layout, selected_models(context)
        form(layout).prop(context.scene, "shape_style_atlas_size")
        subject = models[0].name if len(models) == 1 else f"{len(models)} models"
        hint = (
            f"One material and one atlas for {subject}" if models else "Select the models to bake"
        )
        job_button(layout, context, BakeJob, "shape_style.bake", "TEXTURE", hint)
        notices(layout, context, BakeJob)
