"""A pad in quads, to lie on a surface that is known by its points."""

from dataclasses import replace

import numpy as np
from scipy.spatial import ConvexHull

from .arrays import Floats, box_of, sum_by, unit
from .mesh import Mesh

STEPS = np.array([-1, -0.985, -0.93, -0.78, -0.4, 0, 0.4, 0.78, 0.93, 0.985, 1])
"""Its edge loops across each side, close together where it rounds off."""
BLUNTNESS = 16
"""The power of the norm that rounds the outline's corners."""


def pad_on(points: Floats, thickness: float, margin: float) -> Mesh:
    """On top of `points` (n, 3), within their outline by `margin`, and following their hollow."""
    box = box_of(points[:, :2])
    middle, half = points[:, :2].mean(axis=0), np.ptp(box, axis=0) / 2
    square = np.stack(np.meshgrid(STEPS, STEPS, indexing="ij"), axis=-1).reshape(-1, 2)
    outness = np.abs(square).max(axis=1)

    ways = square * half
    plan = ways * (outness / _gauge(points[:, :2] - middle, ways, margin).clip(1e-9))[:, None]
    weights = np.linalg.lstsq(_quadratics(points[:, :2] - middle), points[:, 2], rcond=None)[0]
    deck = _quadratics(plan) @ weights - 0.05 * thickness
    crown = (1 - outness**8) ** 0.4 * (1 - 0.12 * (square**2).sum(axis=1))

    count = len(STEPS)
    above = np.arange(count**2).reshape(count, count)
    below = np.where(outness.reshape(count, count) == 1, above, above + count**2)
    quads = np.vstack([_quads(above), _quads(below)[:, ::-1]])
    vertices = np.c_[np.tile(plan + middle, (2, 1)), np.r_[deck + thickness * crown, deck]]
    used, corners = np.unique(quads, return_inverse=True)
    mesh = Mesh.from_faces(vertices[used], corners.reshape(-1, 4).tolist())
    # Smooth, but for the seam between its two sides.
    sides = mesh.corners + len(used) * (mesh.corner_faces >= len(quads) / 2)
    return replace(mesh, normals=unit(sum_by(sides, mesh.corner_normals, 2 * len(used)))[sides])


def _gauge(spots: Floats, ways: Floats, margin: float) -> Floats:
    """(m,) the length of `ways` (m, 2), in reaches to the rounded outline of `spots` (n, 2)."""
    hull = ConvexHull(spots)
    normals, reaches = hull.equations[:, :2], -hull.equations[:, 2]
    shares = (ways @ normals.T / np.maximum(reaches - margin, reaches / 2)).clip(0)
    # A side that the hull has in many pieces counts once.
    kin = ((normals @ normals.T).clip(0) ** BLUNTNESS).sum(axis=1)
    blunt = (shares**BLUNTNESS / kin).sum(axis=1) ** (1 / BLUNTNESS)
    return np.maximum(blunt, shares.max(axis=1))


def _quadratics(spots: Floats) -> Floats:
    """(n, 6) the terms of a surface of the second degree at `spots` (n, 2)."""
    return np.c_[np.ones(len(spots)), spots, spots**2, spots.prod(axis=1)]


def _quads(grid: np.ndarray) -> np.ndarray:
    return np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], -1).reshape(-1, 4)
