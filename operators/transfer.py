"""Transfer Style."""

from bpy.types import Context, Operator

from ..scene.jobs.transfer import TransferJob
from ..scene.models.selection import what_is_missing
from .job_operator import JobOperator


class SHAPE_STYLE_OT_transfer(JobOperator, Operator):
    """Give the targets the exemplar's style. Their originals are kept, and can be shown again"""

    bl_idname = "shape_style.transfer"
    bl_label = TransferJob.title
    bl_options = {"UNDO"}

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return what_is_missing(context)

    def new_job(self, context: Context) -> TransferJob:
        return TransferJob(context)
