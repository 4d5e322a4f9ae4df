"""Fewer triangles for the same surface."""

import numpy as np

from .arrays import Floats, Ints, box_of, marked, norms, rows
from .mesh import Mesh
from .topology import components, grid_cells

CELLS = (0.002, 0.004, 0.008)
"""Edges shorter than these, in a mesh of unit size, are collapsed until the rest will go."""
LEAST_TO_CLUSTER = 2000
ENOUGH = 1.5


def decimated(part: Mesh, wanted: int) -> Mesh:
    """About `wanted` triangles of one connected part of a unit-sized mesh, without attributes."""
    for cell in CELLS:
        if part.triangle_count <= ENOUGH * wanted:
            break
        if part.triangle_count < LEAST_TO_CLUSTER:
            return _simplified(part, wanted)
        part = _simplified(_clustered(part, cell), wanted)
    return part


def _simplified(part: Mesh, wanted: int) -> Mesh:
    import fast_simplification  # Slow to load, and few models need it.

    if len(part.triangles) <= wanted:
        return part
    # The library's thresholds are absolute, and suit a part of about this size.
    scale = 10 / np.ptp(box_of(part.vertices), axis=0).max()
    vertices, triangles = fast_simplification.simplify(
        scale * part.vertices, part.triangles, target_count=wanted
    )
    return _of_triangles(part, vertices / scale, triangles) if len(triangles) else part


def _clustered(part: Mesh, cell: float) -> Mesh:
    """Without the edges that lie within one cell, unless it is so thin that it would waste away.

    The library stalls on slivers, such as a subdivided bevel's.
    """
    triangles, count = part.triangles, len(part.vertices)
    starts, ends = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
    cells = grid_cells(part.vertices, cell)
    short = cells[starts] == cells[ends]
    clusters = components(count, starts[short], ends[short])
    # The vertex with the most area round it stays, so that large flat faces keep their plane.
    areas = norms(part.triangle_vectors)
    order = np.argsort(np.bincount(starts, areas.repeat(3), count), kind="stable")
    staying = np.zeros(clusters.max() + 1, dtype=int)
    np.maximum.at(staying, clusters[order], np.arange(count))
    whole = ~marked(np.flatnonzero(short) // 3, len(triangles))
    light = _of_triangles(
        part, rows(part.vertices, order[staying]), clusters[rows(triangles, whole)]
    )
    return light if light.face_areas.sum() > 0.85 * areas.sum() else part


def _of_triangles(like: Mesh, vertices: Floats, triangles: Ints) -> Mesh:
    sizes = np.full(len(triangles), 3)
    return Mesh(vertices, triangles.ravel().astype(int), sizes, 0 * sizes, like.materials)
