"""What the workbench's jobs share."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import bpy

from ...algorithm import InputError, Marks
from ...algorithm.pipeline.workbench.requests import MarkedModel, Order, StepRequest
from ...algorithm.worker.client import Worker
from ...algorithm.worker.messages import Failure
from ..convert.materials import MaterialReader
from ..convert.modifiers import as_seen, under_live_modifiers, with_viewport_faces
from ..datablocks import Scratch
from ..jobs.job import BUSY, Job, Steps
from ..models.reading import Model, StackOf, capture, joining
from ..results.showing import Base, base_of, wearing
from ..settings import overrides_of, settings_of
from .history import Draft
from .snapshots import Handle, stamp_of
from .storage import marks_of

worker = Worker()
"""The workbench's own, so that it can bring itself up to date while other jobs come and go."""


@dataclass(frozen=True, eq=False)
class Reading:
    handle: Handle
    stamp: object
    model: Model
    marked: MarkedModel


class BenchJob(Job):
    """A subclass writes `_work` and `_deliver`. `quiet` is the refresh that runs unasked."""

    quiet: ClassVar["BenchJob | None"] = None

    def __init__(self) -> None:
        super().__init__()
        self._materials = MaterialReader()
        self._readings: list[Reading] = []
        self._scratch = Scratch()
        self._answered = False

    def cancel(self) -> None:
        super().cancel()
        self._scratch.close()

    def finish(self, context: bpy.types.Context) -> str | None:
        """What was worked out for a model that has since changed is dropped."""
        try:
            for each in self._readings if self._answered else ():
                if stamp_of(context, each.handle) != each.stamp:
                    raise InputError(f"{each.handle.name} changed meanwhile; try again")
            return self._deliver(context) if self._answered else None
        except InputError as error:
            self._refuse(str(error))
            return None
        finally:
            self._scratch.close()

    def _work(self) -> Steps[None]:
        raise NotImplementedError

    def _deliver(self, context: bpy.types.Context) -> str | None:
        raise NotImplementedError

    def _run(self) -> Steps[None]:
        # Cancelling it would cost the worker its analyses, and its trials serve this job too.
        while (quiet := BenchJob.quiet) and quiet is not self and not quiet.done:
            yield quiet.step()
        yield from self._work()
        self._answered = True

    def _order(self, draft: Draft, order: Order, stack_of: StackOf | None = None) -> Steps[Any]:
        """The worker's answer. The target is read as the draft's steps had it."""
        exemplars, settings = [], settings_of(bpy.context.scene)
        for each in draft.lenders:
            exemplars.append(replace((yield from self._read(each.handle)).marked, role=each.role))
        stack_of = stack_of or (under_live_modifiers if draft.is_live else with_viewport_faces)
        target = (yield from self._read(draft.target, stack_of, draft.base)).marked
        target = (
            replace(target, marks=Marks()) if draft.base else target
        )  # They are the original's.
        request = StepRequest(tuple(exemplars), target, settings, draft.steps, order)
        return (yield from self._answer(request))

    def _reading_of(self, handle: Handle) -> Reading:
        return next(each for each in self._readings if each.handle == handle)

    def _model_of(self, handle: Handle) -> Model:
        return self._reading_of(handle).model

    def _read(self, handle: Handle, stack_of: StackOf = as_seen, base: Base = ()) -> Steps[Reading]:
        """Wearing `base`, whichever alternative it wears now. No model is read twice."""
        if any(each.handle == handle for each in self._readings):
            return self._reading_of(handle)
        members = handle.objects()
        try:
            with wearing(members, base):
                if base_of(members) != base:
                    raise InputError("the alternative that this one was made on has been discarded")
                captured = capture(members, self._materials, stack_of)
                overrides, marks = overrides_of(members[0], bpy.context.scene), marks_of(members[0])
        except InputError as error:
            raise InputError(f"{handle.name}: {error}") from error
        stamp = stamp_of(bpy.context, handle)
        model = yield from joining(captured)
        marked = MarkedModel(handle.name, model.mesh, overrides, marks)
        self._readings.append(Reading(handle, stamp, model, marked))
        yield BUSY
        return self._readings[-1]

    def _answer(self, request: object) -> Steps[Any]:
        reply = yield from self._ask(request, worker)
        if isinstance(reply, Failure):
            raise InputError(reply.message[0].upper() + reply.message[1:])
        return reply
