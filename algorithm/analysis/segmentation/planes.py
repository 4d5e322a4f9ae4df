"""A model's own planes: the levels at which its faces lie, where one part may end in another."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ...geometry.arrays import Floats, Ints
from ...geometry.cutting import behind
from ...geometry.mesh import Mesh
from ...geometry.sampling import Samples

BIN = 0.003
PER_SIDE = 9
EVEN_CUTS = 7
"""Across each axis, for the members and rounded bodies that have no plane where they change."""
WEAKEST = 3e-4


@dataclass(frozen=True, eq=False)
class Planes:
    """Per axis, ascending `levels` (p,) and the area (p,) that lies in each."""

    levels: tuple[Floats, ...]
    areas: tuple[Floats, ...]

    def with_level(self, height: float) -> "Planes":
        """With one more across Z."""
        if np.isclose(self.levels[2], height, atol=BIN / 10).any():
            return self
        at = np.searchsorted(self.levels[2], height)
        levels, areas = np.insert(self.levels[2], at, height), np.insert(self.areas[2], at, WEAKEST)
        return Planes((*self.levels[:2], levels), (*self.areas[:2], areas))

    def layers(self, samples: Samples) -> Ints:
        """(3, n) how many of each axis's planes lie under each sample."""
        return np.array(
            [
                np.searchsorted(levels, behind(samples.points, samples.normals, axis), "right")
                for axis, levels in enumerate(self.levels)
            ]
        )


def find_planes(mesh: Mesh) -> Planes:
    levels, areas = zip(*(_across(mesh, axis) for axis in range(3)), strict=True)
    return Planes(levels, areas)


def _across(mesh: Mesh, axis: int) -> tuple[Floats, Floats]:
    low, high = mesh.bounds[:, axis]
    even = np.linspace(low, high, EVEN_CUTS + 2)[1:-1]
    found = [_peaks(mesh, axis, sign) for sign in (1, -1)]
    levels, areas = np.hstack([*found, [even, np.zeros(EVEN_CUTS)]])
    order = np.argsort(-areas.round(7), kind="stable")
    levels, areas = levels[order], areas[order]
    repeated = np.tril(np.abs(levels[:, None] - levels) < BIN / 2, -1).any(axis=1)
    kept = np.flatnonzero(~repeated & (levels > low + BIN / 2) & (levels < high - BIN / 2))
    kept = kept[np.argsort(levels[kept])]
    return levels[kept], areas[kept] + WEAKEST


def _peaks(mesh: Mesh, axis: int, sign: int) -> Floats:
    """(2, p) the levels at which most area faces one way, and that area."""
    facing = sign * mesh.face_normals[:, axis]
    faces = np.flatnonzero(facing > 0.8)
    heights, weights = mesh.face_centers[faces, axis], mesh.face_areas[faces] * facing[faces] ** 16
    if not len(faces):
        return np.zeros((2, 0))
    bins = ((heights - heights.min()) / BIN + 0.4137).astype(int)
    totals = np.bincount(bins, weights).round(7)
    peaks = np.flatnonzero((totals == ndimage.maximum_filter1d(totals, 5)) & (totals > 0))
    peaks = peaks[np.argsort(-totals[peaks], kind="stable")[:PER_SIDE]]
    # The largest face gives the exact level, so that a cut there leaves no sliver.
    levels = [heights[np.where(bins == peak, weights, -1).argmax()] for peak in peaks]
    return np.array([levels, totals[peaks]])
