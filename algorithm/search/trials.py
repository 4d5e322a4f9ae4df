"""One edit made on one solution, measured and guarded. No trial is made twice."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ..assembly.assembly import Assembly
from ..assembly.refusal import NO_NEARER, Refusal
from ..edits.edit import Edit
from ..measures.guard import Guard
from ..measures.style import StyleMeasure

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
    style: StyleMeasure
    guard: Guard
    _known: dict[tuple[Edit, ...], Solution | str] = field(default_factory=dict)
    _sound: set[tuple[Edit, ...]] = field(default_factory=set)

    @cached_property
    def start(self) -> Solution:
        """The untouched target."""
        return Solution((), Assembly(self.style.target.shape), self.style.distance)

    def gain(self, solution: Solution) -> float:
        """The share of the target's style distance that is gone."""
        return 1 - solution.distance / self.style.distance if self.style.distance else 0.0

    def made(self, seed: Solution, edit: Edit) -> Solution:
        """`seed` with `edit`, good or bad. Raises `Refusal` only if it cannot be built."""
        assembly = edit.apply(seed.assembly)
        return Solution((*seed.edits, edit), assembly, self.style.distance_to(assembly))

    def improved(self, seed: Solution, edit: Edit, veto: Veto = lambda solution: None) -> Solution:
        """`seed` with `edit`. Raises `Refusal` unless that is nearer the exemplar and works."""
        edits = (*seed.edits, edit)
        if edits not in self._known:
            self._known[edits] = self._nearer(seed, edit)
        if isinstance(solution := self._known[edits], str):
            raise Refusal(solution)
        if objection := veto(solution):
            raise Refusal(objection)
        if edits not in self._sound:
            if objection := self.guard.objection(solution.assembly):
                self._known[edits] = objection
                raise Refusal(objection)
            self._sound.add(edits)
        return solution

    def verdicts(self) -> Iterator[str | None]:
        """For each trial so far, why it was refused, or None if it passed the guard."""
        yield from (each for each in self._known.values() if isinstance(each, str))
        yield from (None for _ in self._sound)

    def _nearer(self, seed: Solution, edit: Edit) -> Solution | str:
        try:
            solution = self.made(seed, edit)
        except Refusal as refusal:
            return str(refusal)
        nearer = seed.distance - solution.distance >= least_improvement(seed, edit)
        return solution if nearer else NO_NEARER
