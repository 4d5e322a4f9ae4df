"""Make a pick the target."""

from bpy.props import IntProperty
from bpy.types import Context, Operator, OperatorProperties

from ..scene.jobs.fetch import FetchJob
from ..scene.presets import kind_label
from .job_operator import JobOperator


class SHAPE_STYLE_OT_use_pick(JobOperator, Operator):
    bl_idname = "shape_style.use_pick"
    bl_label = FetchJob.title
    bl_options = {"UNDO", "INTERNAL"}

    rank: IntProperty(name="Rank", description="1 is the best", default=1, min=1)

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        picks = context.window_manager.shape_style_picks[properties.rank - 1 : properties.rank]
        about = (f"\nClass: {kind_label(each.kind)}\n{each.path}".rstrip() for each in picks)
        return "Make this model the target, importing it if need be." + "".join(about)

    def new_job(self, context: Context) -> FetchJob:
        return FetchJob(context, self.rank)
