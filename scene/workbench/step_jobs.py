"""The jobs that list the next edits and make them."""

import bpy
from bpy.types import Context

from ...algorithm import InputError, Step
from ...algorithm.pipeline.workbench.requests import Action, Listed, Order, Stepped, StepRequest
from ..convert.materials import MaterialWriter
from ..convert.modifiers import with_viewport_faces
from ..jobs.job import Notice, Steps
from ..models.reading import Model
from ..results.building import Builder
from ..settings import settings_of
from . import history
from .asking import BenchJob
from .bench import Listing, Roles, bench
from .snapshots import stamp_of
from .storage import marks_of


def listing_stamp(context: Context, roles: Roles) -> object:
    """Equal while a list of next edits holds. Raises `InputError`."""
    models = [(stamp_of(context, each), marks_of(each.root)) for each in roles]
    return models, settings_of(context.scene), history.steps_of(context.scene, roles)


class _StepsJob(BenchJob):
    title = "Step"

    def __init__(self, roles: Roles, steps: tuple[Step, ...] | None = None) -> None:
        """`steps` take the place of the saved history."""
        super().__init__()
        self._roles, self._stamp = roles, listing_stamp(bpy.context, roles)
        self._settings = settings_of(bpy.context.scene)
        self._history = history.steps_of(bpy.context.scene, roles) if steps is None else steps
        self._target: Model | None = None

    def _request(self, action: Action, step: Step | None = None) -> Steps[StepRequest]:
        exemplar = yield from self._read(self._roles.exemplar)
        target = yield from self._read(self._roles.target, with_viewport_faces)
        self._target = target.model
        order = Order(action, (step,) if step else ())
        return StepRequest((exemplar.marked,), target.marked, self._settings, self._history, order)


class ListJob(_StepsJob):
    def _work(self) -> Steps[None]:
        self._listed = yield from self._answer((yield from self._request("list")))

    def _deliver(self, context: Context) -> str:
        assert self._target
        bench.list_edits(Listing(self._roles, self._stamp, self._target.upright, self._listed))
        choices = self._listed.choices
        return choices.reason or f"The best next edit: {choices.accepted[0].step.words}"


class StepJob(_StepsJob):
    def __init__(
        self,
        roles: Roles,
        action: Action,
        step: Step | None = None,
        steps: tuple[Step, ...] | None = None,
    ) -> None:
        super().__init__(roles, steps)
        self._action, self._step = action, step
        self._stepped: Stepped | Listed = Stepped((), None, ())
        self._made: Builder | None = None

    def _work(self) -> Steps[None]:
        if self._history or self._action != "show":
            request = yield from self._request(self._action, self._step)
            self._stepped = yield from self._answer(request)
        if self._target and isinstance(self._stepped, Stepped) and self._stepped.result:
            as_parts = bpy.context.scene.shape_style.output == "PARTS"
            writer, exemplars = MaterialWriter(self._materials.spaces), [self._readings[0].model]
            self._made = Builder(self._target, (), self._scratch, writer, exemplars)
            yield from self._made.building([self._stepped.result], as_parts)

    def _deliver(self, context: Context) -> str | None:
        if isinstance(self._stepped, Listed):
            reason = self._stepped.choices.reason or "The search found nothing more to change."
            self.notices.append(Notice(reason, is_error=False))
            return None
        if listing_stamp(context, self._roles) != self._stamp:
            raise InputError("The steps, marks or settings changed meanwhile; try again")
        stepped, before = self._stepped, history.steps_of(context.scene, self._roles)
        bench.hide()
        history.record(context, self._roles, stepped.steps, self._made)
        bench.previewed = None
        bench.step_on(self._roles)
        bench.stale.add("listing")
        told = [f"Left out {each}" for each in stepped.left_out]
        told += [f"{s.words}. {s.warning}" for s in stepped.steps if s.warning and s not in before]
        self.notices += [Notice(text, is_error=False) for text in told]
        if stepped.result is None:
            return f"{self._roles.target.name} is as it was"
        changes, gain = "; ".join(stepped.result.changes), stepped.result.gain
        return f"{changes}: {abs(gain):.0%} {'closer' if gain >= 0 else 'further'} in style"
