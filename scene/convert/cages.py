"""Cages: the few faces that an artist edits, from which modifiers make the many."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np
from bpy.types import Object

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import Bools, Floats, Ints, box_of, dots, norms, rows, sum_by
from ..datablocks import loose_copy
from .evaluation import evaluated
from .layers import Layer, attribute_values, write_layer
from .meshes import read_evaluated

FARTHEST = 10
"""A neighbor that is so many times as far as the nearest has no say."""
_TRACE = Layer("shape_style_cage_face", "INT", "FACE")


@contextmanager
def probing(owner: Object, data: bpy.types.Mesh) -> Iterator[tuple[bpy.types.Depsgraph, Object]]:
    """A graph, and in it a passing copy of the owner that has `data` under its modifiers."""
    probe = loose_copy(owner, "Probe")
    try:
        probe.data = data
        with evaluated([probe]) as (depsgraph, _):
            yield depsgraph, probe
    finally:
        bpy.data.objects.remove(probe)


def traced(owner: Object, cage: bpy.types.Mesh) -> tuple[Mesh, Ints] | None:
    """What the owner's modifiers make of a cage, bare, and (F,) the cage's face that each comes
    from, or -1. None if they make no faces."""
    data = cage.copy()
    try:
        write_layer(data, _TRACE, np.arange(1, len(data.polygons) + 1))
        with probing(owner, data) as (depsgraph, probe):
            shown = probe.evaluated_get(depsgraph)
            mesh, trace = read_evaluated(shown, None), shown.data.attributes.get(_TRACE.name)
            return (mesh, attribute_values(trace)[:, 0] - 1) if mesh and trace else None
    finally:
        bpy.data.meshes.remove(data)


def is_spread(mesh: Mesh, starts: Floats) -> Bools:
    """(F,) which faces had an area when their corners were at `starts` (C, 3). A cap had none."""
    before = Mesh(starts, np.arange(len(starts)), mesh.face_sizes, mesh.face_materials)
    return before.face_areas > 1e-3 * mesh.face_areas


def followed(points: Floats, labels: Ints, before: Floats, after: Floats) -> Floats:
    """(n, 3) where the `points` go, each with the affine motion of the nearest of its neighbors.

    Those go from `before` to `after`, both (k, 3), and `labels` (k,) say whose each one is.
    """
    if not len(labels):
        return points
    count, noise = len(points), 1e-6 * norms(np.diff(box_of(before), axis=0)[0])
    offsets, moves = before - rows(points, labels), after - before
    if np.abs(moves).max() < noise:
        return points
    squares = dots(offsets, offsets) + noise**2
    nearest = np.full(count, squares.max())
    np.minimum.at(nearest, labels, squares)
    near = squares < FARTHEST**2 * nearest[labels]
    labels, offsets, moves, squares = (
        rows(each, near) for each in (labels, offsets, moves, squares)
    )
    weights = (nearest[labels] / squares)[:, None] ** 2
    terms = np.column_stack([np.ones(len(labels)), offsets / np.sqrt(nearest[labels, None])])
    sides = np.column_stack([terms, moves]) * weights
    sums = sum_by(labels, (terms[:, :, None] * sides[:, None]).reshape(len(labels), -1), count)
    sums = sums.reshape(count, 4, 7)
    # Across a flat neighborhood nothing is known, and nothing is stretched.
    system = sums[:, :, :4] + np.diag([1e-12, 1e-5, 1e-5, 1e-5])
    return points + np.linalg.solve(system, sums[:, :, 4:])[:, 0]
