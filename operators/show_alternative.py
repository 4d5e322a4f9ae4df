"""Show an alternative, or the original again, or all of them side by side."""

from bpy.props import IntProperty
from bpy.types import Context, Operator, OperatorProperties

from ..scene.results import showing as results
from ..scene.results.records import ShapeStyleResult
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
            return f"Show the original again{size}, and hide its alternatives"
        return (
            "Show this alternative in the original's place. "
            "The percentage is how much closer its style is to the exemplar's"
        )

    def unnamed_result(self, _context: Context) -> int:
        return -1

    def act(self, context: Context, result: ShapeStyleResult) -> None:
        check_rank(context.scene, result, self.rank)
        results.show(context.scene, context.view_layer, result, self.rank)


class SHAPE_STYLE_OT_side_by_side(ResultOperator, Operator):
    """Lay the alternatives out in a row above the original, best first, or put them back"""

    bl_idname = "shape_style.side_by_side"
    bl_label = "Side by Side"

    def act(self, context: Context, result: ShapeStyleResult) -> None:
        scene = context.scene
        check_rank(scene, result, 0)
        first = results.twins(scene, result)[0]
        if result != first:
            results.show(scene, context.view_layer, result, results.shown_rank(first))
        elif result.side_by_side:
            results.show(scene, context.view_layer, result, results.best_rank(result))
        else:
            results.lay_out(scene, context.view_layer, result)
