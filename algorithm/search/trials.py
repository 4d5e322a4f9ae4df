"""One edit made on one solution, measured and guarded. No trial is made twice."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ..assembly.assembly import Assembly
from ..assembly.refusal import NO_NEARER, Refusal
from ..edits.edit import Edit
from ..measures.guard import Guard
from ..measures.style import MixedMeasure, StyleMeasure

LEAST_IMPROVEMENT = 0.01
LEAST_FURTHER_IMPROVEMENT = 0.012
"""A substitution adds joints, so one that follows another has to be worth them."""
LEAST_RESHAPING = 0.008
LEAST_ORNAMENT = 0.003


@dataclass(frozen=True, eq=False)
class Solution:
    edits: tuple[Edit, ...]
    assembly: Assembly
    distance: float


def least_improvement(seed: Solution, edit: Edit) -> float:
    fittings = all(seed.assembly.target.elements[index].is_fitting for index in edit.outgoing)
    if edit.kind == "substitute" and not fittings:
        return LEAST_FURTHER_IMPROVEMENT if seed.edits else LEAST_IMPROVEMENT
    return LEAST_RESHAPING if edit.kind == "deform" else LEAST_ORNAMENT


Veto = Callable[[Solution], str | None]
"""Why the user would not have a solution, to follow "it would", or None."""


@dataclass(frozen=True, eq=False)
class Trials:
    style: StyleMeasure | MixedMeasure
    guard: Guard
    _made: dict[tuple[Edit, ...], Solution | str] = field(default_factory=dict)
    _verdicts: dict[tuple[Edit, ...], str | None] = field(default_factory=dict)
    _idle: dict[tuple[Edit, ...], str] = field(default_factory=dict)
    """Those that gained too little."""

    @cached_property
    def start(self) -> Solution:
        """The untouched target."""
        return Solution((), Assembly(self.guard.target), self.style.distance)

    def gain(self, solution: Solution) -> float:
        """The share of the target's style distance that is gone."""
        return 1 - solution.distance / self.style.distance if self.style.distance else 0.0

    def made(self, seed: Solution, edit: Edit) -> Solution:
        """`seed` with `edit`, good or bad. Raises `Refusal` only if it cannot be built."""
        edits = (*seed.edits, edit)
        if edits not in self._made:
            try:
                assembly = edit.apply(seed.assembly)
                self._made[edits] = Solution(edits, assembly, self.style.distance_to(assembly))
            except Refusal as refusal:
                self._made[edits] = self._verdicts[edits] = str(refusal)
        if isinstance(solution := self._made[edits], str):
            raise Refusal(solution)
        return solution

    def objection(self, solution: Solution) -> str | None:
        """The guard's, to one that was `made` here."""
        if solution.edits not in self._verdicts:
            self._verdicts[solution.edits] = self.guard.objection(solution.assembly)
        return self._verdicts[solution.edits]

    def improved(self, seed: Solution, edit: Edit, veto: Veto = lambda solution: None) -> Solution:
        """`seed` with `edit`. Raises `Refusal` unless that is nearer the exemplar and works."""
        edits = (*seed.edits, edit)
        if failed := self._verdicts.get(edits) or self._idle.get(edits):
            raise Refusal(failed)
        solution = self.made(seed, edit)
        if seed.distance - solution.distance < least_improvement(seed, edit):
            self._idle[edits] = NO_NEARER
        elif objection := veto(solution):
            raise Refusal(objection)
        if failed := self._idle.get(edits) or self.objection(solution):
            del self._made[edits]  # Most trials fail, and each holds a sketch and its ray caster.
            raise Refusal(failed)
        return solution

    def verdicts(self) -> Iterator[str | None]:
        """For each trial so far, why it was refused, or None if it passed the guard."""
        yield from (self._idle | self._verdicts).values()
