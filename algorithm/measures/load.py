"""What a support must be like to carry its load."""

from dataclasses import dataclass

import numpy as np

from ..assembly.assembly import Assembly
from ..parts.element import Element
from ..parts.forms import slimness
from ..parts.roles import SUPPORTS
from ..parts.shape import Shape
from ..parts.table import SEATING

FOOT_HEIGHT = 0.18
"""In meters: the feet that a furniture maker would put under a case, a bed or a sofa."""
LIGHT, HEAVY = (0.004, 0.018, 0.014), (0.02, 0.07, 0.016)
"""The least width of a leg: so many meters, a share of its length, and one of its size."""


def least_width(target: Shape, length: float) -> float:
    on_a_stand = bool(target.with_job("panel") and target.with_job("front", "shelf"))
    weight = 1 if target.is_heavy else on_a_stand / 3
    meters, share, span = weight * np.array(HEAVY) + (1 - weight) * np.array(LIGHT)
    return meters * target.meter + share * length + span * target.surface.size.max()


@dataclass(frozen=True, eq=False)
class Load:
    """New supports are no slighter than a maker would dare, or than the old ones were."""

    target: Shape
    loss: str = "stand on legs that look too weak for it"

    def is_kept(self, assembly: Assembly) -> bool:
        target = self.target
        old = (each for each in target.with_job(*SUPPORTS, "posts") if each.mounted)
        own = min((each.thickness for each in old), default=np.inf)
        floor, hip = assembly.lift.move(np.array([[0, 0, 0], [0, 0, target.hip]]))[:, 2]
        hip = floor or hip
        standing = [each for each in assembly.pieces if each.sketch.bounds[0, 2] < 1e-3]
        if standing and hip > 1.05 * max(target.hip, FOOT_HEIGHT * target.meter):
            return False
        # A whole armchair comes on the legs that it was made with.
        standing = [each for each in standing if not _is_upholstered(each.element)]
        needed = 0.8 * min(least_width(target, hip), own)
        return all(slimness(each.caster, hip) > needed for each in standing)


def _is_upholstered(new: Element) -> bool:
    return new.job in SEATING and new.softness > 0.75
