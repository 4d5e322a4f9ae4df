"""One edit made on one solution, measured and guarded. No trial is made twice."""

from dataclasses import dataclass, field
from functools import cached_property

from ..assembly.assembly import Assembly
from ..edits.edit import Edit, Refusal
from ..measures.guard import Guard
from ..measures.style import StyleMeasure

LEAST_IMPROVEMENT = 0.01
LEAST_FURTHER_IMPROVEMENT = 0.015
"""Every edit adds joints, so one that follows another has to be worth them."""


@dataclass(frozen=True, eq=False)
class Solution:
    edits: tuple[Edit, ...]
    assembly: Assembly
    distance: float


@dataclass(frozen=True, eq=False)
class Trials:
    style: StyleMeasure
    guard: Guard
    _known: dict[tuple[Edit, ...], Solution | str] = field(default_factory=dict)

    @cached_property
    def start(self) -> Solution:
        """The untouched target."""
        return Solution((), Assembly(self.style.target.shape), self.style.distance)

    def gain(self, solution: Solution) -> float:
        """The share of the target's style distance that is gone."""
        return 1 - solution.distance / self.style.distance

    def made(self, seed: Solution, edit: Edit) -> Solution:
        """`seed` with `edit`, good or bad. Raises `Refusal` only if it cannot be built."""
        assembly = edit.apply(seed.assembly)
        return Solution((*seed.edits, edit), assembly, self.style.distance_to(assembly))

    def improved(self, seed: Solution, edit: Edit) -> Solution:
        """`seed` with `edit`. Raises `Refusal` unless that is nearer the exemplar and works."""
        edits = (*seed.edits, edit)
        if edits not in self._known:
            try:
                self._known[edits] = self._checked(seed, self.made(seed, edit))
            except Refusal as refusal:
                self._known[edits] = str(refusal)
        if isinstance(known := self._known[edits], str):
            raise Refusal(known)
        return known

    def _checked(self, seed: Solution, solution: Solution) -> Solution:
        least = LEAST_FURTHER_IMPROVEMENT if seed.edits else LEAST_IMPROVEMENT
        if seed.distance - solution.distance < least:
            raise Refusal("look no more like the exemplar")
        if objection := self.guard.objection(solution.assembly):
            raise Refusal(objection)
        return solution
