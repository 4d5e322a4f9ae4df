"""From saved steps to the assembly that they make, by the edits of the present analysis."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ...assembly.adjusting.adjust import Adjusted, adjusted
from ...assembly.adjusting.adjustment import AS_FITTED, Adjustment
from ...assembly.refusal import DISTORTED, TAKEN, Refusal
from ...edits.candidates import forced
from ...edits.edit import Edit
from ...edits.fitters import SECTIONED
from ...edits.squeeze import Squeeze
from ...edits.substitute import Substitution
from ...search.trials import Solution, Trials
from ..building import step_of
from ..pair import Pair
from .locating import locator
from .marked import MarkedPair
from .marks import Step

Wishes = tuple[tuple[int, Adjustment, float], ...]
"""The place of a change, its adjustment, and the thickness that its fitter has not seen to."""


@dataclass(frozen=True, eq=False)
class Replay:
    """The `fitted` solution has an edit for each of the `steps` that `shapes`, in their order."""

    marked: MarkedPair
    fitted: Solution
    steps: tuple[Step, ...] = ()

    @classmethod
    def start(cls, marked: MarkedPair) -> "Replay":
        return cls(marked, marked.pair.trials.start)

    def then(self, step: Step) -> "Replay":
        """With a step, good or bad. Raises `Refusal` if it cannot be made or the marks forbid."""
        pair = self.marked.pair
        if not 0 <= step.exemplar < len(pair.mix.exemplars):
            raise Refusal("need an exemplar that is not there")
        if not step.shapes:
            return replace(self, steps=(*self.steps, step))
        edit = edit_of(pair, step)
        if obstacle := self.marked.obstacle(edit):
            raise Refusal(obstacle)
        fitted = _insisted(pair.trials, self.fitted, edit)
        if veto := self.marked.veto(fitted):
            raise Refusal(veto)
        made = step_of(pair.mix, pair.target, fitted.edits[-1], fitted.assembly.changes[-1].words)
        own = {name: getattr(step, name) for name in ("thickness", "adjustment", "warning")}
        return Replay(self.marked, fitted, (*self.steps, replace(made, **own)))

    def then_all(self, steps: Iterable[Step]) -> tuple["Replay", list[tuple[Step, str]]]:
        """With those that can be made; and the others, each with why not."""
        replay, failed = self, []
        for step in steps:
            try:
                replay = replay.then(step)
            except Refusal as refusal:
                failed.append((step, str(refusal)))
        return replay, failed

    @property
    def places(self) -> list[int]:
        """For each edit, the index of its step."""
        return [index for index, step in enumerate(self.steps) if step.shapes]

    @cached_property
    def wishes(self) -> Wishes:
        found = []
        for place, (index, edit) in enumerate(zip(self.places, self.fitted.edits, strict=True)):
            step = self.steps[index]
            thickness = 1.0 if _is_sectioned(edit) else step.thickness
            is_wished = thickness != 1 or step.adjustment != AS_FITTED
            if is_wished and self.fitted.assembly.changes[place].pieces:
                found.append((place, step.adjustment, thickness))
        return tuple(found)

    @property
    def adjustments(self) -> dict[int, Adjusted]:
        """By the place of each change that is adjusted."""
        return self._made[1]

    @property
    def solution(self) -> Solution:
        """With every adjustment made."""
        return self._made[0]

    @property
    def _made(self) -> tuple[Solution, dict[int, Adjusted]]:
        trials = self.marked.pair.trials
        return _adjusted(trials, self.fitted, self.wishes) if self.wishes else (self.fitted, {})

    @cached_property
    def objection(self) -> str | None:
        """What speaks against the result, to follow "it would"."""
        trials = self.marked.pair.trials
        misfit = DISTORTED if any(isinstance(e, Squeeze) for e in self.fitted.edits) else None
        if self.wishes:
            return trials.guard.objection(self.solution.assembly) or misfit
        return (trials.objection(self.fitted) or misfit) if self.fitted.edits else None


def edit_of(pair: Pair, step: Step) -> Edit:
    """A substitution need not be one that the search would try. Raises `Refusal`."""
    exemplar = pair.mix.exemplars[step.exemplar]
    outgoing = [locator(pair.target).index(part, step.jobs[0]) for part in step.outgoing]
    incoming = locator(exemplar).index(step.incoming, step.jobs[1]) if step.incoming else None
    if None in outgoing or (step.incoming and incoming is None):
        raise Refusal("need a part that has been corrected away")
    own = [each for each in pair.candidates if each.exemplar is exemplar or each.incoming is None]
    wanted = step.kind, step.variant, set(outgoing), incoming
    edit = next((each for each in own if _identity(each) == wanted), None)
    if edit is None and step.kind == "substitute" and outgoing and incoming is not None:
        asked = forced(pair.measures[exemplar], tuple(index or 0 for index in outgoing), incoming)
        edit = next((each for each in own if _identity(each) == _identity(asked)), asked)
    if edit is None:
        raise Refusal("need an edit that these models no longer allow")
    if isinstance(edit, Substitution) and _is_sectioned(edit):
        return replace(edit, thickness=step.thickness)
    return edit


def _is_sectioned(edit: Edit) -> bool:
    return isinstance(edit, Substitution) and edit.fitter in SECTIONED


def _insisted(trials: Trials, seed: Solution, edit: Edit) -> Solution:
    """A part that no fitter will place is scaled into its place. Raises `Refusal`."""
    if not edit.is_open(seed.assembly):
        raise Refusal(TAKEN)
    try:
        return trials.made(seed, edit)
    except Refusal:
        if not (isinstance(edit, Substitution) and edit.kind == "substitute" and edit.outgoing):
            raise
        return trials.made(seed, Squeeze(edit))


@lru_cache(maxsize=16)
def _adjusted(
    trials: Trials, fitted: Solution, wishes: Wishes
) -> tuple[Solution, dict[int, Adjusted]]:
    assembly, found = fitted.assembly, {}
    for place, *wish in wishes:
        found[place] = adjusted(assembly, place, *wish)  # type: ignore[arg-type]
        assembly = found[place].assembly
    return Solution(fitted.edits, assembly, trials.style.distance_to(assembly)), found


def _identity(edit: Edit) -> tuple[object, ...]:
    return edit.kind, edit.variant, set(edit.outgoing), edit.incoming
