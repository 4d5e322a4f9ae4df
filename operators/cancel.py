"""The button that does what Esc does."""

from bpy.types import Context, Operator

from ..scene.jobs.job import Job


class SHAPE_STYLE_OT_cancel(Operator):
    """Stop, and leave the scene as it is (Esc)"""

    bl_idname = "shape_style.cancel"
    bl_label = "Cancel"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, _context: Context) -> bool:
        return Job.running is not None

    def execute(self, _context: Context) -> set[str]:
        if Job.running:
            Job.running.cancel()
        return {"FINISHED"}
