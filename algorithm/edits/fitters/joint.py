"""Room for a taller or a deeper part, made by moving the target's heights."""

from dataclasses import dataclass, replace

import numpy as np

from ...assembly.assembly import Assembly
from ...assembly.warps.basic import Stretch

LEAST_BODY = 0.08
"""So much of the target must lie between the joint and a borrowed piece, to take up the move."""


@dataclass(frozen=True)
class Joint:
    """The target's height `old` moves to `new`. The floor stays, and all from `fixed` up."""

    old: float
    new: float
    fixed: float

    def is_free(self, assembly: Assembly) -> bool:
        """Whether the joint can move without disturbing what was done before."""
        low, high = sorted((self._now(assembly), self.new))
        spans = (piece.sketch.bounds[:, 2] for piece in assembly.pieces)
        clear = all(top < low - LEAST_BODY or bottom > high + LEAST_BODY for bottom, top in spans)
        return clear and not assembly.adaptations

    def moved(self, assembly: Assembly) -> Assembly:
        now = self._now(assembly)
        ends = np.array([end for piece in assembly.pieces for end in piece.sketch.bounds[:, 2]])
        low, high = ends[ends < now].max(initial=0), ends[ends > now].min(initial=self.fixed)
        step = Stretch.upright([low, now, high], [low, self.new, high])
        before, after = assembly.lift.before[2], assembly.lift.after[2]
        knots = np.union1d(before, np.interp([low, now, high], after, before))
        heights = step.move(assembly.lift.move(np.outer(knots, [0, 0, 1])))[:, 2]
        return replace(assembly, lift=Stretch.upright(list(knots), list(heights)))

    def _now(self, assembly: Assembly) -> float:
        return float(assembly.lift.move(np.array([[0, 0, self.old]]))[0, 2])
