"""Pick Target."""

from bpy.props import StringProperty
from bpy.types import Context, Operator

from ..scene.datablocks import collection_named
from ..scene.jobs.pick import PickJob
from ..scene.models import sources
from ..scene.models.selection import NO_EXEMPLAR, exemplar_of
from .job_operator import JobOperator


class SHAPE_STYLE_OT_pick_target(JobOperator, Operator):
    """Rank models by how well they will take the exemplar's style. The scene is not changed"""

    bl_idname = "shape_style.pick_target"
    bl_label = PickJob.title

    collection: StringProperty(
        name="Collection", description="Rank this collection's models", options={"SKIP_SAVE"}
    )
    directory: StringProperty(
        name="Folder", description="Rank this folder's model files", options={"SKIP_SAVE"}
    )
    asset_library: StringProperty(
        name="Asset Library", description="Rank this library's assets", options={"SKIP_SAVE"}
    )

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if exemplar_of(context) else NO_EXEMPLAR

    def new_job(self, context: Context) -> PickJob:
        return PickJob(context, self._source(context))

    def _source(self, context: Context) -> sources.Source:
        if self.collection:
            return sources.from_collection(context, collection_named(self.collection))
        if self.directory:
            return sources.from_folder(self.directory)
        if self.asset_library:
            return sources.from_asset_library(context, self.asset_library)
        return sources.from_panel(context)
