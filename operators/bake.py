"""Bake to One Material."""

from bpy.props import IntProperty
from bpy.types import Context, Operator

from ..algorithm.assembly.game.baked import LEAST_SIZE, MOST_SIZE
from ..scene.game.properties import AUTOMATIC
from ..scene.jobs.bake import BakeJob
from ..scene.models.selection import selected_models
from .job_operator import JobOperator


class SHAPE_STYLE_OT_bake(JobOperator, Operator):
    """Give the selected models one material and one atlas between them, for a game engine.
    What Max Triangles took away goes into the normal map"""

    bl_idname = "shape_style.bake"
    bl_label = BakeJob.title
    bl_options = {"UNDO"}

    size: IntProperty(
        name="Atlas Size",
        description="In pixels, in place of the panel's",
        default=LEAST_SIZE,
        min=LEAST_SIZE,
        max=MOST_SIZE,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if selected_models(context) else "Select the models to bake"

    def new_job(self, context: Context) -> BakeJob:
        chosen = context.scene.shape_style_atlas_size
        usual = 0 if chosen == AUTOMATIC else int(chosen)
        return BakeJob(context, self.size if self.properties.is_property_set("size") else usual)
