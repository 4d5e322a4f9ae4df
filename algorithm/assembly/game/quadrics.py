"""How far a place is from the surface that a vertex stands for.

A quadric is a weighted sum of squared distances from planes: the upper half of a (4, 4) matrix.
"""

import numpy as np

from ...geometry.arrays import (
    TINY,
    Bools,
    Floats,
    Ints,
    boxes_by,
    crosses,
    dots,
    norms,
    rows,
    sum_by,
    unit,
)
from .linking import is_among

SEAM = 0.3
"""How firmly a seam keeps its course, where an open edge has 1."""
INERTIA = 0.01
"""Keeps a vertex from sliding far along planes that are nearly one."""
_ROWS, _COLUMNS = np.triu_indices(4)


def powers_of(points: Floats) -> Floats:
    """(V, 10) whose dot product with a quadric is its value at these `points` (V, 3)."""
    whole = np.column_stack([points, np.ones(len(points))])
    return whole[:, _ROWS] * whole[:, _COLUMNS] * np.where(_ROWS == _COLUMNS, 1, 2)


def quadrics_of(points: Floats, triangles: Ints, wedges: Ints, shells: Ints) -> Floats:
    """(V, 10) for vertices with these loose parts, `shells` (V,). A long triangle weighs more
    than its area, since a thin rod is much of a silhouette."""
    starts, ends = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
    sides = rows(points, ends) - rows(points, starts)
    lengths, vectors = norms(sides), crosses(sides[0::3], sides[1::3])
    weights = np.sqrt(norms(vectors)) * lengths.reshape(-1, 3).max(axis=1) / 3
    normals = unit(vectors)
    flat = _planes(normals, rows(points, triangles[:, 0]), weights)
    seams = _is_open(wedges.ravel(), wedges[:, [1, 2, 0]].ravel())
    firmness = np.maximum(_is_open(starts, ends), SEAM * seams)
    rim = np.flatnonzero(firmness)
    across = unit(crosses(sides[rim], normals[rim // 3]))
    walls = _planes(across, points[starts[rim]], firmness[rim] * lengths[rim] ** 2 / 2)
    sums = [(each, flat) for each in triangles.T] + [(starts[rim], walls), (ends[rim], walls)]
    sums.append(_extremes(points, shells))
    return np.sum([sum_by(owners, planes, len(points)) for owners, planes in sums], axis=0)


def settled(points: Floats, quadrics: Floats) -> Floats:
    """(V, 3) where each quadric is least, such as at the corner that a bevel had rounded."""
    whole = np.zeros((len(points), 4, 4))
    whole[:, _ROWS, _COLUMNS] = whole[:, _COLUMNS, _ROWS] = quadrics
    linear = whole[:, :3, :3]
    slopes = linear @ points[:, :, None] + whole[:, :3, 3:]
    held = linear + np.eye(3) * (INERTIA * np.einsum("vkk->v", linear) + TINY)[:, None, None]
    return points - np.linalg.solve(held, slopes)[:, :, 0]


def _extremes(points: Floats, shells: Ints) -> tuple[Ints, Floats]:
    """Vertices and planes that hold each loose part to the sides of its box. There it meets the
    floor and other parts, and the least gap would show."""
    boxes = boxes_by(shells, points)[:, shells]
    sizes = norms(boxes[1] - boxes[0])
    sides, vertices, axes = np.nonzero(np.abs(points - boxes) < 1e-5)
    groups = 6 * shells[vertices] + 3 * sides + axes
    weights = sizes[vertices] ** 2 / np.bincount(groups)[groups]
    return vertices, _planes(np.eye(3)[axes], points[vertices], weights)


def _planes(normals: Floats, through: Floats, weights: Floats) -> Floats:
    planes = np.column_stack([normals, -dots(normals, through)])
    return planes[:, _ROWS] * planes[:, _COLUMNS] * weights[:, None]


def _is_open(starts: Ints, ends: Ints) -> Bools:
    """(n,) the edges that no other runs back along."""
    count = max(starts.max(), ends.max()) + 1
    return ~is_among(ends * count + starts, np.sort(starts * count + ends))
