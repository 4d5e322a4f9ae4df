"""Correcting, locking and banning parts."""

from collections.abc import Callable
from dataclasses import replace

from bpy.props import EnumProperty, IntProperty
from bpy.types import Context, Operator

from ...algorithm import InputError, Marks
from ...scene.workbench import marking
from ...scene.workbench.bench import bench
from ...scene.workbench.faces import has_selection
from ...scene.workbench.overlay_jobs import CorrectJob
from ...scene.workbench.roles import models_in_hand, models_of
from ...scene.workbench.storage import marks_of, store_marks
from ..job_operator import JobOperator
from .polling import Explained, overlay_obstacle

SELECT_FACES = "In Edit Mode, select the faces that belong together"


class SHAPE_STYLE_OT_make_part(JobOperator, Operator):
    """Make the selected faces one part, which no edit will split. Their mirror images follow"""

    bl_idname = "shape_style.make_part"
    bl_label = "Make Part from Faces"
    bl_options = {"UNDO"}

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if context.mode == "EDIT_MESH" else SELECT_FACES

    def new_job(self, context: Context) -> CorrectJob:
        for handle in models_of(context):
            if has_selection(context, handle):
                return CorrectJob(handle)
        raise InputError(f"{SELECT_FACES}: some but not all, and on an original, not a result")


class SHAPE_STYLE_OT_merge_parts(JobOperator, Operator):
    """Make the picked parts one, which no edit will split. Their mirror images follow"""

    bl_idname = "shape_style.merge_parts"
    bl_label = "Merge Parts"
    bl_options = {"UNDO"}

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        if bench.compatibility or len(bench.picked) < 2:
            return "After Segment, click one part and Shift-click another"
        return overlay_obstacle(context)

    def new_job(self, context: Context) -> CorrectJob:
        shown = bench.shown[bench.picked[0].model]
        return CorrectJob(shown.handle, tuple(shown.view.parts[e.element] for e in bench.picked))


class MarkOperator(Explained):
    bl_options = {"UNDO"}
    kind: marking.Kind
    report: Callable[[set[str], str], None]

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        whose = "exemplar" if cls.kind == "bans" else "target"
        picked = marking.markable(cls.kind)
        return overlay_obstacle(context) or (None if picked else f"Click a part of the {whose}")

    def execute(self, _context: Context) -> set[str]:
        try:
            marking.toggle(self.kind)
        except InputError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class SHAPE_STYLE_OT_lock_part(MarkOperator, Operator):
    """Keep the picked part and its twins just as they are when this model is restyled, or unlock"""

    bl_idname = "shape_style.lock_part"
    bl_label = "Lock Part"
    kind = "locks"


class SHAPE_STYLE_OT_lock_shape(MarkOperator, Operator):
    """Keep the shape of the picked part and its twins, but let their finish change, or unlock"""

    bl_idname = "shape_style.lock_shape"
    bl_label = "Lock Shape"
    kind = "shape_locks"


class SHAPE_STYLE_OT_lock_finish(MarkOperator, Operator):
    """Keep the finish of the picked part and its twins, but let their shape change, or unlock"""

    bl_idname = "shape_style.lock_finish"
    bl_label = "Lock Finish"
    kind = "finish_locks"


class SHAPE_STYLE_OT_ban_part(MarkOperator, Operator):
    """Never borrow the picked part or its twins when this model is the exemplar, or lift the ban"""

    bl_idname = "shape_style.ban_part"
    bl_label = "Ban Part"
    kind = "bans"


class SHAPE_STYLE_OT_clear_marks(Explained, Operator):
    """Remove roles, corrections, locks or bans from the model"""

    bl_idname = "shape_style.clear_marks"
    bl_label = "Clear Marks"
    bl_options = {"UNDO"}

    kind: EnumProperty(
        name="Marks",
        items=[
            (each.upper(), each.replace("_", " ").title(), "")
            for each in (
                "all",
                "corrections",
                "locks",
                "bans",
                "roles",
                "shape_locks",
                "finish_locks",
            )
        ],
        options={"SKIP_SAVE"},
    )
    model: IntProperty(description="A `session_uid`; 0 for the selection", options={"SKIP_SAVE"})

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        if context.mode != "OBJECT":
            return "Return to Object Mode"
        return None if models_in_hand(context) else "Select a model"

    def execute(self, context: Context) -> set[str]:
        named = [each for each in models_in_hand(context) if each.uids[0] == self.model]
        try:
            for root in (each.root for each in (named if self.model else models_of(context))):
                some = self.kind != "ALL" and replace(marks_of(root), **{self.kind.lower(): ()})
                store_marks(root, some or Marks())
        except InputError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


CLASSES = (
    SHAPE_STYLE_OT_make_part,
    SHAPE_STYLE_OT_merge_parts,
    SHAPE_STYLE_OT_lock_part,
    SHAPE_STYLE_OT_lock_shape,
    SHAPE_STYLE_OT_lock_finish,
    SHAPE_STYLE_OT_ban_part,
    SHAPE_STYLE_OT_clear_marks,
)
