"""The rows under an alternative: opening one, swapping a part, and changing a step."""

import time
from dataclasses import replace
from typing import Any

import numpy as np
from bpy.props import (
    BoolProperty,
    BoolVectorProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    StringProperty,
)
from bpy.types import Context, Event, Operator, OperatorProperties

from ...algorithm import ASPECTS, Candidate, InputError
from ...algorithm.assembly.adjusting.adjustment import AS_FITTED, MOST_REPEATS, SCALE_RANGE
from ...algorithm.pipeline.workbench.marks import THICKNESS_RANGE
from ...algorithm.pipeline.workbench.requests import Order
from ...algorithm.pipeline.workbench.views import NONE
from ...scene.jobs.job import Job
from ...scene.workbench import watching
from ...scene.workbench.history import Draft
from ...scene.workbench.row_jobs import ShelfJob
from ...scene.workbench.rows import draft_in_hand, in_hand, room_of, rows
from ...scene.workbench.step_jobs import StepJob
from ..job_operator import JobOperator

RUSH_SECONDS = 0.3
"""A job that takes no longer is done in one go, and spared the pauses between a timer's ticks."""
ADJUSTED = ("move", "turn", "scale", "flip", "repeats")


def draft_obstacle(context: Context) -> str | None:
    draft = in_hand(context) or "Transfer a style first, and show an alternative"
    return draft if isinstance(draft, str) else None


class DraftOperator(JobOperator):
    """Starts a job on the alternative in hand."""

    bl_options = {"UNDO", "INTERNAL"}
    panel = StepJob.title
    _started: Job | None = None

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return draft_obstacle(context)

    def draft(self, context: Context) -> Draft:
        draft = draft_in_hand(context)
        assert draft, "the poll checks that"
        return draft

    def invoke(self, context: Context, event: Event) -> set[str]:
        if (job := self._start(context)) is None:
            return {"CANCELLED"}
        deadline = time.monotonic() + RUSH_SECONDS
        while not job.done and time.monotonic() < deadline:
            time.sleep(0.001 * job.step())
        if job.done:
            return self._finish(context, job)
        self._started = job
        return super().invoke(context, event)

    def _start(self, context: Context) -> Job | None:
        return self._started or super()._start(context)


class SHAPE_STYLE_OT_open_row(DraftOperator, Operator):
    """Show what this part could be, and adjust what it is. You can also click it in the viewport"""

    bl_idname = "shape_style.open_row"
    bl_label = "Open Row"
    bl_options = {"INTERNAL"}

    role: StringProperty(description="Such as legs. With none, the open row closes")
    step: IntProperty(description="From 1, the one to have the gizmo", options={"SKIP_SAVE"})

    def new_job(self, context: Context) -> ShelfJob:
        if self.role not in ASPECTS:
            raise InputError(f"{self.role}: no such role; give one of {', '.join(ASPECTS)}")
        rows.open(self.role, self.step - 1)
        return ShelfJob(self.draft(context), self.role)

    def invoke(self, context: Context, _event: Event) -> set[str]:
        """The candidates follow by themselves, so nothing waits for them."""
        rows.open(self.role, self.step - 1 if self.step else NONE)
        watching.check(context)
        return {"FINISHED"}


