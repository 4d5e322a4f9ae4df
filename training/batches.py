"""Batches of lessons, varied so that no two are alike."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ..algorithm.analysis.orientation.heading import QUARTER, about_z
from ..algorithm.geometry.arrays import Floats
from ..algorithm.parts.frame import UPSIDE_DOWN
from ..algorithm.sliders.anatomy import ATTRIBUTES
from ..algorithm.sliders.names import HANGING, NAMES, UNKNOWN
from ..algorithm.sliders.prediction import one_hot
from ..algorithm.sliders.voxels import POINTS, SIDE, Cube, voxelize
from .lessons import Lesson
from .models import GENERATED

STEPS = np.linspace(-1, 1, 5)
"""The five steps at which each attribute is sampled (the supplement's section 1)."""
ASKED = 256
REAL_WORTH = 2.5
FLOW_SHARES = {"furniture": 12.0, "lamp": 1.5, "vessel": 1.2, UNKNOWN: 0.0}
NAME_SHARES = {"furniture": 6.0, "lamp": 2.0, "vessel": 1.5, UNKNOWN: 2.0}
"""How often each name is drawn; 1 for the rest."""
LYING = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])


@dataclass(frozen=True, eq=False)
class Deck:
    """Deals lessons. A real model comes up more often than a generated one."""

    lessons: Sequence[Lesson]
    chances: Floats
    random: Generator

    @classmethod
    def of(cls, lessons: Sequence[Lesson], shares: dict[str, float], seed: int) -> "Deck":
        worth = [1 if each.author == GENERATED else REAL_WORTH for each in lessons]
        totals: Counter[str] = Counter()
        for lesson, amount in zip(lessons, worth, strict=True):
            totals[lesson.name] += amount  # type: ignore[assignment]
        chances = np.array([shares.get(e.name, 1) / totals[e.name] for e in lessons]) * worth
        return cls(lessons, chances / chances.sum(), np.random.default_rng(seed))

    def deal(self, kinds: Sequence[str]) -> tuple[Lesson, str, Floats, Floats]:
        """A lesson, a kind of input, and its points and flows.

        Some attributes are moved to one of their five steps, from where the flow leads to the
        other steps. The whole is also stretched a little, and mirrored.
        """
        random = self.random
        lesson = self.lessons[random.choice(len(self.lessons), p=self.chances)]
        kind = kinds[random.integers(len(kinds))]
        points, flows = lesson.seen_as(kind, random)
        steps = random.choice(STEPS, ATTRIBUTES) * (random.random(ATTRIBUTES) < 0.3)
        scales = np.exp(random.normal(0, 0.1) * np.array([1, 1, 0]) + random.normal(0, 0.06, 3))
        scales = (scales * (random.choice([-1, 1]), 1, 1)).astype(np.float32)
        moves = flows.reshape(len(flows), -1) @ np.kron(steps[:, None], np.eye(3)).astype(
            np.float32
        )
        return lesson, kind, (points + moves) * scales, flows * scales

    def flow_example(self, kinds: Sequence[str], side: int = SIDE) -> tuple[Floats, ...]:
        """The arguments of `FlowNetwork.flows` for one shape, and the right answer."""
        lesson, _, points, flows = self.deal(kinds)
        cube = Cube.around(points)
        inside, asked = cube.inside(points), self.random.integers(len(points), size=ASKED)
        given = voxelize(inside, side), cube.extent, one_hot(lesson.category), inside[asked]
        return *given, flows[asked] / cube.edge

    def name_example(self) -> tuple[Floats, ...]:
        """Voxels and extent of a shape as it might stand in a room; its name; if it is a scan."""
        lesson, kind, points, _ = self.deal(list(POINTS))
        random = self.random
        turn = UPSIDE_DOWN if lesson.name == HANGING else np.eye(3)
        turn = LYING if lesson.name == "cutlery" and random.random() < 0.8 else turn
        quarters = random.choice([0, 0, 0, 0, 1, 2, 3, random.uniform(0, 4)])
        points = points @ (about_z(quarters * QUARTER) @ turn).T
        cube = Cube.around(points)
        named = np.array([lesson.name == each for each in NAMES])
        return voxelize(cube.inside(points)), cube.extent, named, np.array(kind == "scan")
