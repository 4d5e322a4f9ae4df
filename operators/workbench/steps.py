"""A transfer, one edit at a time."""

from dataclasses import replace

from bpy.props import FloatProperty, IntProperty
from bpy.types import Context, Operator

from ...algorithm import Choice, InputError, Step
from ...algorithm.pipeline.workbench.marks import THICKNESS_RANGE
from ...algorithm.pipeline.workbench.requests import Order
from ...scene.workbench import history
from ...scene.workbench.bench import bench
from ...scene.workbench.overlay_jobs import close_overlay, heatmap_draft
from ...scene.workbench.roles import NO_ROLES, choices_of, roles_of
from ...scene.workbench.step_jobs import ListJob, StepJob
from .polling import Explained, PairOperator, overlay_obstacle

NOT_LISTED = "List the edits first"


class SHAPE_STYLE_OT_list_edits(PairOperator, Operator):
    """List the edits that would bring the target closer to the exemplar's style, best first"""

    bl_idname = "shape_style.list_edits"
    bl_label = "List Edits"

    def new_job(self, context: Context) -> ListJob:
        return ListJob(self.roles(context))


class SHAPE_STYLE_OT_preview_edit(Explained, Operator):
    """Show what this edit would do, without making it"""

    bl_idname = "shape_style.preview_edit"
    bl_label = "Preview Edit"
    bl_options = {"INTERNAL"}

    rank: IntProperty(description="Its place in the list", default=1, min=1)

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if choices_of(context) else NOT_LISTED

    def execute(self, context: Context) -> set[str]:
        try:
            choice = _listed(context, self.rank)
        except InputError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        again = choice is bench.previewed
        close_overlay(context)
        bench.previewed = None if again else choice
        return {"FINISHED"}


class StepOperator(PairOperator):
    bl_options = {"UNDO"}
    panel = StepJob.title

    def steps(self, context: Context) -> tuple[Step, ...]:
        return history.steps_of(context.scene, self.roles(context))

    def stepped(self, context: Context, order: Order, count: int | None = None) -> StepJob:
        """After the pair's steps, or after only the first `count`."""
        roles = self.roles(context)
        draft = history.draft_for(context.scene, roles)
        return StepJob([(replace(draft, steps=draft.steps[:count]), order)], roles)


class SHAPE_STYLE_OT_step(StepOperator, Operator):
    """Make one edit: the one in preview, or else the best"""

    bl_idname = "shape_style.step"
    bl_label = "Step"

    rank: IntProperty(description="An edit's place in the list", min=0, options={"SKIP_SAVE"})

    def new_job(self, context: Context) -> StepJob:
        in_preview = bench.previewed if choices_of(context) else None
        choice = _listed(context, self.rank) if self.rank else in_preview
        return self.stepped(context, Order("apply", (choice.step,) if choice else ()))


class HistoryOperator(StepOperator):
    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        if not (roles := roles_of(context)):
            return NO_ROLES
        return None if history.result_of(context.scene, roles) else "No step has been made yet"


class SHAPE_STYLE_OT_step_back(HistoryOperator, Operator):
    """Take back the last step"""

    bl_idname = "shape_style.step_back"
    bl_label = "Step Back"

    def new_job(self, context: Context) -> StepJob:
        return self.stepped(context, Order("show"), -1)


class SHAPE_STYLE_OT_rebuild_steps(HistoryOperator, Operator):
    """Make the steps again, with the models, marks and settings as they are now"""

    bl_idname = "shape_style.rebuild_steps"
    bl_label = "Rebuild Steps"

    def new_job(self, context: Context) -> StepJob:
        return self.stepped(context, Order("show"))


class SHAPE_STYLE_OT_set_thickness(HistoryOperator, Operator):
    """Make the parts that this step brought in thinner or thicker. Their length stays"""

    bl_idname = "shape_style.set_thickness"
    bl_label = "Set Thickness"
    bl_options = {"UNDO", "INTERNAL"}

    step: IntProperty(description="From 1; 0 is the last", min=0, options={"SKIP_SAVE"})
    thickness: FloatProperty(default=1, min=THICKNESS_RANGE[0], max=THICKNESS_RANGE[1])

    def new_job(self, context: Context) -> StepJob:
        steps = self.steps(context)
        shaping = [index for index, each in enumerate(steps) if each.shapes]
        place = self.step - 1 if self.step else max(shaping, default=0)
        if place not in shaping:
            raise InputError("Only a step that brings a part has a thickness")
        step = replace(steps[place], thickness=round(self.thickness, 3))
        return self.stepped(context, Order("change", (step,), index=place))


class SHAPE_STYLE_OT_finish_steps(StepOperator, Operator):
    """Let Shape Style make the remaining steps. You can still take them back"""

    bl_idname = "shape_style.finish_steps"
    bl_label = "Finish Steps"

    def new_job(self, context: Context) -> StepJob:
        return self.stepped(context, Order("finish"))


class SHAPE_STYLE_OT_swap_parts(PairOperator, Operator):
    """Replace the target's picked part and its twins with the exemplar's, suitable or not"""

    bl_idname = "shape_style.swap_parts"
    bl_label = "Swap Picked Parts"
    bl_options = {"UNDO"}

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        if not bench.compatibility or len(bench.picked) < 2:
            return "After Show Compatibility, click one part on each model"
        return overlay_obstacle(context)

    def new_job(self, context: Context) -> StepJob:
        new, old = (bench.shown[model].view.parts[index] for model, index in sorted(bench.picked))
        assert bench.compared
        draft = heatmap_draft(context, bench.compared)
        step = Step((old,), new, exemplar=draft.place_of(bench.compared.exemplar))
        return StepJob([(draft, Order("swap", (step,)))], bench.compared)


def _listed(context: Context, rank: int) -> Choice:
    choices = choices_of(context)
    if choices is None or rank > len(choices.accepted):
        raise InputError("The list has no such edit" if choices else NOT_LISTED)
    return choices.accepted[rank - 1]


CLASSES = (
    SHAPE_STYLE_OT_list_edits,
    SHAPE_STYLE_OT_preview_edit,
    SHAPE_STYLE_OT_step,
    SHAPE_STYLE_OT_step_back,
    SHAPE_STYLE_OT_rebuild_steps,
    SHAPE_STYLE_OT_set_thickness,
    SHAPE_STYLE_OT_finish_steps,
    SHAPE_STYLE_OT_swap_parts,
)
