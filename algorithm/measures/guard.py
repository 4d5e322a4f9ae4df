"""The function guard: is an assembly still what its target was?"""

from dataclasses import dataclass
from functools import cached_property

from ..assembly.assembly import Assembly
from ..parts.shape import Shape
from .compatibility import shape_distance
from .parameters import KernelParameters
from .probes import Use
from .soundness import Soundness
from .uses import uses_of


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
