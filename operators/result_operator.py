"""How an operator finds the results that it acts on."""

from collections.abc import Callable

from bpy.props import IntProperty
from bpy.types import Context, OperatorProperties

from ..algorithm import InputError
from ..scene.results.listing import is_newer, ranks_left, usable
from ..scene.results.migration import upgrade
from ..scene.results.records import ShapeStyleResult
from ..scene.results.transaction import Changes, transaction


class ResultOperator:
    """A subclass writes `act`, which is called for each result and may raise `InputError`.

    If it fails for one, nothing has happened to any.
    """

    bl_options = {"UNDO"}
    ON_KEPT = False
    properties: OperatorProperties
    report: Callable[[set[str], str], None]
    poll_message_set: Callable[[str], None]

    result: IntProperty(
        name="Result",
        description="Index in the scene's results",
        default=-1,
        options={"SKIP_SAVE"},
    )

    def act(self, context: Context, changes: Changes, result: ShapeStyleResult) -> None:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Context) -> bool:
        if context.mode != "OBJECT":
            cls.poll_message_set("Return to Object Mode")
            return False
        cls.poll_message_set("Nothing has been kept" if cls.ON_KEPT else "Transfer a style first")
        return any(bool(each.kept) == cls.ON_KEPT for each in context.scene.shape_style.results)

    def execute(self, context: Context) -> set[str]:
        try:
            upgrade()
            batches = self.batches(context)
            with transaction() as changes:
                for result in usable(context.scene):
                    if result.batch in batches and result.group:  # Or a rival's Keep has ended it.
                        self.act(context, changes, result)
        except InputError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        for area in context.screen.areas if context.screen else ():
            area.tag_redraw()
        return {"FINISHED"}

    def unnamed_result(self, context: Context) -> int:
        return context.scene.shape_style.active_result

    def batches(self, context: Context) -> list[str]:
        """Linked duplicates are chosen together."""
        stored = context.scene.shape_style
        given = self.properties.is_property_set("result")
        index = self.result if given else self.unnamed_result(context)
        if not -len(stored.results) <= index < len(stored.results):
            raise InputError(f"There is no result {index}")
        result = stored.results[index]
        if is_newer(result):
            raise InputError("This result was made by a newer version of Shape Style")
        if result not in usable(context.scene):
            raise InputError("This result is for the objects of another scene, or has been deleted")
        if bool(result.kept) != self.ON_KEPT:
            raise InputError(f"This result has {'already' if result.kept else 'not'} been kept")
        return [result.batch]


def check_rank(result: ShapeStyleResult, rank: int) -> None:
    if rank and rank not in ranks_left(result):
        name = result.original.name if result.original else "The result"
        raise InputError(f"{name} has no alternative {rank}")
