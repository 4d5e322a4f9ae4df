"""Warps that make a wall round the Z axis into a whole, open vessel."""

from dataclasses import dataclass, replace

import numpy as np

from ...analysis.orientation.heading import about_z
from ...geometry.arrays import Bools, Floats, sum_by, unit
from ...geometry.cutting import ON_PLANE, clip, slab
from ...geometry.mesh import Mesh
from ...geometry.topology import chains, loose_parts, unpaired, weld
from ..finishing.filler import with_faces
from .basic import Copies, Place, PointWarp, Slots

THICKNESS = 0.014
RINGS = 12
LIPS = np.array([0.985, 0.95, 0.9, 0.85, 0.8])
"""Shares of the rim's height: the wall is cut at the first where it goes all the way round."""


@dataclass(frozen=True, eq=False)
class Flare(PointWarp):
    """Scales each level about the axis by its factor; both are (n,)."""

    heights: Floats
    factors: Floats

    def move(self, points: Floats) -> Floats:
        factors = np.interp(points[:, 2:], self.heights, self.factors)
        return np.column_stack([factors * points[:, :2], points[:, 2]])


@dataclass(frozen=True, eq=False)
class Wedge:
    """Fills the circle with one wedge of the back and its mirror image, `folds` times each."""

    folds: int

    def apply(self, mesh: Mesh) -> Mesh:
        turn = Place.about(np.zeros(3), about_z(np.pi / self.folds))
        wedge = _half(turn.apply(_half(mesh, slab(0, low=0))), slab(0, high=0))
        turns = (about_z(2 * np.pi * (n - 0.5) / self.folds) for n in range(self.folds))
        pair = Copies((Place(np.eye(4)), Place.mirror(0, 0))).apply(wedge)
        return weld(Copies(tuple(Place.about(np.zeros(3), t) for t in turns)).apply(pair))

    def carry(self, slots: Slots) -> Slots:
        return slots


@dataclass(frozen=True, eq=False)
class Hollow:
    """Opens the top, and adds a lip and an inner wall within the `radii` (n,) at `heights`."""

    heights: Floats
    radii: Floats

    def apply(self, mesh: Mesh) -> Mesh:
        for top in LIPS * min(self.heights[-1], mesh.bounds[1, 2]):
            wall = clip(mesh, slab(high=top))
            on_top = np.abs(wall.points[:, 2] - top) < 1e-3
            edges = np.flatnonzero(unpaired(wall) & on_top & on_top[wall.next_corners])
            loops = chains(wall, edges)
            if round_ := [loop for loop in loops if _encircles(wall.points[loop])]:
                lip = max(round_, key=lambda loop: np.ptp(wall.points[loop, 0]))
                outer = self._outer(wall, wall.corner_faces[lip[0]], wall.any_corner(on_top))
                return weld(with_faces(outer, self._inside(wall.points[lip])))
        return mesh

    def carry(self, slots: Slots) -> Slots:
        return slots

    def _outer(self, mesh: Mesh, at_lip: int, cut: Bools) -> Mesh:
        """The loose part of the face `at_lip`, and what lies on it. Other `cut` (F,) parts go."""
        wall = np.interp(mesh.points[:, 2], self.heights, self.radii)
        outside = mesh.any_corner(np.linalg.norm(mesh.points[:, :2], axis=1) > wall)
        parts = loose_parts(mesh)
        kept = (np.bincount(parts, outside) > 0) & (np.bincount(parts, cut) == 0)
        return mesh.select(kept[parts] | (parts == parts[at_lip]))

    def _inside(self, lip: Floats) -> Mesh:
        """Rings of the `lip`'s (n, 3) shape, down to where the body narrows to its foot."""
        widest = self.radii.argmax()
        narrow = self.heights[:widest][self.radii[:widest] < 0.55 * self.radii[widest]]
        top, outer = lip[0, 2], np.interp(lip[0, 2], self.heights, self.radii)
        levels = np.linspace(top, max(narrow.max(initial=0), 0.08 * top), RINGS)
        # Between two rings the wall is straight, so each clears the least radius near it.
        near = np.abs(self.heights - levels[:, None]) <= levels[0] - levels[1]
        radii = np.where(near, self.radii, np.inf).min(axis=1) - THICKNESS
        radii[0] = outer - THICKNESS
        scales = radii.clip(0.004) / outer
        rings = [
            np.insert(s * lip[:, :2], 2, z, axis=1) for s, z in zip(scales, levels, strict=True)
        ]
        grid = np.arange((RINGS + 1) * len(lip)).reshape(-1, len(lip))
        ahead = np.roll(grid, -1, axis=1)
        quads = np.stack([ahead[:-1], grid[:-1], grid[1:], ahead[1:]], axis=2).reshape(-1, 4)
        inside = Mesh.from_faces(np.vstack([lip, *rings]), [*quads, list(grid[-1, ::-1])])
        flat = inside.corner_normals
        steep = np.abs(flat[:, 2:]) < 0.99
        smooth = unit(sum_by(inside.corners, flat * steep, len(inside.vertices)))[inside.corners]
        return replace(inside, normals=np.where(steep, smooth, flat))


def _half(mesh: Mesh, side: Floats) -> Mesh:
    """What is on one `side` (2, 3) of x = 0, with its rim exactly there so that copies weld."""
    half = clip(mesh, side)
    on_plane = (np.abs(half.vertices) <= ON_PLANE) & (True, False, False)
    return replace(half, vertices=np.where(on_plane, 0.0, half.vertices))


def _encircles(ring: Floats) -> bool:
    """Whether a loop (n, 3) goes once round the axis, clockwise as an outer wall's top does."""
    bearings = np.unwrap(np.arctan2(*np.vstack([ring, ring[:1]])[:, 1::-1].T))
    return bool(bearings[-1] - bearings[0] < -np.pi)
