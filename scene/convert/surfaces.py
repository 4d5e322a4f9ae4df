"""Comparing points and surfaces, with only what Blender's own process has."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from mathutils.bvhtree import BVHTree

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import Bools, Floats, Ints, dots, rows
from ..jobs.job import BUSY, Steps

POINTS_AT_ONCE = 2000
EASED = 3
"""A bevel takes up to so many tolerances off the rim of a cut, as it does off any other edge."""


def matches(points: Floats, others: Floats, tolerance: float) -> Ints:
    """(n,) for each point, one of the `others` that is within a few times `tolerance`, or -1.

    Two points within a quarter of a cell share one in one of four shifted grids.
    """
    found, missing = np.full(len(points), -1), np.arange(len(points))
    weights = np.array([1, 1 << 21, 1 << 42])
    for shift in (0.1, 0.35, 0.6, 0.85) if len(others) else ():
        cells, known = (
            np.floor(each / (4 * tolerance) + shift).astype(np.int64) @ weights
            for each in (rows(points, missing), others)
        )
        places = look_up(cells, known)
        found[missing], missing = places, missing[places < 0]
        if not len(missing):
            break
    return found


def look_up(wanted: Ints, keys: Ints) -> Ints:
    """(n,) where each is among the `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    order = np.argsort(keys)
    places = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    return np.where(keys[places] == wanted, places, -1)


def least_of_each(labels: Ints, values: Floats, count: int) -> Ints:
    """(count,) for each label, where the least of its `values` (n,) is; -1 for an unused one."""
    order, found = np.argsort(-values, kind="stable"), np.full(count, -1)
    found[labels[order]] = order
    return found


class Surface:
    """Answers point by point, so ask only about those that `matches` has left over."""

    def __init__(self, mesh: Mesh) -> None:
        self.mesh = mesh

    def finding_nearest(self, points: Floats) -> Steps[Ints]:
        """(n,) the face that is nearest to each."""
        found = np.zeros(len(points), dtype=int)
        for some in _batches(len(points)):
            yield BUSY
            found[some] = [self._tree.find_nearest(point)[2] for point in points[some].tolist()]
        return self.mesh.triangle_faces[found]

    def is_near(self, points: Floats, reach: float) -> Bools:
        hits = (self._tree.find_nearest(point, reach)[2] for point in points.tolist())
        return np.array([each is not None for each in hits], dtype=bool)

    def shows_its_back(self, points: Floats, directions: Floats, reach: float = 1e30) -> Bools:
        """(n,) which rays first meet a face from behind, as they do from inside a solid."""
        rays = zip(points.tolist(), directions.tolist(), strict=True)
        normals = [self._tree.ray_cast(*each, reach)[1] or (0, 0, 0) for each in rays]
        return dots(np.reshape(normals, (-1, 3)), directions) > 0

    @cached_property
    def _tree(self) -> BVHTree:
        vertices, triangles = self.mesh.vertices.tolist(), self.mesh.triangles.tolist()
        return BVHTree.FromPolygons(vertices, triangles, all_triangles=True)


def comparing(
    one: Surface,
    other: Surface,
    among: Surface,
    tolerance: float,
    cuts: Surface | None = None,
    strays: float = 0.0,
) -> Steps[bool]:
    """Whether each lies within `tolerance` of the other, wherever `among` does not bury it.
    Points by the `cuts`, and a share of `strays` anywhere, need only be within `EASED` of those."""
    for own, theirs in ((one, other), (other, one)):
        points, normals = _doubtful(own.mesh, theirs.mesh, tolerance / 8)
        spare = strays * (len(own.mesh.vertices) + own.mesh.triangle_count)
        for some in _batches(len(points)):
            yield BUSY
            far = some[~theirs.is_near(points[some], tolerance)]
            above = points[far] + tolerance / 8 * normals[far]
            shown = points[far[~among.shows_its_back(above, normals[far])]]
            spare -= (~cuts.is_near(shown, EASED * tolerance)).sum() if cuts else len(shown)
            if spare < 0 or not theirs.is_near(shown, EASED * tolerance).all():
                return False
    return True


def _doubtful(mesh: Mesh, other: Mesh, tolerance: float) -> tuple[Floats, Floats]:
    """The vertices and the middles of faces (n, 3) that the `other` lacks, and their normals."""
    faces = np.zeros(len(mesh.vertices), dtype=int)
    faces[mesh.corners] = mesh.corner_faces
    used = np.unique(mesh.corners)
    points = np.concatenate([mesh.vertices[used], _middles(mesh)])
    faces = np.append(faces[used], mesh.triangle_faces)
    known = np.concatenate([other.vertices, _middles(other)])
    doubtful = (matches(points, known, tolerance) < 0) & (mesh.face_areas[faces] > tolerance**2)
    return points[doubtful], mesh.face_normals[faces[doubtful]]


def _middles(mesh: Mesh) -> Floats:
    """(T, 3) of triangles, since the middle of a concave face may not be on it."""
    return np.mean([rows(mesh.vertices, each) for each in mesh.triangles.T], axis=0)


def _batches(count: int) -> Iterator[Ints]:
    """Each is spread over the whole, so that the first one mostly finds a difference."""
    step = -(-count // POINTS_AT_ONCE)
    return (np.arange(first, count, step) for first in range(step))
