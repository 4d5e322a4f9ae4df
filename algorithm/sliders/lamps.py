"""The teacher for lamps. Z points away from the mount, so a ceiling lamp is upside down."""

from functools import cached_property

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats
from .anatomy import Anatomy, Attribute, Bend
from .easing import along, arch, ease, level, ramp
from .survey import Pose


class Lamp(Anatomy):
    """A foot, a stem up to the `neck`, and a head."""

    @cached_property
    def neck(self) -> float:
        return float(np.clip(self.build.work, 0.2 * self.top, 0.9 * self.top))

    @property
    def heights(self) -> tuple[float, float]:
        return 0.0, self.neck

    @cached_property
    def head(self) -> Bools:
        return self.band(self.neck, self.top)

    @cached_property
    def foot(self) -> Bools:
        return self.band(0, 0.2 * self.neck)

    def unlike(self, other: "Lamp") -> set[str]:
        """Sizes are shares of the whole, which for a floor lamp is far more than for a desk's."""
        tallness, theirs = (each.top / each.half.max() for each in (self, other))
        return {"sturdy", "slender"} if abs(np.log(tallness / theirs)) > 0.6 else set()

    def _from_axis(self, points: Floats) -> Floats:
        """(n, 2) from the line between the foot's middle and the head's."""
        foot, head = (self.survey.middle(part)[:2] for part in (self.foot, self.head))
        return (
            points[:, :2] - foot - ramp(points[:, 2:], 0.2 * self.neck, self.neck) * (head - foot)
        )

    def _from_stem(self, points: Floats) -> Floats:
        """(n, 2) from the stem's skin, so that the stem keeps one thickness all along."""
        spokes = self._from_axis(points)
        return spokes * (1 - self._core / (np.linalg.norm(spokes, axis=1)[:, None] + TINY)).clip(0)

    @cached_property
    def _core(self) -> float:
        stem = self.survey.probes.points[self.band(0.4 * self.neck, 0.8 * self.neck)]
        radii = np.linalg.norm(self._from_axis(stem), axis=1)
        return min(1.2 * float(np.median(radii)), 0.03) if len(radii) else 0.0

    def _in_head(self, points: Floats) -> Floats:
        return ease(points[:, 2], 0.75 * self.neck, 0.95 * self.neck)

    def _head_band(self, low: float, high: float) -> Bools:
        height = self.top - self.neck
        return self.band(self.neck + low * height, self.neck + high * height)

    def sturdy(self, points: Floats) -> Floats:
        rods = self.rods.swell(points, 0.6)
        rods[:, 2] *= ease(points[:, 2], 0.02, 0.1)
        broader = 0.2 * ease(points[:, 2], 0.6 * self.neck, 0.2 * self.neck)
        return rods + level(self._from_stem(points), broader)

    def sturdiness(self, pose: Pose) -> float:
        return pose.thickness(self.rods.probes) + pose.width(self.foot)

    def slender(self, points: Floats) -> Floats:
        rise = min(0.25 * (self.top - self.neck), 0.4 * self.neck)
        lifted = np.interp(points[:, 2], [0.2 * self.neck, self.neck, self.top], [0, rise, 0])
        return level(self._from_stem(points), -0.25 * self._in_head(points)) + along(z=lifted)

    def slenderness(self, pose: Pose) -> float:
        return -pose.width(self.head, (0, 1, 2))

    def tapered(self, points: Floats) -> Floats:
        cone = 0.2 - 0.6 * ramp(points[:, 2], self.neck, self.top)
        return level(self._from_stem(points), cone * self._in_head(points))

    def taper(self, pose: Pose) -> float:
        return pose.width(self._head_band(0, 0.5)) - pose.width(self._head_band(0.5, 1))

    @property
    def bends(self) -> list[Bend]:
        return [(2, 0.25 * self.neck, self.neck), (2, self.neck, self.top)]

    def curvy(self, points: Floats) -> Floats:
        aside = np.linalg.norm((self.survey.middle(self.head) - self.survey.middle(self.foot))[:2])
        upright = ease(
            float(aside), 0.05, 0.02
        )  # Else the stem is off the axis, and would only bend.
        stem = 0.45 * upright * arch(points[:, 2], 0.25 * self.neck, self.neck)
        head = 0.25 * arch(points[:, 2], self.neck, self.top)
        return level(self._from_axis(points), stem + head)

    def curviness(self, pose: Pose) -> float:
        ends = pose.width(self._head_band(0, 0.2)) + pose.width(self._head_band(0.8, 1))
        stem = pose.width(self.band(0.4 * self.neck, 0.75 * self.neck))
        return pose.width(self._head_band(0.3, 0.7)) - ends / 2 + 0.2 * stem

    def footed(self, points: Floats) -> Floats:
        ankle = 0.25 * self.neck
        taller = np.interp(points[:, 2], [0, ankle, self.neck], [0, 0.5 * ankle, 0])
        wider = 0.3 * ease(points[:, 2], 2 * ankle, 0.6 * ankle)
        return level(self._from_stem(points), wider) + along(z=taller)

    def footedness(self, pose: Pose) -> float:
        return pose.width(self.foot, (0, 1, 2)) - pose.width(self.head)

    attributes = (
        Attribute("sturdy", "A thicker stem and arms, on a broader base", sturdy, sturdiness),
        Attribute("slender", "A smaller head on a longer stem", slender, slenderness),
        Attribute("tapered", "The head narrows away from the mount", tapered, taper),
        Attribute("curvy", "The stem and the head swell in their middles", curvy, curviness),
        Attribute("footed", "A larger foot or ceiling rose", footed, footedness),
    )
