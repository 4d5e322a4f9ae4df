"""A section swept along a flat path, in quads."""

from dataclasses import replace

import numpy as np

from .arrays import Floats, dots, norms, sum_by, unit
from .mesh import Mesh

BEND_STEPS = 5
SMOOTH_SIDES = 10
"""A section with fewer corners is shaded flat."""


def swept(section: Floats, path: Floats, across: Floats, closed: bool = False) -> Mesh:
    """The X of `section` (m, 2) lies along `across` (3,), square to the plane of `path` (k, 3).

    Corners are mitered. An open path gets a face at each end.
    """
    ends = (path[-1], path[0]) if closed else (2 * path[0] - path[1], 2 * path[-1] - path[-2])
    ways = unit(np.diff(np.vstack([ends[0], path, ends[1]]), axis=0))
    halfway = unit(ways[:-1] + ways[1:])
    outward = np.cross(halfway, across) / dots(halfway, ways[1:])[:, None]
    rings = path[:, None] + section[:, :1] * across + section[:, 1:] * outward[:, None]
    count, sides = rings.shape[:2]
    ring, side = (each.reshape(-1, 1) for each in np.indices((count - (not closed), sides)))
    quads = (ring + np.array([0, 0, 1, 1])) % count * sides + (
        side + np.array([0, 1, 1, 0])
    ) % sides
    caps = [] if closed else [np.arange(sides)[::-1], np.arange(sides) + (count - 1) * sides]
    mesh = Mesh.from_faces(rings.reshape(-1, 3), [each.tolist() for each in (*quads, *caps)])
    normals = mesh.corner_normals.copy()
    if sides >= SMOOTH_SIDES:
        skin = quads.ravel()
        normals[: len(skin)] = unit(sum_by(skin, normals[: len(skin)], count * sides))[skin]
    return replace(mesh, normals=normals)


def bent(path: Floats, radius: float, closed: bool = False) -> Floats:
    """`path` (k, 3) with an arc for each corner, as wide as `radius` and its sides allow."""
    if not radius:
        return path
    corners = path if closed else path[1:-1]
    before, after = (
        np.roll(path, n, axis=0)[slice(None) if closed else slice(1, -1)] for n in (1, -1)
    )
    reach = np.minimum(radius, 0.45 * np.minimum(norms(before - corners), norms(after - corners)))
    starts, ends = (reach[:, None] * unit(each - corners) for each in (before, after))
    angles = np.linspace(0, np.pi / 2, BEND_STEPS + 1)[:, None, None]
    arcs = corners + starts * (1 - np.sin(angles)) + ends * (1 - np.cos(angles))
    points = arcs.transpose(1, 0, 2).reshape(-1, 3)
    return points if closed else np.vstack([path[0], points, path[-1]])
