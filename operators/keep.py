"""Keep, Discard and Restore Original."""

from bpy.props import BoolProperty, IntProperty
from bpy.types import Context, Operator, OperatorProperties

from ..algorithm import InputError
from ..scene.results import showing as results
from ..scene.results.discarding import discard
from ..scene.results.keeping import check_keepable, keep, restore
from ..scene.results.records import ShapeStyleResult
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
            f"Give {which} the original's name and place, and discard the others. "
            "The original is put away, and can be restored"
        )

    def batches(self, context: Context) -> list[str]:
        active = context.view_layer.objects.active  # Among alternatives side by side.
        clicked = active and active.select_get() and results.result_holding(context.scene, active)
        self._clicked = {clicked[0].batch: clicked[1]} if clicked else {}
        shown = [each.batch for each in results.pending(context.scene) if results.shown_rank(each)]
        if self.all and not shown:
            raise InputError("No alternative is shown")
        return shown if self.all else super().batches(context)

    def act(self, context: Context, result: ShapeStyleResult) -> None:
        rank = self.rank or results.shown_rank(result) or self._clicked.get(result.batch)
        if not rank:
            raise InputError("Click the alternative that you want to keep first")
        check_rank(context.scene, result, rank)
        check_keepable(result, rank)
        keep(context.scene, context.view_layer, result, rank)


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
        every = [each.batch for each in results.pending(context.scene)]
        return every if self.all else super().batches(context)

    def act(self, context: Context, result: ShapeStyleResult) -> None:
        if self.rank:
            check_rank(context.scene, result, self.rank)
        discard(context.scene, context.view_layer, result, self.rank)


class SHAPE_STYLE_OT_restore(ResultOperator, Operator):
    """Give the original its place back. What was kept becomes an alternative again"""

    bl_idname = "shape_style.restore"
    bl_label = "Restore Original"
    ON_KEPT = True

    def act(self, context: Context, result: ShapeStyleResult) -> None:
        check_rank(context.scene, result, 0)
        restore(context.scene, context.view_layer, result)
