"""Show an alternative, or the original again, or all of them side by side."""

from bpy.props import IntProperty
from bpy.types import Context, Operator, OperatorProperties

from ..algorithm import InputError
from ..scene.results.listing import is_side_by_side, pending, ranks_left, shown_rank
from ..scene.results.records import ShapeStyleResult
from ..scene.results.showing import show
from ..scene.results.side_by_side import lay_out
from ..scene.results.transaction import Changes
from .result_operator import ResultOperator, check_rank


class SHAPE_STYLE_OT_show_alternative(ResultOperator, Operator):
    bl_idname = "shape_style.show_alternative"
    bl_label = "Show Alternative"
    bl_options = {"UNDO", "INTERNAL"}

    rank: IntProperty(name="Rank", description="1 is the best, 0 the original", default=1, min=0)

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        if properties.rank == 0:
            listed = context.scene.shape_style.results[:][properties.result :][:1]
            size = "".join(f" ({each.triangles:,} triangles)" for each in listed if each.triangles)
            return f"Show the original again{size}"
        return (
            "Show this alternative in the original's place. "
            "The percentage is how much closer its style is to the exemplar's"
        )

    def unnamed_result(self, _context: Context) -> int:
        return -1

    def act(self, context: Context, changes: Changes, result: ShapeStyleResult) -> None:
        check_rank(result, self.rank)
        show(changes, result, self.rank)


class SHAPE_STYLE_OT_side_by_side(ResultOperator, Operator):
    """Lay the alternatives out in a row above the original, best first, or put them back"""

    bl_idname = "shape_style.side_by_side"
    bl_label = "Side by Side"

    def act(self, context: Context, changes: Changes, result: ShapeStyleResult) -> None:
        first = next(each for each in pending(context.scene) if each.batch == result.batch)
        if result != first:
            show(changes, result, shown_rank(first))
        elif is_side_by_side(result):
            show(changes, result, next(iter(ranks_left(result)), 0))
        elif result.original is None:
            raise InputError("The model has been deleted")
        else:
            lay_out(changes, context.scene, result)
