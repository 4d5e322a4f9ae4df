"""The function guard: is an assembly still what its target was?"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..analysis.element import Element
from ..analysis.shape import Shape
from ..assembly.assembly import Assembly
from ..geometry.arrays import Bools
from .compatibility import shape_distance
from .parameters import KernelParameters
from .soundness import Soundness
from .uses import Use, essential_samples, uses_of


@dataclass(frozen=True, eq=False)
class Guard:
    target: Shape
    parameters: KernelParameters

    @cached_property
    def _soundness(self) -> Soundness:
        return Soundness(self.target)

    @cached_property
    def _uses(self) -> list[Use]:
        return uses_of(self.target)

    def can_spare(self, elements: list[Element]) -> bool:
        """Whether these may go at all, whatever takes their place."""
        if elements[0].origin == "wall":  # Only another wall of the same capacity does.
            return True
        gone = np.any([element.mask for element in elements], axis=0)
        return gone[self._essential].sum() <= 0.08 * self._essential.sum()

    @cached_property
    def _essential(self) -> Bools:
        return essential_samples(self.target)

    def objection(self, assembly: Assembly) -> str | None:
        """Why `assembly` will not do, to follow "it would", or None if it will.

        All checks must pass, so Eq. 8, the slowest, is left for last.
        """
        for use in self._uses:
            if not use.is_kept(assembly):
                return use.loss
        if fault := self._soundness.fault(assembly):
            return fault
        if shape_distance(assembly, self.parameters) > self.parameters.shape_threshold:
            return "change what one of its parts does"
        return None
