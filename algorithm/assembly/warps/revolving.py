"""The warps that give a body of revolution another profile or section, or a blade an outline."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from ...curves.turnings import Turning
from ...geometry.arrays import Bools, Floats
from ...geometry.mesh import Mesh
from ...geometry.polylines import interpolated, knots_of
from ...geometry.refining import Parallels, Spokes, face_ranges, refined
from ...geometry.shading import CREASE, reshaped
from .basic import PointWarp

MOST_RINGS = 26
TOLERANCE = 0.0009
FINE_ENOUGH = 0.025
"""A vessel's faces that are shorter than this follow the profile without being cut."""
LIMB_BLEND = 0.06
ON_WALL, BEYOND = 1.15, 1.6
"""In radii of a turning: what moves with it in full, and what does not move."""


def rings_for(heights: Floats, radii: Floats) -> Floats:
    """The fewest of `heights`, both ends among them, at which edge loops follow a profile."""
    tolerance = min(TOLERANCE, 0.025 * float(np.median(radii)))
    return heights[knots_of(np.column_stack([heights, radii]), tolerance, MOST_RINGS)]


@dataclass(frozen=True, eq=False)
class Revolve(PointWarp):
    """Moves the wall round `axis` (2,) from the radii `before` to `after`, (n,) at `heights`.

    The wall keeps its thickness. Handles and spouts go along with it, without its ripples.
    """

    axis: Floats
    heights: Floats
    before: Floats
    after: Floats

    def move(self, points: Floats) -> Floats:
        spokes = points[:, :2] - self.axis
        radii = np.maximum(np.linalg.norm(spokes, axis=1), 1e-9)
        growth = self.after - self.before
        wall, exact, smooth = (
            np.interp(points[:, 2], self.heights, values)
            for values in (self.before, growth, ndimage.gaussian_filter1d(growth, len(growth) / 5))
        )
        limb = np.clip((radii - 1.15 * wall) / LIMB_BLEND, 0, 1)
        outward = (exact + limb * (smooth - exact)) * np.minimum(radii / (0.8 * wall + 1e-9), 1)
        return np.column_stack([points[:, :2] + spokes * (outward / radii)[:, None], points[:, 2]])

    def apply(self, mesh: Mesh) -> Mesh:
        low, high = face_ranges(mesh, mesh.points[:, 2])
        knives = Parallels(2, rings_for(self.heights, self.after)[1:-1])
        mesh = refined(mesh, knives, high - low > FINE_ENOUGH)[0]
        return reshaped(mesh, self.move(mesh.vertices))


@dataclass(frozen=True, eq=False)
class Turn(PointWarp):
    """Takes one turning to another with the same axis and heights, as a lathe would.

    What lies beside it, or on or beyond an end that is `pinned` (bottom, top), stays.
    """

    before: Turning
    after: Turning
    pinned: tuple[bool, bool] = (False, False)

    def move(self, points: Floats) -> Floats:
        spokes, old, new = self._measured(points)
        reaches = np.abs(spokes) / old
        weights = np.clip((BEYOND - reaches) / (BEYOND - ON_WALL), 0, 1) * self._between(points)
        shifts = spokes * weights * (new / old - 1) / np.maximum(reaches, 1)
        return points + np.column_stack([shifts.real, shifts.imag, 0 * weights])

    def apply(self, mesh: Mesh) -> Mesh:
        heights = self.after.heights
        if self.after.radii is not self.before.radii:
            rings = rings_for(heights, self.after.radii)
            rings = np.union1d(rings[1:-1], np.array([heights[:2], heights[-2:]])[[*self.pinned]])
            mesh = refined(mesh, Parallels(2, rings), self._on_wall(mesh))[0]
        section, crease = self.after.section, CREASE
        if section is not self.before.section:
            centers = self.after.centers[[0, -1]]
            lean = (centers[1] - centers[0]) / np.ptp(heights)
            upright = np.eye(4)
            upright[:2, 2] = -lean
            among = self._on_wall(mesh) & mesh.any_corner(self._between(mesh.points))
            knives = Spokes(centers[0] - lean * heights[0], section.angles)
            mesh = refined(mesh.transformed(upright), knives, among)[0]
            mesh = mesh.transformed(np.linalg.inv(upright))
            if len(section.angles) == section.folds and not section.is_round:
                crease = min(crease, 1.6 * np.pi / section.folds)
        return reshaped(mesh, self.move(mesh.vertices), crease)

    def _measured(self, points: Floats) -> tuple[NDArray[np.complexfloating], Floats, Floats]:
        """(n,) each: the complex way from the axis to a point, and both radii in that direction."""
        heights = self.before.heights
        spokes = (points[:, :2] - interpolated(points[:, 2], heights, self.before.centers)) @ [
            1,
            1j,
        ]
        old, new = (
            np.interp(points[:, 2], heights, each.radii) * each.section.radius(np.angle(spokes))
            for each in (self.before, self.after)
        )
        return spokes, old + 1e-6, new + 1e-6

    def _between(self, points: Floats) -> Bools:
        heights = self.before.heights
        slack = np.where(self.pinned, (heights[1] - heights[0]) / 2, -0.012)
        return (points[:, 2] > heights[0] + slack[0]) & (points[:, 2] < heights[-1] - slack[1])

    def _on_wall(self, mesh: Mesh) -> Bools:
        """(F,) the faces that are nowhere far from the surface, nor all deep within it."""
        heights = self.before.heights
        spokes, old, _ = self._measured(mesh.points)
        nearest, furthest = face_ranges(mesh, np.abs(spokes) / old)
        low, high = face_ranges(mesh, mesh.points[:, 2])
        passing = (low < heights[0]) | (high > heights[-1])
        within = (high > heights[0] - 0.012) & (low < heights[-1] + 0.012)
        return within & (np.where(passing, nearest, furthest) < BEYOND) & (furthest > 0.5)


@dataclass(frozen=True, eq=False)
class Widen(PointWarp):
    """Takes a flat handle from the half widths `before` to `after` (n,), about `middles` (n,)."""

    heights: Floats
    middles: Floats
    before: Floats
    after: Floats

    def move(self, points: Floats) -> Floats:
        middles, old, new = interpolated(
            points[:, 2], self.heights, np.column_stack([self.middles, self.before, self.after])
        ).T
        shifts = np.clip((points[:, 0] - middles) / old, -1, 1) * (new - old)
        return points + shifts[:, None] * (1, 0, 0)

    def apply(self, mesh: Mesh) -> Mesh:
        knives = Parallels(2, rings_for(self.heights, self.after)[1:])
        mesh = refined(mesh, knives, np.ones(mesh.face_count, dtype=bool))[0]
        return reshaped(mesh, self.move(mesh.vertices))
