"""The teachers for cups, pots and vases, and for cutlery."""

from functools import cached_property

import numpy as np

from ..curves.bodies import Body, find_body
from ..geometry.arrays import TINY, Floats
from .anatomy import Anatomy, Attribute, Bend
from .easing import along, arch, ease, level, ramp
from .survey import Pose


class Vessel(Anatomy):
    """A round body. Handles and spouts ride on its wall, and keep their distance from it."""

    @cached_property
    def body(self) -> Body:
        return find_body(self.survey.surface)

    @cached_property
    def radius(self) -> float:
        return max(float(np.median(self.body.radii, axis=0).max()), 0.02)

    def _widened(self, points: Floats, shares: Floats) -> Floats:
        spokes = points[:, :2] - self.survey.middle(self.band(0, 0.06 * self.top))[:2]
        inside = np.minimum(self.radius / (np.linalg.norm(spokes, axis=1) + TINY), 1)
        return level(spokes, shares * inside)

    def _width(self, pose: Pose, low: float, high: float) -> float:
        """Across the handle, which lies along X."""
        return pose.width(self.band(low * self.top, high * self.top), (1,))

    def sturdy(self, points: Floats) -> Floats:
        rods = self.rods.swell(points, 0.5) * ease(points[:, 2:], 0.02, 0.1)
        outside = ease(self.body.excess(points, 9), 0, 0.04)[:, None]
        foot = self._widened(points, 0.22 * ramp(points[:, 2], 0.7 * self.top, 0) ** 1.5)
        return rods * outside + foot

    def sturdiness(self, pose: Pose) -> float:
        return self._width(pose, 0, 0.15) - self._width(pose, 0.4, 0.7)

    def shouldered(self, points: Floats) -> Floats:
        return along(z=0.14 * self.top * arch(points[:, 2], 0, self.top))

    def shoulder(self, pose: Pose) -> float:
        points = self.survey.probes.points
        wide = np.abs(points[:, 1]) > 0.7 * self.half[1]
        return pose.mean(wide, 2) / self.top

    def tapered(self, points: Floats) -> Floats:
        return self._widened(points, 0.4 * ramp(points[:, 2], 0, self.top) - 0.27)

    def taper(self, pose: Pose) -> float:
        return self._width(pose, 0.5, 1) - self._width(pose, 0, 0.5)

    @property
    def bends(self) -> list[Bend]:
        return [(2, 0, self.top)]

    def curvy(self, points: Floats) -> Floats:
        return self._widened(points, 0.34 * arch(points[:, 2], 0, self.top) - 0.14)

    def curviness(self, pose: Pose) -> float:
        ends = self._width(pose, 0, 0.2) + self._width(pose, 0.8, 1)
        return self._width(pose, 0.3, 0.7) - ends / 2

    def flared(self, points: Floats) -> Floats:
        return self._widened(points, 0.35 * ramp(points[:, 2], 0.55 * self.top, self.top) ** 2)

    def flare(self, pose: Pose) -> float:
        return self._width(pose, 0.85, 1) - self._width(pose, 0.5, 0.75)

    attributes = (
        Attribute("sturdy", "A broader foot and a thicker handle", sturdy, sturdiness),
        Attribute("shouldered", "The widest part sits higher", shouldered, shoulder),
        Attribute("tapered", "The body narrows to its foot", tapered, taper),
        Attribute("curvy", "A rounder belly", curvy, curviness),
        Attribute("flared", "The rim opens out", flared, flare),
    )


class Cutlery(Anatomy):
    """It stands on its handle, which ends at the `neck`."""

    grounded = False

    def unlike(self, other: "Cutlery") -> set[str]:
        """A working end's size is its function: a knife does not get a spoon's."""
        return {"slender", "broad"}

    @cached_property
    def neck(self) -> float:
        return float(np.clip(self.build.work, 0.3 * self.top, 0.8 * self.top))

    @property
    def heights(self) -> tuple[float, float]:
        return 0.0, self.neck

    @cached_property
    def _spine(self) -> Floats:
        """(3, 2) the handle's middle line, as a parabola in Z."""
        heights = (np.arange(8) + 0.5) * self.neck / 8
        bands = [self.band(at - self.neck / 16, at + self.neck / 16) for at in heights]
        points = self.survey.probes.points
        middles = [points[band, :2].mean(axis=0) if band.any() else (0, 0) for band in bands]
        return np.polyfit(heights, np.array(middles), 2) * (0 not in self.mirrors, 1)

    def _from_spine(self, points: Floats) -> Floats:
        return points[:, :2] - np.vander(points[:, 2].clip(0, self.neck), 3) @ self._spine

    def _in_handle(self, points: Floats) -> Floats:
        return ease(points[:, 2], 1.05 * self.neck, 0.8 * self.neck)

    def _width(self, pose: Pose, low: float, high: float) -> float:
        return pose.width(self.band(low * self.neck, high * self.neck), (0,))

    def sturdy(self, points: Floats) -> Floats:
        return level(self._from_spine(points), 0.5 * self._in_handle(points))

    def sturdiness(self, pose: Pose) -> float:
        return self._width(pose, 0, 0.8)

    def slender(self, points: Floats) -> Floats:
        rise = 0.22 * (self.top - self.neck)
        return along(z=np.interp(points[:, 2], [0, self.neck, self.top], [0, rise, 0]))

    def slenderness(self, pose: Pose) -> float:
        return -self.reach(pose, self.band(self.neck, self.top), 2, -1) / self.top

    def tapered(self, points: Floats) -> Floats:
        wedge = (0.6 - ramp(points[:, 2], 0, 0.85 * self.neck)) * self._in_handle(points)
        return along(x=wedge * self._from_spine(points)[:, 0])

    def taper(self, pose: Pose) -> float:
        return self._width(pose, 0, 0.3) - self._width(pose, 0.55, 0.85)

    @property
    def bends(self) -> list[Bend]:
        return [(2, 0, self.neck)]

    def curvy(self, points: Floats) -> Floats:
        return along(y=-0.07 * self.neck * arch(points[:, 2], 0, self.neck))

    def curviness(self, pose: Pose) -> float:
        end, middle, neck = (
            pose.mean(self.band(at * self.neck, (at + 0.2) * self.neck), 1) for at in (0, 0.4, 0.8)
        )
        return ((end + neck) / 2 - middle) / self.neck

    def broad(self, points: Floats) -> Floats:
        head = ease(points[:, 2], 0.95 * self.neck, 1.15 * self.neck)
        return along(x=0.3 * head * self._from_spine(points)[:, 0])

    def breadth(self, pose: Pose) -> float:
        return pose.width(self.band(self.neck, self.top), (0,))

    attributes = (
        Attribute("sturdy", "A thicker handle", sturdy, sturdiness),
        Attribute("slender", "A longer handle and a shorter head", slender, slenderness),
        Attribute("tapered", "The handle narrows from its end to its neck", tapered, taper),
        Attribute("curvy", "An arched handle", curvy, curviness),
        Attribute("broad", "A broader head", broad, breadth),
    )
