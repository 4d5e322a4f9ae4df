"""A result as its list of steps, any of which can be made, changed or taken back."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ...assembly.refusal import Refusal
from ...edits.aspects import aspect_of
from ...geometry.errors import InputError
from ...geometry.mesh import Mesh
from ...parts.aspects import ASPECTS
from ...parts.shape import Shape
from ..api import shape_of
from ..building import built, step_of
from ..results import EDIT_KINDS, SHAPE_EDITS, Alternative, Progress, Settings
from .choosing import by_gain, choices, outcomes
from .layout import as_it_stands, layout_of
from .marked import Exemplars, MarkedPair, analyzed
from .marks import FINISH_STEP, Marks, Step
from .replaying import Replay, edit_of
from .requests import KEPT_TRIANGLES
from .segmenting import compatibility_of
from .swapping import candidates, most_like, swapped
from .views import Candidate, Choice, Choices, Compatibility, Layout

_kept: dict[tuple[Any, ...], Alternative] = {}


def _built(*arguments: Any) -> Alternative:
    """The latest are kept, so that stepping back, or on to what was built ahead, costs nothing."""
    if any(key[1] is not arguments[1] for key in _kept):  # Of another pair.
        _kept.clear()
    made = _kept[arguments] = _kept.pop(arguments) if arguments in _kept else built(*arguments)
    while len(_kept) > 2 and sum(e.mesh.triangle_count for e in _kept.values()) > KEPT_TRIANGLES:
        del _kept[next(iter(_kept))]
    return made


class Stepper:
    """`steps` is the history, which can be saved and given to another Stepper.

    Steps that can no longer be made are skipped, each with a sentence in `left_out`.
    Everything that fails raises `InputError`, and leaves the history as it was.
    """

    def __init__(
        self,
        exemplar: Exemplars,
        target: Mesh | Shape,
        settings: Settings | None = None,
        steps: Sequence[Step] = (),
        exemplar_marks: Marks | None = None,
        target_marks: Marks | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._settings = settings or Settings()
        self._progress = progress or (lambda stage, done: None)
        exemplars, preset = analyzed(exemplar, exemplar_marks), self._settings.preset
        self._marked = MarkedPair.of(exemplars, shape_of(target), preset, target_marks, steps)
        self._pair = self._marked.pair
        self._marks = [each or Marks() for each in (*(e.marks for e in exemplars), target_marks)]
        self.left_out: list[str] = []
        self._replay, failed = Replay.start(self._marked).then_all(steps)
        self._leave_out(failed)

    @property
    def steps(self) -> tuple[Step, ...]:
        return self._replay.steps

    def choices(self) -> Choices:
        """The next edits by gain, and the refused ones with their reasons."""
        seed = self._replay.fitted
        found = outcomes(self._marked, seed, self._settings, self._progress)
        listed = choices(self._marked, seed, found)
        if step := self._finish_step():
            accepted = (*listed.accepted, Choice(step, 0.0, listed.present))
            return replace(listed, accepted=accepted, reason=None)
        return listed

    def best(self) -> Step | None:
        """The first of the accepted choices, if there is any."""
        found = outcomes(self._marked, self._replay.fitted, self._settings, self._progress)
        for each in by_gain(found):
            words = each.assembly.changes[-1].words
            return step_of(self._pair.mix, self._pair.target, each.edits[-1], words)
        return self._finish_step()

    def apply(self, step: Step | None = None) -> Step:
        """Makes a step, by default the best. One that the guard objects to gets a `warning`."""
        if not (step := step or self.best()):
            raise InputError(str(self.choices().reason))
        if step.kind == "finish":
            self._check_can_refinish()
            step = replace(self._finish_step(step.exemplar) or step, exemplar=step.exemplar)
        with _explained(step):
            self._settle(self._replay.then(step))
        return self.steps[-1]

    def back(self) -> Step:
        """Takes back the last step."""
        if not self.steps:
            raise InputError("there is no step to take back")
        last = self.steps[-1]
        self._replay = Replay.start(self._marked).then_all(self.steps[:-1])[0]
        return last

    def change(self, index: int, **values: Any) -> None:
        """Gives any step another `on`, `thickness` or `adjustment`. Later steps are made anew."""
        if not 0 <= index < len(self.steps):
            raise InputError(f"there is no step {index}")
        step, start = replace(self.steps[index], **values), Replay.start(self._marked)
        if step.on and not self.steps[index].on:
            self.swap(step.aspect, [step])  # Something else may have taken its place since.
            return
        with _explained(step):
            made = start.then_all(self.steps[:index])[0].then(step)
            if values.keys() - {"on"} and not _has_pieces(made):
                raise InputError("only a step that brings a part has a thickness, or can be moved")
            made, failed = made.then_all(self.steps[index + 1 :])
            self._settle(made)
        self._leave_out(failed)

    def set_thickness(self, index: int, thickness: float) -> None:
        """Scales the cross-sections of what `steps[index]` brings; 1 is as first fitted."""
        self.change(index, thickness=thickness)

    def candidates(self, role: str) -> list[Candidate]:
        """For one of `ASPECTS`: the target's own, the sound ones by gain, and the refused."""
        return candidates(self._replay, _known(role), self._settings, self._progress)

    def swap(self, role: str, steps: Sequence[Step] = ()) -> None:
        """Puts in a candidate's `steps`, refused or not, in place of those that they clash with.

        With none, the target has its own. With no `role`, it is the first step's.
        """
        with _explained(*steps[:1]):
            if steps and not role:
                role = aspect_of(edit_of(self._pair, steps[0]), self._pair.target)
            made, failed = swapped(self._replay, _known(role), steps)
            # With nothing left it is still a result, to which other parts can be added.
            self._settle(made if made.steps else made.then(replace(FINISH_STEP, on=False)))
        self._leave_out(failed)

    def follow(self, step: Step) -> Candidate | None:
        """The candidate that does here what `step` does on another piece of the room."""
        return most_like(self._replay, step, self.candidates(step.aspect))

    def finish(self) -> int:
        """Lets the search go on from here. Returns how many steps it added."""
        marked, seed, before = self._marked, self._replay.fitted, len(self.steps)
        one = replace(self._settings, alternatives=1)
        start, _ = self._pair.with_given(seed, one, marked.allows, marked.veto)
        best, _ = self._pair.search(one, self._progress, start, marked.allows, marked.veto)
        found = best[0].edits[len(seed.edits) :] if best else ()
        for edit in found:
            self.apply(step_of(self._pair.mix, self._pair.target, edit, ""))
        # From the middle, the search tries fewer edits than the artist has seen listed.
        while seed.edits and not found and (step := self.best()):
            self.apply(step)
        if step := self._finish_step():
            self.apply(step)
        return len(self.steps) - before

    def result(self) -> Alternative | None:
        """The target after the steps, in full detail; None before the first."""
        if not self.steps:
            return None
        giver = self._finish.exemplar if self._finish else None
        return replace(self._result(giver), steps=self.steps)

    def layout(self) -> Layout:
        return layout_of(self._replay)

    def compatibility(self, place: int = 0) -> Compatibility:
        """With the exemplar at that place, and laid on the result of the steps."""
        found = compatibility_of(self._pair, place, self._marks[place], self._marks[-1])
        assembly = self._replay.solution.assembly
        return (
            replace(found, target=as_it_stands(found.target, assembly))
            if assembly.changes
            else found
        )

    @property
    def _finish(self) -> Step | None:
        return next((each for each in self.steps if each.kind == "finish" and each.on), None)

    def _settle(self, made: Replay) -> None:
        """An objection stays with the step that first met it, and goes once it no longer holds."""
        if made.wishes and (veto := self._marked.veto(made.solution)):
            raise Refusal(veto)
        warning = f"The result may {made.objection}." if made.objection else ""
        blamed = {each.edit for each in made.steps if warning and each.warning == warning}
        changed = [each.edit for each in made.steps if each not in self.steps]
        blamed = blamed or set(changed[-1:] or [each.edit for each in made.steps[:1]])
        steps = (replace(e, warning=warning if e.edit in blamed else "") for e in made.steps)
        self._replay = replace(made, steps=tuple(steps))

    def _leave_out(self, failed: Iterable[tuple[Step, str]]) -> None:
        self.left_out += [_complaint(step, reason) for step, reason in failed]

    def _result(self, giver: int | None) -> Alternative:
        """With the finishes of the exemplar at that place, or with none."""
        settings = replace(self._settings, edits=SHAPE_EDITS if giver is None else EDIT_KINDS)
        pair, locks = self._pair, self._marked.locks
        is_loose = giver is not None and pair.mix.exemplars[giver].is_loose_part
        giver = None if is_loose else giver
        return _built(pair.mix, pair.trials, self._replay.solution, settings, locks, giver)

    def _finish_step(self, giver: int | None = None) -> Step | None:
        """If it is on, is yet to be made, and has something to do."""
        if not self._settings.refinishes or self._finish:
            return None
        made = self._result(self._pair.mix.giver or 0 if giver is None else giver)
        is_idle = made.steps[-1].kind != "finish" or made.steps[-1].words == FINISH_STEP.words
        return None if is_idle else made.steps[-1]

    def _check_can_refinish(self) -> None:
        if self._finish:
            raise InputError("the target has been refinished already")
        if self._settings.materials != "unify":
            raise InputError("the materials setting rules out refinishing")


def _has_pieces(replay: Replay) -> bool:
    """Whether its last step brings any."""
    return replay.steps[-1].shapes and bool(replay.fitted.assembly.changes[-1].pieces)


def _known(role: str) -> str:
    if role not in ASPECTS:
        raise InputError(f"{role}: no such role; give one of {', '.join(ASPECTS)}")
    return role


def _complaint(step: Step | None, reason: str) -> str:
    return f"{(step and step.words) or 'That swap'}: it would {reason}"


@contextmanager
def _explained(step: Step | None = None) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise InputError(_complaint(step, str(refusal))) from refusal
