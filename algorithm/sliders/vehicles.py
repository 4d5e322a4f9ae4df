"""The teachers for cars and airplanes, whose noses point to -Y."""

from functools import cached_property

import numpy as np

from ..geometry.arrays import Bools, Floats, grid
from .anatomy import Anatomy, Attribute, Bend
from .easing import along, arch, ease, ramp
from .survey import Pose


class Car(Anatomy):
    """Wheels reach up to the `arches`, the body to the `belt`, and the cabin to the roof.

    Nothing under the arches moves along the car or upward, so wheels stay round.
    """

    @cached_property
    def belt(self) -> float:
        """The bonnet's height."""
        across, ahead = self.half[0] * grid(-0.5, 0.5, 6), self.half[1] * grid(-0.8, -0.55, 6)
        heights = self.survey.surface.caster.depths(2, -1, across, ahead)
        bonnet = np.median(np.nan_to_num(heights))
        return float(np.clip(bonnet + 0.05 * self.top, 0.55 * self.top, 0.75 * self.top))

    @property
    def arches(self) -> float:
        return 0.75 * self.belt

    @cached_property
    def cabin(self) -> Bools:
        return self.band(self.belt, self.top)

    @cached_property
    def nose(self) -> Bools:
        return self.survey.between(1, -1, -0.75 * self.half[1])

    def sturdy(self, points: Floats) -> Floats:
        x, _, z = points.T
        raised = np.interp(z, [self.arches, self.belt], [0, 0.1 * self.belt])
        return along(x=0.16 * x * ease(z, self.top, self.arches), z=raised)

    def sturdiness(self, pose: Pose) -> float:
        return pose.width(self.band(0, self.arches), (0,)) - pose.width(self.cabin, (0,))

    def sporty(self, points: Floats) -> Floats:
        return along(z=-0.4 * (points[:, 2] - self.belt).clip(0))

    def sportiness(self, pose: Pose) -> float:
        return -self.span(pose, self.cabin, 2) / self.belt

    def raked(self, points: Floats) -> Floats:
        middle = self.survey.middle(self.band((self.belt + self.top) / 2, self.top))[1]
        toward = middle + 0.2 * self.half[1] - points[:, 1]
        return along(y=0.3 * toward * ramp(points[:, 2], self.belt, self.top))

    def rake(self, pose: Pose) -> float:
        return -pose.width(self.band((self.belt + self.top) / 2, self.top), (1,))

    def tapered(self, points: Floats) -> Floats:
        x, y, z = points.T
        ahead = ramp(y, 0, -self.half[1]) ** 2
        return along(x=-0.22 * x * ahead, z=-0.5 * ahead * (z - self.arches).clip(0, self.belt / 3))

    def taper(self, pose: Pose) -> float:
        return pose.width(~self.nose, (0,)) - pose.width(self.nose, (0,))

    @property
    def bends(self) -> list[Bend]:
        return [(1, -self.half[1], self.half[1]), (0, -self.half[0], self.half[0])]

    def curvy(self, points: Floats) -> Floats:
        x, y, z = points.T
        dome = arch(y, -self.half[1], self.half[1]) * arch(
            x, -1.4 * self.half[0], 1.4 * self.half[0]
        )
        up = ramp(z, self.arches, self.top)
        return along(x=-0.2 * x * up**2, z=0.25 * self.top * (dome - 0.7) * up)

    def curviness(self, pose: Pose) -> float:
        roof = self.band((self.belt + self.top) / 2, self.top)
        return pose.width(self.band(0, self.arches), (0,)) - pose.width(roof, (0,))

    attributes = (
        Attribute("sturdy", "A wider track and higher shoulders", sturdy, sturdiness),
        Attribute("sporty", "A lower cabin", sporty, sportiness),
        Attribute("raked", "The screens lean in", raked, rake),
        Attribute("tapered", "A narrower, lower nose", tapered, taper),
        Attribute("curvy", "A domed roof, and sides that curve in to it", curvy, curviness),
    )


class Airplane(Anatomy):
    """A fuselage round a line at the height `keel`, and wings beyond its `radius`."""

    grounded = False

    @cached_property
    def _front(self) -> Bools:
        near = self.survey.between(0, -0.15 * self.half[0], 0.15 * self.half[0])
        return near & self.survey.between(1, -0.8 * self.half[1], 0)

    @cached_property
    def keel(self) -> float:
        heights = self.survey.probes.points[self._front, 2]
        return float(np.median(heights)) if len(heights) else self.top / 2

    @cached_property
    def radius(self) -> float:
        rises = np.abs(self.survey.probes.points[self._front, 2] - self.keel)
        return float(np.clip(np.quantile(np.r_[rises, 0], 0.85), 0.02, 0.3 * self.half[0] + 0.02))

    @cached_property
    def tips(self) -> Bools:
        return ~self.survey.between(0, -0.7 * self.half[0], 0.7 * self.half[0])

    def _outboard(self, points: Floats) -> Floats:
        return (np.abs(points[:, 0]) - self.radius).clip(0)

    def _from_keel(self, points: Floats) -> Floats:
        """(n, 3) which stops growing at the skin, so that wings and fins only shift."""
        spokes = along(x=points[:, 0], z=points[:, 2] - self.keel)
        return 1.3 * self.radius * np.tanh(spokes / (1.3 * self.radius))

    def sturdy(self, points: Floats) -> Floats:
        return 0.5 * self._from_keel(points)

    def sturdiness(self, pose: Pose) -> float:
        return pose.width(self._front, (0, 2))

    def swept(self, points: Floats) -> Floats:
        return along(y=0.35 * self._outboard(points))

    def sweep(self, pose: Pose) -> float:
        return (pose.mean(self.tips, 1) - pose.mean(~self.tips, 1)) / self.half[0]

    def tapered(self, points: Floats) -> Floats:
        chord = np.clip(points[:, 1] - self.survey.middle(self.tips)[1], -0.12, 0.12)
        return along(y=-0.55 * chord * self._outboard(points) / self.half[0])

    def taper(self, pose: Pose) -> float:
        return -pose.width(self.tips, (1,))

    def upswept(self, points: Floats) -> Floats:
        return along(z=0.16 * self._outboard(points))

    def upsweep(self, pose: Pose) -> float:
        return (pose.mean(self.tips, 2) - pose.mean(~self.tips, 2)) / self.half[0]

    def pointed(self, points: Floats) -> Floats:
        ahead = ramp(points[:, 1], -0.45 * self.half[1], -self.half[1])
        ahead = ahead * ease(self._outboard(points), 3 * self.radius, self.radius)
        return along(y=-0.16 * self.half[1] * ahead) - 0.4 * ahead[:, None] * self._from_keel(
            points
        )

    def pointedness(self, pose: Pose) -> float:
        nose = self.survey.between(1, -1, -0.6 * self.half[1])
        return pose.width(nose, (1,)) - pose.width(nose, (0, 2))

    attributes = (
        Attribute("sturdy", "A fatter fuselage", sturdy, sturdiness),
        Attribute("swept", "Wings sweep back", swept, sweep),
        Attribute("tapered", "Wings narrow to their tips", tapered, taper),
        Attribute("upswept", "Wings rise to their tips", upswept, upsweep),
        Attribute("pointed", "A longer, sharper nose", pointed, pointedness),
    )
