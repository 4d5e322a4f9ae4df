"""Which corners and faces hang together, in NumPy alone."""

from collections.abc import Callable

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, rows
from ...geometry.mesh import Mesh

SAME_PLACE = 2e-6
"""As a share of the mesh's size."""


def alike(values: Floats | Ints, step: float) -> Ints:
    """(n,) for each row of `values` (n, d), the first that is the same when rounded to `step`."""
    factors = np.random.default_rng(0).integers(1 << 62, size=values.shape[1]) | 1
    keys = np.floor(values / step + 0.5).astype(np.int64) @ factors
    _, firsts, same = np.unique(keys, return_index=True, return_inverse=True)
    return firsts[same]


def is_among(keys: Ints, known: Ints) -> Bools:
    """(n,) for `known` in ascending order."""
    return known.take(np.searchsorted(known, keys), mode="clip") == keys


def welded(mesh: Mesh) -> Ints:
    """(V,) for each vertex, the first one in its place."""
    return alike(mesh.vertices, SAME_PLACE * size_of(mesh))


def size_of(mesh: Mesh) -> float:
    return float(np.linalg.norm(np.ptp(mesh.bounds, axis=0))) or 1.0


def linked(count: int, first: Ints, second: Ints) -> Ints:
    """(count,) labels without gaps, equal where the links `first`-`second` connect two nodes."""
    roots = np.arange(count)
    while len(first):
        np.minimum.at(roots, np.maximum(first, second), np.minimum(first, second))
        while (roots != (above := roots[roots])).any():
            roots = above
        first, second = roots[first], roots[second]
        first, second = (rows(each, first != second) for each in (first, second))
    return (np.cumsum(roots == np.arange(count)) - 1)[roots]


def islands(mesh: Mesh, spots: Ints) -> Ints:
    """(F,) labels without gaps, equal where faces are connected by equal `spots` (C,)."""
    owners = np.zeros(spots.max() + 1, dtype=int)
    owners[spots] = mesh.corner_faces
    return linked(mesh.face_count, mesh.corner_faces, owners[spots])


def fans_of(mesh: Mesh, joins: Callable[[Ints, Ints], Bools]) -> Ints:
    """(C,) labels, equal for corners at one vertex whose faces are connected round it. That is by
    edges with just two faces, as far as `joins` says so of those (n,) and (n,)."""
    starts, ends = mesh.corners, mesh.corners[mesh.next_corners]
    edges = alike(np.column_stack([np.minimum(starts, ends), np.maximum(starts, ends)]), 1)
    second = np.flatnonzero((np.bincount(edges)[edges] == 2) & (starts[edges] != starts))
    second = second[joins(mesh.corner_faces[edges[second]], mesh.corner_faces[second])]
    first, following = edges[second], mesh.next_corners
    return linked(len(starts), np.append(first, second), following[np.append(second, first)])
