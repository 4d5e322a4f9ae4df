"""Closed solids of triangles, from which generated shapes are put together."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from ..algorithm.geometry.arrays import Floats, Ints, crosses, unit
from ..algorithm.geometry.mesh import Mesh

SQUARE = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)], dtype=float)


def stack(*columns: ArrayLike) -> Floats:
    return np.stack(np.broadcast_arrays(*columns), axis=-1).astype(float)


def oval(power: float = 2, sides: int = 12) -> Floats:
    """(sides, 2) a circle, which a higher `power` makes squarer."""
    angles = np.arange(sides) * 2 * np.pi / sides
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=1).round(9)
    return np.sign(circle) * np.abs(circle) ** (2 / power)


def of_triangles(vertices: Floats, triangles: Ints, tags: Ints | None = None) -> Mesh:
    sizes = np.full(len(triangles), 3)
    return Mesh(vertices, triangles.ravel(), sizes, 0 * sizes, face_tags=tags)


@cache
def _tiling(count: int, sides: int, looped: bool) -> Ints:
    grid = np.arange((count + looped) * sides).reshape(-1, sides) % (count * sides)
    beside = np.roll(grid, -1, axis=1)
    tiles = [stack(grid[:-1], beside[:-1], beside[1:]), stack(grid[:-1], beside[1:], grid[1:])]
    if not looped:
        tiles += [stack(end[0], end[1:-1], end[2:]) for end in (grid[0, ::-1], grid[-1])]
    return np.vstack([each.reshape(-1, 3) for each in tiles]).astype(int)


def skin(rings: Floats, looped: bool = False) -> Mesh:
    """Over convex `rings` (count, sides, 3): capped, or `looped` from the last to the first."""
    vertices, triangles = rings.reshape(-1, 3), _tiling(*rings.shape[:2], looped)
    first, second, third = vertices[triangles.T]
    inside_out = (first * crosses(second, third)).sum() < 0
    return of_triangles(vertices, triangles[:, ::-1] if inside_out else triangles)


def sweep(path: ArrayLike, halves: ArrayLike, section: Floats = SQUARE, axis: int = 2) -> Mesh:
    """A `section` across `axis` at each point of `path` (n, 3), scaled by `halves` (n, 2)."""
    centers = np.asarray(path, dtype=float)
    scales = np.ones((len(centers), 2)) * np.asarray(halves)
    return skin(centers[:, None] + (scales[:, None] * section) @ np.eye(3)[np.arange(3) != axis])


def tube(path: ArrayLike, halves: ArrayLike, section: Floats = SQUARE) -> Mesh:
    """A `sweep` that stays square to its path. The first half is across the path's plane."""
    centers = np.asarray(path, dtype=float)
    steps = unit(np.diff(centers, axis=0))
    along = unit(np.vstack([steps[:1], steps]) + np.vstack([steps, steps[-1:]]))
    axis = np.abs(along).max(axis=0).argmin()
    side = unit(np.eye(3)[axis] - along * along[:, [axis]])
    frames = np.stack([side, crosses(along, side)], axis=1)
    scales = np.ones((len(centers), 2)) * np.asarray(halves)
    return skin(centers[:, None] + (scales[:, None] * section) @ frames)


def bent(path: ArrayLike, radius: float) -> Floats:
    """With its corners rounded."""
    points = np.asarray(path, dtype=float)
    share = np.linspace(0, 1, 4)[:, None]
    bends = [points[:1]]
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        arms = np.array([before, after]) - corner
        arms *= np.minimum(radius / np.linalg.norm(arms, axis=1, keepdims=True), 0.45)
        bends.append(corner + (1 - share) ** 2 * arms[0] + share**2 * arms[1])
    return np.vstack([*bends, points[-1:]])


def block(low: ArrayLike, high: ArrayLike, section: Floats = SQUARE, axis: int = 2) -> Mesh:
    """A prism that fills a box."""
    middle, half = np.add(low, high) / 2, np.abs(np.subtract(high, low)) / 2
    reach = half * np.eye(3)[axis]
    return sweep([middle - reach, middle + reach], half[np.arange(3) != axis], section, axis)


@cache
def _rounding(steps: int) -> tuple[Floats, Floats]:
    """For each vertex of a rounded box: its corner, and the way out from that corner's center."""
    quarter = np.linspace(0, np.pi / 2, steps + 1)
    around = (quarter + np.arange(4)[:, None] * np.pi / 2).ravel()
    up = np.r_[quarter - np.pi / 2, quarter][:, None]
    spread = np.maximum(np.cos(up), 0.3 if steps > 1 else 0.05)
    corners = stack(*SQUARE.repeat(steps + 1, axis=0).T, np.repeat([[-1], [1]], steps + 1, axis=0))
    return corners, stack(spread * np.cos(around), spread * np.sin(around), np.sin(up))


def rounded(low: ArrayLike, high: ArrayLike, radius: float, steps: int) -> Mesh:
    """A box with its edges eased in `steps`."""
    middle, half = np.add(low, high) / 2, np.abs(np.subtract(high, low)) / 2
    radii, (corners, outward) = np.minimum(radius, 0.9 * half), _rounding(steps)
    return skin(middle + corners * (half - radii) + outward * radii)


def lathe(radii: ArrayLike, heights: ArrayLike, section: Floats, looped: bool = False) -> Mesh:
    profile = stack(np.maximum(radii, 1e-4), heights)
    return skin(stack(*(profile[:, 0, None] * section.T[:, None]), profile[:, 1:]), looped)


def ball(center: ArrayLike, radii: ArrayLike, section: Floats, rings: int = 7) -> Mesh:
    angles, sizes = np.linspace(0.1, np.pi - 0.1, rings), np.ones(3) * np.asarray(radii)
    path = stack(0, 0, -sizes[2] * np.cos(angles)) + np.asarray(center)
    return sweep(path, np.sin(angles)[:, None] * sizes[:2], section)
