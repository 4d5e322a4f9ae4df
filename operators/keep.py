"""Keep, Discard, Restore Original and Delete Original."""

from bpy.props import BoolProperty, IntProperty
from bpy.types import Context, Operator, OperatorProperties

from ..algorithm import InputError
from ..scene.results.discarding import discard
from ..scene.results.keeping import delete_original, keep, restore
from ..scene.results.listing import pending, pictured, shown_rank
from ..scene.results.records import ShapeStyleResult
from ..scene.results.transaction import Changes
from .result_operator import ResultOperator, check_rank


class SHAPE_STYLE_OT_keep(ResultOperator, Operator):
    bl_idname = "shape_style.keep"
    bl_label = "Keep Alternative"

    rank: IntProperty(
        name="Rank", description="0 is the one that is shown", min=0, options={"SKIP_SAVE"}
    )
    all: BoolProperty(name="All", description="Of every model", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: Context, properties: OperatorProperties) -> str:
        which = "each model's shown alternative" if properties.all else "the shown alternative"
        return (
            f"Settle on {which}, and discard the others. "
            "Its LODs and collision hulls are remade. The original is put away, and can be restored"
        )

    def batches(self, context: Context) -> list[str]:
        active = context.view_layer.objects.active  # Among alternatives side by side.
        clicked = active and active.select_get() and pictured(context.scene).get(active)
        self._clicked = {clicked[0].batch: clicked[1]} if clicked else {}
        shown = [each.batch for each in pending(context.scene) if shown_rank(each)]
        if self.all and not shown:
            raise InputError("No alternative is shown")
        return shown if self.all else super().batches(context)

    def act(self, context: Context, changes: Changes, result: ShapeStyleResult) -> None:
        rank = self.rank or shown_rank(result) or self._clicked.get(result.batch)
        if not rank:
            raise InputError("Click the alternative that you want to keep first")
        check_rank(result, rank)
        keep(changes, result, rank)


class SHAPE_STYLE_OT_discard(ResultOperator, Operator):
    bl_idname = "shape_style.discard"
    bl_label = "Discard Alternatives"

    rank: IntProperty(name="Rank", description="0 is all of them", min=0, options={"SKIP_SAVE"})
    all: BoolProperty(name="All", description="Of every model", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: Context, properties: OperatorProperties) -> str:
        if properties.rank:
            return "Delete this alternative"
        whose = "every model's" if properties.all else "this model's"
        return f"Delete {whose} alternatives, and show the original again"

    def batches(self, context: Context) -> list[str]:
        every = [each.batch for each in pending(context.scene)]
        return every if self.all else super().batches(context)

    def act(self, context: Context, changes: Changes, result: ShapeStyleResult) -> None:
        if self.rank:
            check_rank(result, self.rank)
        discard(changes, result, self.rank)


class SHAPE_STYLE_OT_restore(ResultOperator, Operator):
    """Bring the original back. What was kept becomes an alternative again"""

    bl_idname = "shape_style.restore"
    bl_label = "Restore Original"
    ON_KEPT = True

    def act(self, context: Context, changes: Changes, result: ShapeStyleResult) -> None:
        if result.kept:  # Or it was built on a duplicate's, and is restored already.
            restore(changes, result)


class SHAPE_STYLE_OT_delete_original(ResultOperator, Operator):
    """Delete the original that Keep has put away, to make the file smaller"""

    bl_idname = "shape_style.delete_original"
    bl_label = "Delete Original"
    ON_KEPT = True

    def act(self, context: Context, changes: Changes, result: ShapeStyleResult) -> None:
        delete_original(changes, result)
