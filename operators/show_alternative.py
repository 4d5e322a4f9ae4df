"""Show an alternative, or the original again."""

from bpy.props import IntProperty
from bpy.types import Context, Operator, OperatorProperties

from ..scene import results


class SHAPE_STYLE_OT_show_alternative(Operator):
    bl_idname = "shape_style.show_alternative"
    bl_label = "Show Alternative"
    bl_options = {"UNDO", "INTERNAL"}

    result: IntProperty(name="Result", description="Index in the scene's results", default=-1)
    rank: IntProperty(name="Rank", description="1 is the best, 0 the original", default=1, min=0)

    @classmethod
    def description(cls, _context: Context, properties: OperatorProperties) -> str:
        if properties.rank == 0:
            return "Show the original again, and hide its alternatives"
        return (
            "Show this alternative in the original's place. "
            "The percentage is how much closer its style is to the exemplar's"
        )

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Return to Object Mode")
        return context.mode == "OBJECT"

    def execute(self, context: Context) -> set[str]:
        listed = context.scene.shape_style.results
        result = listed[self.result] if -len(listed) <= self.result < len(listed) else None
        if result and not results.is_readable(result):
            self.report({"ERROR"}, "This result was made by a newer version of Shape Style")
        elif not result or self.rank not in results.ranks_left(result, context.scene):
            self.report({"ERROR"}, f"Result {self.result} has no alternative {self.rank}")
        else:
            results.show(context.scene, context.view_layer, result, self.rank)
            return {"FINISHED"}
        return {"CANCELLED"}