class SHAPE_STYLE_OT_use_candidate(DraftOperator, Operator):
    bl_idname = "shape_style.use_candidate"
    bl_label = "Swap Part"

    candidate: IntProperty(description="Its place in the open row; 0 is the target's own", min=0)
    room: BoolProperty(description="Also on the room's other pieces", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        draft = draft_in_hand(context)
        found = rows.candidates_for(draft)[properties.candidate :][:1] if draft else ()
        if not (draft and found):
            return "Use this part"
        where = "on every piece of the room" if properties.room else "on this piece"
        if not found[0].steps:
            return f"Keep the original {rows.aspect} {where}"
        step = found[0].steps[0]
        told = f"{step.words} after {draft.lenders[step.exemplar].handle.name}, {where}"
        return f"{told}. {found[0].refusal}".removesuffix(".") if found[0].refusal else told

    def new_job(self, context: Context) -> StepJob:
        draft = self.draft(context)
        if not (found := rows.candidates_for(draft)[self.candidate :]):
            raise InputError("The open row has no such candidate")
        others = room_of(context, draft) if self.room else []
        following = (_following(draft, found[0], each) for each in others)
        return StepJob(
            [(draft, Order("swap", found[0].steps, rows.aspect)), *filter(None, following)]
        )


def _following(leader: Draft, chosen: Candidate, other: Draft) -> tuple[Draft, Order] | None:
    """What another piece is to do, if anything."""
    if not chosen.steps:
        has_any = any(rows.aspect in (each.aspect, *each.aspects) for each in other.steps)
        return (other, Order("swap", (), rows.aspect)) if has_any else None
    lender = leader.lenders[chosen.steps[0].exemplar]
    if lender.handle == other.target:
        return None
    other = other.with_lender(lender)
    place = (
        other.lenders.index(lender) if lender in other.lenders else other.place_of(lender.handle)
    )
    step = replace(chosen.steps[0], exemplar=place)
    return other, Order("follow", (step,), rows.aspect, insisted=bool(chosen.refusal))


class SHAPE_STYLE_OT_change_step(DraftOperator, Operator):
    bl_idname = "shape_style.change_step"
    bl_label = "Change Step"

    step: IntProperty(description="From 1", default=1, min=1)
    on: BoolProperty(options={"SKIP_SAVE"})
    thickness: FloatProperty(
        default=1, min=THICKNESS_RANGE[0], max=THICKNESS_RANGE[1], options={"SKIP_SAVE"}
    )
    move: FloatVectorProperty(description="In the target's diagonals", options={"SKIP_SAVE"})
    turn: FloatVectorProperty(subtype="EULER", options={"SKIP_SAVE"})
    scale: FloatVectorProperty(
        default=(1, 1, 1), min=SCALE_RANGE[0], max=SCALE_RANGE[1], options={"SKIP_SAVE"}
    )
    flip: BoolVectorProperty(options={"SKIP_SAVE"})
    repeats: IntProperty(
        description="0 is as it was fitted", min=0, max=MOST_REPEATS, options={"SKIP_SAVE"}
    )
    reset: BoolProperty(description="Start from the part as it was fitted", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: Context, properties: OperatorProperties) -> str:
        words = {
            "on": "Switch this step off or on",
            "thickness": "Make the part thinner or thicker. Its length stays",
            "flip": "Flip the part along its own axis",
            "repeats": "Set how many there are in a row",
            "reset": "Put the part back as it was fitted",
        }
        told = (text for name, text in words.items() if properties.is_property_set(name))
        return next(told, "Change this step")

    def new_job(self, context: Context) -> StepJob:
        draft = self.draft(context)
        if self.step > len(draft.steps):
            raise InputError(f"There is no step {self.step}")
        step = draft.steps[self.step - 1]
        step = replace(step, adjustment=AS_FITTED, thickness=1.0) if self.reset else step
        names = filter(self.properties.is_property_set, ("on", "thickness", *ADJUSTED))
        given = {name: _plain(getattr(self, name)) for name in names}
        adjusted = {name: given.pop(name) or None for name in ADJUSTED if name in given}
        step = replace(step, adjustment=replace(step.adjustment, **adjusted), **given)
        return StepJob([(draft, Order("change", (step,), index=self.step - 1))])


def _plain(value: Any) -> Any:
    """A property's value in Python's own types, without the noise of single precision."""
    values = np.array(value)
    return (values.round(5) if values.dtype.kind == "f" else values).tolist()


CLASSES = SHAPE_STYLE_OT_open_row, SHAPE_STYLE_OT_use_candidate, SHAPE_STYLE_OT_change_step
