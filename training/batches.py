"""Batches of lessons, varied so that no two are alike."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..algorithm.analysis.orientation.heading import QUARTER, about_z
from ..algorithm.geometry.arrays import Floats
from ..algorithm.parts.frame import UPSIDE_DOWN
from ..algorithm.sliders.names import HANGING, NAMES, UNKNOWN
from ..algorithm.sliders.sight import Sight
from ..algorithm.sliders.voxels import POINTS, SIDE, Cube, voxelize
from .lessons import Lesson

BATCH = 16
ASKED = 160
FLOW_SHARES = {"furniture": 12.0, "lamp": 1.5, "vessel": 1.2, UNKNOWN: 0.0}
NAME_SHARES = {"furniture": 6.0, "lamp": 2.0, "vessel": 1.5, UNKNOWN: 2.0}
"""How often each name is drawn; 1 for the rest."""
LYING = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])


class Dealt(NamedTuple):
    """`points` (n, 3) are the input. `flows` (ASKED, 5, 3) are those at the points `asked`."""

    lesson: Lesson
    kind: str
    points: Floats
    asked: Floats
    flows: Floats
    heights: Floats


@dataclass(frozen=True, eq=False)
class Deck:
    """Deals lessons. `totals` are their chances, summed up."""

    lessons: Sequence[Lesson]
    totals: Floats
    random: Generator

    @classmethod
    def of(cls, lessons: Sequence[Lesson], shares: dict[str, float], seed: int) -> "Deck":
        counts = Counter(each.name for each in lessons)
        chances = [shares.get(each.name, 1) / counts[each.name] for each in lessons]
        return cls(lessons, np.cumsum(chances), np.random.default_rng(seed))

    def deal(self, kinds: Sequence[str]) -> Dealt:
        """A lesson, a kind of input, and that input, stretched a little and perhaps mirrored."""
        random = self.random
        lesson = self.lessons[np.searchsorted(self.totals, random.random() * self.totals[-1])]
        kind = kinds[random.integers(len(kinds))]
        view = lesson.seen_as(kind, random)
        scales = (np.exp(random.normal(0, 0.04, 3)) * (random.choice([-1, 1]), 1, 1)).astype("f4")
        asked = random.integers(len(view.flows), size=ASKED)
        points, heights = view.points * scales, lesson.heights * scales[2]
        return Dealt(lesson, kind, points, points[asked], view.flows[asked] * scales, heights)

    def flow_batch(self, kinds: Sequence[str], side: int = SIDE) -> tuple[Sight, Floats, Floats]:
        """What `FlowNetwork` is told, and the right heights and flows."""
        sights, heights, flows = [], [], []
        for _ in range(BATCH):
            lesson, _, points, asked, wanted, levels = self.deal(kinds)
            cube = Cube.around(points)
            sights.append(Sight.of(cube, points, asked, lesson.category, side))
            low, high = points[:, 2].min(), points[:, 2].max()
            heights.append(((levels - low) / (high - low + 1e-9)).clip(0, 1))
            flows.append(wanted / cube.edge)
        return Sight.together(sights), np.array(heights), np.array(flows)

    def name_example(self) -> tuple[Floats, ...]:
        """Voxels and extent of a shape as it might stand in a room; its name; if it is a scan."""
        lesson, kind, points, *_ = self.deal(list(POINTS))
        random = self.random
        turn = UPSIDE_DOWN if lesson.name == HANGING else np.eye(3)
        turn = LYING if lesson.name == "cutlery" and random.random() < 0.8 else turn
        quarters = random.choice([0, 0, 0, 0, 1, 2, 3, random.uniform(0, 4)])
        points = points @ (about_z(quarters * QUARTER) @ turn).T
        cube = Cube.around(points)
        named = np.array([lesson.name == each for each in NAMES])
        return voxelize(cube.inside(points)), cube.extent, named, np.array(kind == "scan")
