"""The teacher for a shoe, or a pair side by side. Toes point to -Y."""

from functools import cached_property

import numpy as np

from ..geometry.arrays import Bools, Floats
from .anatomy import Anatomy, Attribute, Bend
from .easing import along, ease, ramp
from .survey import Pose


class Shoe(Anatomy):
    @cached_property
    def toe(self) -> Bools:
        return self.survey.between(1, -1, -0.6 * self.half[1])

    @cached_property
    def heel(self) -> Bools:
        return self.survey.between(1, 0.4 * self.half[1], 1)

    @cached_property
    def vamp(self) -> float:
        """How high the toe box is."""
        return max(self.reach(self.survey.rest, self.toe, 2), 0.03)

    @property
    def heights(self) -> tuple[float, float]:
        return self.vamp, self.top

    @cached_property
    def _apart(self) -> float:
        """How far from the middle each toe of a pair is; zero for one shoe.

        A pair may touch at the toes or at the heels, but has a gap at the other end.
        """
        sideways = np.abs(self.survey.probes.points[:, 0])
        between = sideways < 0.1 * self.half[0]
        paired = any(between[end].sum() < 0.02 * end.sum() for end in (self.toe, self.heel))
        return float(sideways[self.toe].mean()) if paired and self.toe.any() else 0.0

    def _sideways(self, points: Floats) -> Floats:
        """(n,) from the middle of the nearer shoe."""
        x = points[:, 0]
        return x - self._apart * np.clip(x / (0.15 * self.half[0]), -1, 1)

    def _width(self, pose: Pose, which: Bools) -> float:
        return pose.width(which & (self.survey.probes.points[:, 0] > 0), (0,))

    def sturdy(self, points: Floats) -> Floats:
        z, sole = points[:, 2], 0.4 * self.vamp
        wider = 0.18 * self._sideways(points) * ease(z, 2.5 * self.vamp, sole)
        return along(x=wider, z=0.6 * np.minimum(z, sole))

    def sturdiness(self, pose: Pose) -> float:
        return self.reach(pose, self.toe, 2) / self.half[1]

    def heeled(self, points: Floats) -> Floats:
        behind = ease(points[:, 1], -0.4 * self.half[1], 0.6 * self.half[1])
        rise = min(0.16 * self.half[1], 0.6 * self.vamp)
        return along(z=rise * behind * ramp(points[:, 2], 0, self.vamp))

    def heel_height(self, pose: Pose) -> float:
        return (pose.mean(self.heel, 2) - pose.mean(self.toe, 2)) / self.half[1]

    def pointed(self, points: Floats) -> Floats:
        ahead = ramp(points[:, 1], -0.1 * self.half[1], -self.half[1]) ** 2
        return along(x=-0.5 * ahead * self._sideways(points), y=-0.16 * self.half[1] * ahead)

    def pointedness(self, pose: Pose) -> float:
        return pose.width(self.toe, (1,)) - self._width(pose, self.toe)

    def tall(self, points: Floats) -> Floats:
        ankle = min(1.3 * self.vamp, 0.6 * self.top)
        return along(z=0.35 * (points[:, 2] - ankle).clip(0))

    def tallness(self, pose: Pose) -> float:
        return self.reach(pose, self.everywhere, 2) / self.half[1]

    @property
    def bends(self) -> list[Bend]:
        return [(1, -self.half[1], -0.2 * self.half[1])]

    def curvy(self, points: Floats) -> Floats:
        """The toe only ever rises from the floor, so less of it flattens the toe box instead."""
        ahead = ramp(points[:, 1], -0.2 * self.half[1], -self.half[1]) ** 2
        return along(z=0.55 * ahead * np.minimum(points[:, 2], self.vamp))

    def curviness(self, pose: Pose) -> float:
        return pose.mean(self.toe, 2) / self.half[1]

    attributes = (
        Attribute("sturdy", "A thicker, wider sole", sturdy, sturdiness),
        Attribute("heeled", "A higher heel", heeled, heel_height),
        Attribute("pointed", "A longer, narrower toe", pointed, pointedness),
        Attribute("tall", "A higher collar or shaft", tall, tallness),
        Attribute("curvy", "The toe turns up", curvy, curviness),
    )
