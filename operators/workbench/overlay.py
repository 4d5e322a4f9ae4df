"""Turning the overlay on and off."""

from bpy.types import Context, Operator

from ...scene.workbench.bench import bench
from ...scene.workbench.overlay_jobs import CompatibilityJob, SegmentJob, close_overlay
from ...scene.workbench.roles import models_of
from ..job_operator import JobOperator
from .polling import Explained, PairOperator


class SHAPE_STYLE_OT_segment(JobOperator, Operator):
    """Color the parts of the selected models by their roles. The models are not changed"""

    bl_idname = "shape_style.segment"
    bl_label = SegmentJob.title
    bl_options = {"UNDO"}

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if models_of(context) else "Select a model"

    def new_job(self, context: Context) -> SegmentJob:
        return SegmentJob(models_of(context))


class SHAPE_STYLE_OT_show_compatibility(PairOperator, Operator):
    """Point at a part of either model, and see which parts of the other could do its job"""

    bl_idname = "shape_style.show_compatibility"
    bl_label = CompatibilityJob.title
    bl_options = {"UNDO"}

    def new_job(self, context: Context) -> CompatibilityJob:
        return CompatibilityJob(self.roles(context))


class SHAPE_STYLE_OT_close_overlay(Explained, Operator):
    """Show the models with their own materials again (Esc)"""

    bl_idname = "shape_style.close_overlay"
    bl_label = "Close Overlay"
    bl_options = {"UNDO"}

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        if context.mode != "OBJECT":
            return "Return to Object Mode"
        return None if bench.shown or bench.previewed else "No overlay is shown"

    def execute(self, context: Context) -> set[str]:
        close_overlay(context)
        return {"FINISHED"}


CLASSES = SHAPE_STYLE_OT_segment, SHAPE_STYLE_OT_show_compatibility, SHAPE_STYLE_OT_close_overlay
