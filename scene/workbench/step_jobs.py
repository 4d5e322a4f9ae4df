"""The jobs that list the next edits, and that make or change an alternative's steps."""

from collections.abc import Sequence
from dataclasses import replace

import bpy
from bpy.types import Context

from ...algorithm import InputError
from ...algorithm.pipeline.workbench.requests import Listed, Order, Stepped
from ...algorithm.worker.messages import Status
from ..convert.materials import MaterialWriter
from ..jobs.job import Notice, Steps
from ..results.building import Builder
from ..results.transaction import transaction
from ..settings import settings_of
from ..wording import counted, listed
from . import history
from .asking import BenchJob
from .bench import Listing, Roles, bench
from .history import Draft
from .revising import revise
from .snapshots import stamp_of
from .storage import marks_of

KEPT_BESIDE = "You had edited {}, so that alternative stays as it is, and this is a new one"


def models_stamp(context: Context, draft: Draft) -> object:
    """Equal while the same steps give the same result. Raises `InputError`."""
    handles = draft.target, *(each.handle for each in draft.lenders)
    models = [(stamp_of(context, each), marks_of(each.root)) for each in handles]
    return models, draft.target, draft.lenders, settings_of(context.scene)


def listing_stamp(context: Context, roles: Roles) -> object:
    """Equal while a list of next edits holds. Raises `InputError`."""
    draft = history.draft_for(context.scene, roles)
    return models_stamp(context, draft), draft.steps


class ListJob(BenchJob):
    title = "Step"

    def __init__(self, roles: Roles) -> None:
        super().__init__()
        self._roles, self._stamp = roles, listing_stamp(bpy.context, roles)
        self._draft = history.draft_for(bpy.context.scene, roles)

    def _work(self) -> Steps[None]:
        self._listed = yield from self._order(self._draft, Order("list"))

    def _deliver(self, context: Context) -> str:
        upright = self._model_of(self._draft.target).upright
        bench.list_edits(Listing(self._roles, self._stamp, upright, self._listed))
        choices = self._listed.choices
        return choices.reason or f"The best next edit: {choices.accepted[0].step.words}"


class StepJob(BenchJob):
    """Gives each of some drafts its order. The first is the one in hand, and the others follow it.

    `stepping` is the pair whose list of next edits is then kept up to date.
    """

    title = "Step"

    def __init__(self, orders: Sequence[tuple[Draft, Order]], stepping: Roles | None = None):
        super().__init__()
        self._orders, self._stepping = orders, stepping
        self._stamps = [models_stamp(bpy.context, draft) for draft, _ in orders]
        self._made: list[tuple[Draft, Stepped, Builder | None]] = []
        self._spared: dict[str, list[str]] = {}
        self._idle, self._turn = "", 0

    def _work(self) -> Steps[None]:
        writer = MaterialWriter(self._materials.spaces)
        as_parts = bpy.context.scene.shape_style.output == "PARTS"
        for turn, (draft, order) in enumerate(self._orders):
            self._turn = turn
            reply: Stepped | Listed = Stepped((), None, ())
            try:
                if draft.steps or order.action != "show":
                    reply = yield from self._order(draft, order)
            except InputError as error:
                if not turn:
                    raise
                reply = Stepped(draft.steps, None, (), str(error))
            if isinstance(reply, Listed):
                self._idle = reply.choices.reason or "The search found nothing more to change."
            elif reply.result:
                target, *lenders = map(
                    self._model_of, (draft.target, *(e.handle for e in draft.lenders))
                )
                made = Builder(target, draft.base, self._scratch, writer, lenders)
                yield from made.building([reply.result], as_parts)
                self._made.append((draft, reply, made))
            elif reply.refusal:
                self._spared.setdefault(reply.refusal, []).append(draft.target.name)
            elif order.action != "follow":
                self._made.append((draft, reply, None))

    def _advance(self, status: Status) -> None:
        count = len(self._orders)
        stage = f"{self._turn} of {count} done" if count > 1 else status.stage
        self.status = Status(stage, (self._turn + status.done) / count)

    def _deliver(self, context: Context) -> str | None:
        if not self._made:
            self._tell(self._idle)
            return None
        if [models_stamp(context, draft) for draft, _ in self._orders] != self._stamps:
            raise InputError("The marks or settings changed meanwhile; try again")
        with transaction() as changes:
            for draft, stepped, made in reversed(self._made):
                if revise(changes, context.scene, replace(draft, steps=stepped.steps), made):
                    self._tell(KEPT_BESIDE.format(draft.target.name))
        bench.after_step(self._stepping)
        for draft, stepped, _ in self._made:
            self._tell_of(draft, stepped)
        for reason, names in self._spared.items():
            self._tell(f"Left as before: {listed(names)}. {reason}")
        return self._summary()

    def _tell_of(self, draft: Draft, stepped: Stepped) -> None:
        before = {each.warning for each in draft.steps}
        for text in stepped.left_out:
            self._tell(f"Left out {text}")
        for each in (each for each in stepped.steps if each.warning not in {"", *before}):
            self._tell(f"{each.words}. {each.warning} Undo if you do not like it.")

    def _tell(self, text: str) -> None:
        self.notices.append(Notice(text, is_error=False))

    def _summary(self) -> str:
        draft, stepped, _ = self._made[0]
        if self._orders[1:]:
            return f"Changed {counted(len(self._made), 'model')} of {len(self._orders)}"
        if stepped.result is None or not stepped.result.changes:
            return f"{draft.target.name} is as it was"
        changes, gain = "; ".join(stepped.result.changes), stepped.result.gain
        return f"{changes}: {abs(gain):.0%} {'closer' if gain >= 0 else 'further'} in style"
