"""Convex collision hulls, fitted to another shape."""

from itertools import combinations

import numpy as np

from ...geometry.arrays import Floats, dots, norms, unit
from ...geometry.mesh import Mesh
from .linking import alike, size_of

MOST_SIDES = 64
"""That makes fewer than 255 triangles, which is the most that engines take."""
ROUGHLY = 0.01
"""As a share of a hull's size: a dent that does not count, and the least thickness."""
BOX = np.concatenate([np.eye(3), -np.eye(3)])


def outside(hull: Mesh, points: Floats) -> Floats:
    """(n,) about how far the `points` (n, 3) are outside a convex hull; negative within."""
    normals = sides_of(hull)
    return (points @ normals.T - (hull.used_vertices @ normals.T).max(axis=0)).max(axis=1)


def is_convex(shell: Mesh) -> bool:
    return bool(outside(shell, shell.face_centers).min() > -ROUGHLY * size_of(shell))


def sides_of(hull: Mesh) -> Floats:
    """(n, 3) the outward directions of its largest sides, the largest first."""
    inward = dots(hull.face_centers - hull.used_vertices.mean(axis=0), hull.face_normals) < 0
    normals = np.where(inward[:, None], -1, 1) * hull.face_normals
    areas = np.bincount(alike(normals, 0.0013), hull.face_areas)
    largest = np.argsort(-areas, kind="stable")[: min(np.count_nonzero(areas), MOST_SIDES)]
    return normals[largest]


def refitted(hull: Mesh, points: Floats) -> Mesh:
    """Round the `points` (n, 3), with the sides that the artist chose, so a box stays a box, and
    about as many triangles."""
    normals = sides_of(hull)
    is_box = len(normals) == 6 and np.allclose(
        np.abs(normals @ normals.T).sum(axis=1), 2, atol=0.02
    )
    if not is_box:
        slanting = normals[np.abs(normals).max(axis=1) < 0.999]
        count = min(max(hull.triangle_count // 4 - 3, 4), MOST_SIDES - len(BOX))
        normals = np.concatenate([BOX, _unlike(slanting, count)])
    middle, size = points.mean(axis=0), size_of(hull)
    reaches = np.array([((points - middle) @ each).max() for each in normals]) / size
    cut = _within(normals, reaches.clip(ROUGHLY / 10))
    return Mesh.from_faces(middle + size * cut[0], cut[1], hull.materials[hull.face_materials[0]])


def rescaled(hull: Mesh, before: Floats, after: Floats) -> Mesh:
    """A sphere or a capsule keeps its form, and follows the box of its points (n, 3)."""
    old, new = (np.array([each.min(axis=0), each.max(axis=0)]) for each in (before, after))
    matrix = np.eye(4)
    matrix[:3, :3] *= norms(new[1] - new[0]) / norms(old[1] - old[0]).clip(1e-9)
    matrix[:3, 3] = new.mean(axis=0) - matrix[:3, :3] @ old.mean(axis=0)
    return hull.transformed(matrix)


def _unlike(normals: Floats, count: int) -> Floats:
    """Up to `count`, each the farthest from the box's and from those before it."""
    chosen = BOX
    for _ in range(min(count, len(normals))):
        chosen = np.vstack([chosen, normals[(normals @ chosen.T).max(axis=1).argmin()]])
    return chosen[len(BOX) :]


def _within(normals: Floats, reaches: Floats) -> tuple[Floats, list[list[int]]]:
    """The vertices and faces of what lies behind all of these planes, round the origin."""
    triples = np.array(list(combinations(range(len(normals)), 3)))
    triples = triples[np.abs(np.linalg.det(normals[triples])) > 1e-6]
    points = np.linalg.solve(normals[triples], reaches[triples][..., None])[..., 0]
    points = points[(points @ normals.T < reaches + 1e-9).all(axis=1)]
    repeats = np.tril(norms(points[:, None] - points) < 1e-7, -1).any(axis=1)
    points, faces = points[~repeats], []
    for normal, reach in zip(normals, reaches, strict=True):
        ring = np.flatnonzero(points @ normal > reach - 2e-7)
        if len(ring) >= 3:
            spokes = points[ring] - points[ring].mean(axis=0)
            first = unit(spokes[0])
            angles = np.arctan2(spokes @ np.cross(normal, first), spokes @ first)
            faces.append(ring[np.argsort(angles)].tolist())
    return points, faces
