"""The teacher for furniture. Seats and tops keep their height, and feet the floor."""

from functools import cached_property
from typing import Literal

import numpy as np

from ..geometry.arrays import Bools, Floats
from .anatomy import Anatomy, Attribute, Bend
from .easing import along, arch, ease, level, ramp
from .members import THIN, Boards
from .survey import Pose


class Furniture(Anatomy):
    """Legs run from the floor to the `hip`, the body on to the `deck`, and a back beyond."""

    @cached_property
    def deck(self) -> float:
        return max(self.build.work, 0.2 * self.top)

    @cached_property
    def hip(self) -> float:
        return min(self.build.hip, 0.97 * self.deck)

    @property
    def heights(self) -> tuple[float, float]:
        return self.hip, self.deck

    @cached_property
    def boxiness(self) -> float:
        """1 for a body that stands on the floor, falling to 0 for one on legs."""
        return float(ease(self.hip / self.deck, 0.3, 0.05))

    @property
    def legless(self) -> bool:
        return self.boxiness > 0.5

    @property
    def if_stiff(self) -> dict[str, Literal["leans", "stays"]]:
        if self.legless:
            return {"curvy": "stays", "splayed": "leans", "tapered": "leans"}
        return {"curvy": "stays", "splayed": "leans"}

    def unlike(self, other: "Furniture") -> set[str]:
        """A body's taper is not a leg's, and its splay only undoes it. A back's arch is no bow."""
        found = {"curvy"} if bool(self.back) != bool(other.back) else set()
        if self.legless != other.legless:
            return found | {"slender", "tapered", "splayed"}
        return found | {"splayed"} if self.legless else found

    @cached_property
    def back(self) -> float:
        """How high a back or a headboard stands over the deck."""
        return max(self.top - self.deck, 0.0) * float(ease(self.top - self.deck, 0.03, 0.1))

    @cached_property
    def legs(self) -> Bools:
        return self.band(0, self.hip) & (np.abs(self.survey.probes.normals[:, 2]) < 0.7)

    @cached_property
    def stance(self) -> Floats:
        """(2,) how far out the legs stand, or else the body."""
        feet = self.survey.probes.points[self.band(0, max(self.hip, 0.2 * self.deck)), :2]
        return np.maximum(np.abs(feet).max(axis=0, initial=0), 0.3 * self.half)

    @cached_property
    def square(self) -> bool:
        """Whether it is built of plumb members under a rectangular deck."""
        probes, thin = self.survey.probes, self.survey.depths < THIN
        upright = thin & (np.abs(probes.normals[:, 2]) < 0.7)
        legs = upright & self.legs if self.hip > 0.3 * self.deck else upright
        plumb = (np.abs(probes.normals[legs, 2]) < 0.04).sum() > 0.7 * legs.sum()
        return bool((plumb or self.hip < 0.3 * self.deck) and self.cornered > 0.5)

    @cached_property
    def cornered(self) -> float:
        """1 for a rectangular plan, and 0 for a round one."""
        plan = np.abs(self.survey.probes.points[self.band(self.hip, self.top), :2]) / self.half
        return float(ease(plan.sum(axis=1).max(initial=0), 1.55, 1.8))

    @cached_property
    def boards(self) -> list[Boards]:
        flat = np.abs(self.survey.probes.normals[:, 2])
        upright = flat < 0.04 + 0.2 * self.boxiness  # Upholstery is never quite plumb.
        among = [upright, upright, flat > 0.995]
        return [Boards.find(self.survey, a, among[a], a in self.mirrors) for a in range(3)]

    def _thicken(self, points: Floats, share: float) -> Floats:
        """(n, 2 or 3) of which the horizontal part thickens upright members."""
        if self.square:
            return np.stack([each.swell(points, share) for each in self.boards[:2]], axis=1)
        return self.rods.swell(points, share)

    def _outward(self, points: Floats) -> Floats:
        """(n, 2) from -1 to 1 between the legs at each height, so a leaning one stays straight."""
        foot, top = self._leg_reaches
        rise = (ramp(points[:, 2:], 0, self.hip) - 0.1) / 0.7
        return points[:, :2] / (foot + rise * (top - foot))

    @cached_property
    def _leg_reaches(self) -> Floats:
        """(2, 2) how far out the legs are near the floor, and near the hip."""
        if self.legless:
            return np.array([self.stance] * 2)
        bands = (self.band(at * self.hip, (at + 0.2) * self.hip) for at in (0, 0.7))
        found = [
            np.abs(self.survey.probes.points[each, :2]).max(axis=0, initial=0) for each in bands
        ]
        return np.maximum(found, 0.6 * self.stance)

    def sturdy(self, points: Floats) -> Floats:
        fixed = (0.0, self.deck, self.top) if self.back else (0.0, self.top)
        deeper = self.boards[2].swell(points, 0.45, fixed)
        return level(self._thicken(points, 0.5), 1.0) + along(z=deeper)

    def sturdiness(self, pose: Pose) -> float:
        thin = self.survey.depths < THIN
        return pose.thickness(thin & self.legs if (thin & self.legs).sum() > 20 else thin)

    @cached_property
    def _waist(self) -> float:
        return max(self.hip, 0.1 * self.deck)

    def slender(self, points: Floats) -> Floats:
        rise = min(0.4 * (self.deck - self._waist), 0.6 * self._waist, 0.05)
        heights = [0, self._waist, self.deck, self.deck + self.back + 1e-6]
        return along(z=np.interp(points[:, 2], heights, [0, rise, 0, 0.2 * self.back]))

    def slenderness(self, pose: Pose) -> float:
        body = self.band(self._waist - 0.005, self.deck)
        return -self.reach(pose, body, 2, -1) / self.deck

    def tapered(self, points: Floats) -> Floats:
        legs = level(self._thicken(points, 0.5), -ramp(points[:, 2], self.hip, 0) * (self.hip > 0))
        inset = self.boxiness * min(0.2 * self.half.min(), 0.2 * self.deck)
        return legs + level(points[:, :2] / self.half, -inset * ramp(points[:, 2], self.deck, 0))

    def taper(self, pose: Pose) -> float:
        if self.legless:
            return self._flare(pose, self.deck) / -0.2
        thin = self.legs & (self.survey.depths < THIN)
        upper = self.band(self.hip / 2, self.hip)
        both = (thin & upper).any() and (thin & ~upper).any()
        return pose.thickness(thin & upper) - pose.thickness(thin & ~upper) if both else 0.0

    @cached_property
    def _knee(self) -> float:
        """Where the flare begins: at the hip, or for a box at a plinth's height."""
        return max(self.hip, 0.25 * self.deck * self.boxiness)

    def splayed(self, points: Floats) -> Floats:
        spread = np.minimum(0.22 * self._knee, 0.28 * self.stance)
        feet = level(self._outward(points) * spread, ramp(points[:, 2], self._knee, 0))
        over = ramp(points[:, 2], self.deck, self.top) * self.back
        return feet + along(y=0.14 * over * ramp(points[:, 1], -self.half[1], 0))

    def splay(self, pose: Pose) -> float:
        return self._flare(pose, self.deck if self.legless else self._knee)

    def _flare(self, pose: Pose, height: float) -> float:
        """The slope at which the outline widens from this height down to the floor."""
        low, high = self.band(0, 0.3 * height), self.band(0.6 * height, 0.95 * height)
        both = low.any() and high.any()
        return (self.girth(pose, low) - self.girth(pose, high)) / (1.25 * height) if both else 0.0

    @property
    def bends(self) -> list[Bend]:
        return [(2, 0, self.hip), (0, -self.half[0], self.half[0])]

    def curvy(self, points: Floats) -> Floats:
        x, y, z = points.T
        bend = np.minimum(0.11 * self.hip, 0.2 * self.stance)
        legs = level(self._outward(points) * bend, -arch(z, 0, self.hip))
        across = arch(x, -self.half[0], self.half[0])
        ahead = -y / self.half[1] if 1 in self.mirrors else ramp(y, self.half[1], -self.half[1])
        bow = 0.16 * self.half.min() * self.cornered * across * ahead
        crest = min(0.16 * self.back, 0.2 * self.half[0]) * across * ramp(z, self.deck, self.top)
        return legs + along(y=-bow, z=crest)

    def curviness(self, pose: Pose) -> float:
        """How far the front and the crest bulge, and the legs sweep in."""
        middle = self.survey.between(0, -0.3 * self.half[0], 0.3 * self.half[0])
        flanks = ~self.survey.between(0, -0.65 * self.half[0], 0.65 * self.half[0])
        body, score = self.band(self.hip, self.top), 0.0
        if (body & middle).any() and (body & flanks).any():
            for axis, sign in ((1, -1), (2, 1)):
                score += self.reach(pose, body & middle, axis, sign)
                score -= self.reach(pose, body & flanks, axis, sign)
        foot, shin, thigh = (
            self.band(at * self.hip, (at + 0.2) * self.hip) for at in (0, 0.4, 0.75)
        )
        if foot.any() and shin.any() and thigh.any():
            score += (self.girth(pose, foot) + self.girth(pose, thigh)) / 2 - self.girth(pose, shin)
        return score

    attributes = (
        Attribute("sturdy", "Thicker legs, rails and boards", sturdy, sturdiness),
        Attribute("slender", "Longer legs, a shallower body, a taller back", slender, slenderness),
        Attribute("tapered", "Legs, or a body without any, narrow to the floor", tapered, taper),
        Attribute("curvy", "Swept legs, a bowed front, an arched back", curvy, curviness),
        Attribute("splayed", "Legs lean out, and a back leans back", splayed, splay),
    )
