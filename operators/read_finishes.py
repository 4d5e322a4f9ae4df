"""Read Finishes."""

from bpy.types import Context, Operator

from ..scene.jobs.finishes import FinishesJob
from ..scene.models.selection import exemplar_of
from .job_operator import JobOperator


class SHAPE_STYLE_OT_read_finishes(JobOperator, Operator):
    """Show the exemplar's frame, surface, soft and metal finishes. Nothing is changed"""

    bl_idname = "shape_style.read_finishes"
    bl_label = FinishesJob.title

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if exemplar_of(context) else "Click the exemplar"

    def new_job(self, context: Context) -> FinishesJob:
        return FinishesJob(context)
