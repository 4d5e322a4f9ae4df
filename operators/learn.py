"""Learn Preset."""

from bpy.props import StringProperty
from bpy.types import Context, Operator

from ..scene.datablocks import collection_named
from ..scene.jobs.learn import LearnJob
from ..scene.presets import LONGEST_NAME
from .job_operator import JobOperator


class SHAPE_STYLE_OT_learn(JobOperator, Operator):
    bl_idname = "shape_style.learn"
    bl_label = LearnJob.title
    bl_description = (
        "Learn which parts can stand in for each other from your own matching sets, "
        "one per collection, and save that as a preset"
    )
    bl_options = {"UNDO"}

    name: StringProperty(
        name="Name",
        description="The preset's name, in place of the panel's",
        maxlen=LONGEST_NAME,
        options={"SKIP_SAVE"},
    )
    collection: StringProperty(
        name="Sets In",
        description="The collection that holds one collection per set, in place of the panel's",
        options={"SKIP_SAVE"},
    )

    def new_job(self, context: Context) -> LearnJob:
        settings = context.scene.shape_style
        parent = collection_named(self.collection) if self.collection else settings.learn_collection
        return LearnJob(context, self.name or settings.learn_name, parent)
