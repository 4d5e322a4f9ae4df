"""A part's form, in its own frame: a member, a board, a body or a fitting."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.sparse import csgraph
from scipy.spatial.distance import pdist, squareform

from ..geometry.arrays import Floats, grid, norms, sum_by
from ..geometry.rays import Caster
from ..geometry.sampling import Samples, thin

SLIM = 0.4
"""A member is this much narrower than it is long, and a board thinner than it is wide."""
FITTING = 0.1
STATIONS = 8


@dataclass(frozen=True, eq=False)
class Form:
    samples: Samples

    @cached_property
    def axes(self) -> Floats:
        """(3, 3) its directions as rows, the longest first, at whatever angle it lies."""
        offsets = self.samples.points - self.samples.center
        return np.linalg.eigh(offsets.T @ offsets)[1].T[::-1]

    @cached_property
    def extents(self) -> Floats:
        """(3,) along the `axes`. The last is a board's thickness."""
        return np.ptp(self.samples.points @ self.axes.T, axis=0)

    @cached_property
    def line(self) -> Floats:
        """(k, 3) a member's center line, from its lower end. It follows bends."""
        stations, points = self._stations
        line = sum_by(stations, points, stations.max() + 1) / np.bincount(stations)[:, None]
        return line if line[0, 2] <= line[-1, 2] else line[::-1]

    @cached_property
    def length(self) -> float:
        return float(norms(np.diff(self.line, axis=0)).sum() * STATIONS / (STATIONS - 1))

    @property
    def section(self) -> float:
        """The side of the square bar that has a member's length and area."""
        return float(self.samples.areas.sum() / (4 * self.length + 1e-9))

    @property
    def is_upright(self) -> bool:
        """Whether it is one straight member that stands plumb."""
        drift, rise = np.ptp(self.line[:, :2], axis=0).max(), np.ptp(self.samples.points[:, 2])
        return bool(self.extents[1] < self.extents[0] * 2 * SLIM and drift < 0.12 * rise)

    @cached_property
    def kind(self) -> Literal["member", "board", "body", "fitting"]:
        length, width, thickness = self.extents
        if width < SLIM * length or self.section < SLIM / 4 * min(self.length, width):
            return "member"
        if length < FITTING:
            return "fitting"
        return "board" if thickness < SLIM / 2 * width else "body"

    @cached_property
    def _stations(self) -> tuple[np.ndarray, Floats]:
        """(m,) how far along the part each of some points (m, 3) is, going round its bends."""
        points = self.samples.points[thin(len(self.samples), 96)]
        gaps = squareform(pdist(points)) + 1e-9
        reach = 1.5 * csgraph.minimum_spanning_tree(gaps).max()
        paths = np.where(gaps <= reach, gaps, 0)
        along = csgraph.dijkstra(paths, indices=csgraph.dijkstra(paths, indices=0).argmax())
        stations = (along / (along.max() + 1e-9) * STATIONS).astype(int).clip(max=STATIONS - 1)
        return np.unique(stations, return_inverse=True)[1], points


def slimness(caster: Caster, hip: float | None = None) -> float:
    """How wide a mesh's legs or its stem look. They end at its top, or at the height `hip`."""
    share = min(hip / np.ptp(caster.mesh.bounds[:, 2]), 1) if hip else 1
    return float(np.median(leg_widths(caster, share * np.array([0.2, 0.4, 0.6]))))


def leg_widths(caster: Caster, shares: Floats) -> Floats:
    """(n,) how wide a mesh's legs or its stem look at these `shares` (n,) of its height."""
    low, high = caster.mesh.bounds
    heights = low[2] + (high[2] - low[2]) * shares
    areas = np.ones(len(heights))
    for axis in (0, 1):
        solid = np.isfinite(caster.depths(1 - axis, 1, grid(low[axis], high[axis], 200), heights))
        runs = np.diff(solid.astype(int), axis=0, prepend=0).clip(0).sum(axis=0)
        areas *= (high[axis] - low[axis]) / 200 * solid.sum(axis=0).clip(1) / runs.clip(1)
    return np.sqrt(areas) + 1e-4
