"""An order of faces, corners and vertices that follows from the geometry alone.

Samples follow a mesh's order, so with this one they are the same however a model was listed.
"""

import numpy as np

from .arrays import Floats, Ints, rows, runs
from .mesh import Mesh

_LEVELS = 4
# No model's edges or mirror planes lie along these, so rounding seldom decides an order.
_SKEW = np.array([0.2236068, 0.1414214, 0.3316625])
_GRID_OFFSET = np.array([0.5137, 0.5231, 0.0173])


def spatial_order(points: Floats) -> Ints:
    """(n,) an order of points in the canonical frame, by Morton's curve: near ones stay near."""
    placed = (points + _GRID_OFFSET) / 1.05
    cells = np.ascontiguousarray(placed.T * 2**_LEVELS, dtype=np.int16)
    bits = ((cells[a] >> level & 1) << 3 * level + a for level in range(_LEVELS) for a in range(3))
    return np.argsort(sum(bits) + placed @ _SKEW, kind="stable")


def with_sorted_vertices(mesh: Mesh) -> Mesh:
    """The same faces in the same order, each now starting at the first of its vertices."""
    order = spatial_order(mesh.vertices)
    ranks = np.zeros_like(order)
    ranks[order] = np.arange(len(order))
    count, sizes, starts = len(mesh.corners), mesh.face_sizes, mesh.face_starts
    lowest = np.minimum.reduceat(ranks[mesh.corners] * count + np.arange(count), starts) % count
    picked = starts.repeat(sizes) + runs(lowest - starts, sizes) % sizes.repeat(sizes)
    return mesh.rebuilt(
        rows(mesh.vertices, order),
        ranks[mesh.corners[picked]],
        sizes,
        np.arange(mesh.face_count),
        lambda values: rows(values, picked),
    )
