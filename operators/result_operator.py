"""How an operator finds the results that it acts on."""

from collections.abc import Callable, Iterator

from bpy.props import IntProperty
from bpy.types import Context, OperatorProperties, Scene

from ..algorithm import InputError
from ..scene.results import showing as results
from ..scene.results.records import ShapeStyleResult, upgrade


class ResultOperator:
    """A subclass writes `act`, which is called for each result and may raise `InputError`."""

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

    def act(self, context: Context, result: ShapeStyleResult) -> None:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Context) -> bool:
        if context.mode != "OBJECT":
            cls.poll_message_set("Return to Object Mode")
            return False
        cls.poll_message_set("Nothing has been kept" if cls.ON_KEPT else "Transfer a style first")
        return any(bool(each.kept) == cls.ON_KEPT for each in context.scene.shape_style.results)

    def execute(self, context: Context) -> set[str]:
        upgrade(context.scene)
        changed = False
        try:
            for result in _each_of(context.scene, self.batches(context)):
                self.act(context, result)
                changed = True
        except InputError as error:
            self.report({"WARNING" if changed else "ERROR"}, str(error))
        for area in context.screen.areas if context.screen else ():
            area.tag_redraw()
        return {"FINISHED" if changed else "CANCELLED"}

    def unnamed_result(self, context: Context) -> int:
        return context.scene.shape_style.active_result

    def batches(self, context: Context) -> list[str]:
        stored = context.scene.shape_style
        given = self.properties.is_property_set("result")
        index = self.result if given else self.unnamed_result(context)
        if not -len(stored.results) <= index < len(stored.results):
            raise InputError(f"There is no result {index}")
        result = stored.results[index]
        if not results.is_readable(result):
            raise InputError("This result was made by a newer version of Shape Style")
        if bool(result.kept) != self.ON_KEPT:
            raise InputError(f"This result has {'already' if result.kept else 'not'} been kept")
        return [result.batch]


def check_rank(scene: Scene, result: ShapeStyleResult, rank: int) -> None:
    if rank not in results.ranks_left(result, scene):
        name = result.original.name if result.original else "The result"
        raise InputError(f"{name} has no alternative {rank}" if rank else "The original is deleted")


def _each_of(scene: Scene, batches: list[str]) -> Iterator[ShapeStyleResult]:
    """With linked duplicates. Looked up one at a time, since acting on one may remove others."""
    listed = scene.shape_style.results
    for key in [each.name for each in listed if each.batch in batches]:
        if result := listed.get(key):
            yield result
