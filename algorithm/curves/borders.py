"""The free edges of boards, which an artist saws to a curve: an apron's, a top rail's."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import ndimage

from ..geometry.arrays import Bools, Floats
from ..geometry.mesh import Mesh
from ..geometry.polylines import knots_of
from .silhouette import Silhouette

Role = Literal["apron", "crest"]

STATIONS = 161
STEP = 0.022
"""Where an outline jumps further, it has met a leg or a post."""
STRAIGHT = 0.0008
SHORTEST = 0.14
SHALLOWEST = 0.007
STEEP = 1.4
MOST_KNOTS = 16
"""Of half a pattern."""


@dataclass(frozen=True, eq=False)
class Border:
    """A lower edge or, for a crest, an upper one: `line` (n, 2) is its place along `axis` and z.

    It belongs to the half of the model that lies toward `side`, -1 or 1, on the other level axis.
    """

    role: Role
    axis: int
    side: int
    line: Floats

    @property
    def outward(self) -> int:
        return 1 if self.role == "crest" else -1

    @property
    def straight_span(self) -> Floats | None:
        """(2,) the ends of the level stretch round its middle, if that is most of it."""
        along, heights = self.line.T
        middle = len(along) // 2
        labels = ndimage.label(np.abs(heights - heights[middle]) < STRAIGHT)[0]
        span = along[labels == labels[middle]][[0, -1]]
        return span if np.ptp(span) > max(SHORTEST, 0.45 * np.ptp(along)) else None


def find_borders(mesh: Mesh, faces: Bools, work: float, role: Role) -> Iterator[Border]:
    """Of the `faces` (F,) of furniture whose seat or top is at `work`; the front's comes first."""
    for axis in (0, 1) if role == "apron" else (0,):
        stations = np.linspace(mesh.bounds[0, axis], mesh.bounds[1, axis], STATIONS)
        for side in (-1, 1):
            half = faces & mesh.any_corner(side * mesh.points[:, 1 - axis] > 0.02)
            outline = Silhouette.of(mesh, half, (axis, 2), stations)
            middle = np.flatnonzero(outline.at == STATIONS // 2)
            low, high = outline.ends[middle].T
            if role == "apron":
                found = middle[(low < work) & (high > min(0.85 * work, work - 0.03))]
            else:
                found = middle[high > work + 0.025]
            if len(found):
                yield Border(
                    role, axis, side, outline.traced(found[-1], int(role == "crest"), STEP)
                )


def pattern_of(line: Floats) -> Floats | None:
    """(k, 2) the corners of an outline (n, 2) that was sawn to a symmetric curve, or None.

    Its ends lie at equal heights.
    """
    line = _between_supports(line)
    if len(line) < 3 or np.ptp(line[:, 0]) < SHORTEST:
        return None
    along, heights = _most_symmetric(line)
    depth, width = np.ptp(heights), np.ptp(along)
    lopsided = np.abs(heights - heights[::-1]).mean() / (depth + 1e-9)
    # Posts that stand a little proud of a straight rail are steps, not a curve.
    slopes = np.abs(np.diff(heights)) / np.diff(along)
    curved = ((slopes > 0.04) & (slopes < STEEP)).mean() > 0.2
    if depth < max(SHALLOWEST, 0.02 * width) or lopsided > 0.2 or not curved:
        return None
    if lopsided > 0.04:  # Carving by hand: its sweep is wanted, and not its bumps.
        heights = ndimage.gaussian_filter1d(heights, 2.5, mode="nearest")
    half = np.column_stack([along, (heights + heights[::-1]) / 2])[: STATIONS // 2 + 1]
    half = half[knots_of(half, 0.015 * float(depth) + 2e-4, MOST_KNOTS)]
    return np.concatenate([half, half[-2::-1] * (-1, 1) + (2 * half[-1, 0], 0)])


def _between_supports(line: Floats) -> Floats:
    """Without the ends that turn steeply into a leg or a post."""
    runs, rises = np.abs(np.diff(line, axis=0)).T
    flanks = ndimage.label(rises > STEEP * runs)[0]
    places = np.linspace(-1, 1, len(runs))
    drops = np.where(flanks > 0, np.bincount(flanks, rises)[flanks], 0)
    supports = np.flatnonzero(drops > np.where(np.abs(places) > 0.72, 0.004, 0.035))
    middle = len(runs) // 2
    first = supports[supports < middle].max(initial=-1) + 1
    return line[first : supports[supports >= middle].min(initial=len(runs)) + 1]


def _most_symmetric(line: Floats) -> tuple[Floats, Floats]:
    """(STATIONS,) places and heights, with as much taken off one end as makes the halves agree."""
    trims = np.linspace(-0.15, 0.15, 31) * np.ptp(line[:, 0])
    along = np.linspace(line[0, 0] + trims.clip(0), line[-1, 0] + trims.clip(max=0), STATIONS).T
    heights = np.interp(along, *line.T)
    best = (np.abs(heights - heights[:, ::-1]).mean(axis=1) + 0.002 * np.abs(trims)).argmin()
    return along[best], heights[best]
