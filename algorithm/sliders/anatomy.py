"""What every category's teacher is made of."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np

from ..geometry.arrays import Bools, Floats
from .members import Rods
from .survey import Pose, Survey

ATTRIBUTES = 5

Bend = tuple[int, float, float]
"""An axis, and from where to where along it a flow is curved."""


@dataclass(frozen=True)
class Attribute:
    """`flow` takes points (n, 3) to their moves at full travel. `score` grows along it."""

    name: str
    meaning: str
    flow: Callable[[Any, Floats], Floats]
    score: Callable[[Any, Pose], float]


@dataclass(frozen=True)
class Build:
    """What the part model tells of a shape: the values of `Shape` that have these names."""

    hip: float
    work: float
    mirrors: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Anatomy:
    """A model's `build`, a `survey` of it in the same frame, and the edits that know its parts.

    Each edit moves space rather than vertices, so parts that touch move together.
    """

    attributes: ClassVar[tuple[Attribute, ...]]
    grounded: ClassVar[bool] = True
    """Whether it rests on, or hangs from, the plane z = 0."""
    build: Build
    survey: Survey

    def flows(self, points: Floats) -> Floats:
        """(n, 5, 3) each attribute's move of `points` (n, 3)."""
        return np.stack([each.flow(self, points) for each in self.attributes], axis=1)

    def flow_of(self, name: str, points: Floats) -> Floats:
        """(n, 3) of one attribute."""
        return next(each for each in self.attributes if each.name == name).flow(self, points)

    def scores(self, pose: Pose) -> Floats:
        """(5,) for comparing two poses, or two models of one category."""
        return np.array([each.score(self, pose) for each in self.attributes])

    @property
    def heights(self) -> tuple[float, float]:
        """The two at which the flows change most, the lower first. The network learns them too."""
        return 0.0, self.top

    @property
    def bends(self) -> list[Bend]:
        """Those of `curvy`, if there is such an attribute."""
        return []

    @property
    def if_stiff(self) -> dict[str, Literal["leans", "stays"]]:
        """For the attributes that bend: what a part does that lacks the edge loops for it."""
        return {}

    def unlike(self, other: Any) -> set[str]:
        """The attributes whose scores mean something else in another model of the category."""
        return set()

    @cached_property
    def half(self) -> Floats:
        """(2,) the model reaches this far along X and Y, both ways."""
        return np.maximum(self.survey.surface.size[:2] / 2, 1e-3)

    @cached_property
    def top(self) -> float:
        return max(float(self.survey.surface.size[2]), 1e-3)

    @cached_property
    def everywhere(self) -> Bools:
        return np.ones(len(self.survey.probes), dtype=bool)

    @property
    def mirrors(self) -> tuple[int, ...]:
        return self.build.mirrors

    @cached_property
    def rods(self) -> Rods:
        return Rods.find(self.survey, self.everywhere, self.mirrors)

    def band(self, low: float, high: float) -> Bools:
        """(n,) the probes between two heights."""
        return self.survey.between(2, low, high)

    def reach(self, pose: Pose, which: Bools, axis: int, sign: int = 1) -> float:
        """How far along an axis these probes' outline lies."""
        return sign * pose.mean(self.survey.outermost(which, axis, sign), axis)

    def span(self, pose: Pose, which: Bools, axis: int) -> float:
        return self.reach(pose, which, axis) + self.reach(pose, which, axis, -1)

    def girth(self, pose: Pose, which: Bools) -> float:
        """The mean of these probes' width and depth."""
        return (self.span(pose, which, 0) + self.span(pose, which, 1)) / 2
