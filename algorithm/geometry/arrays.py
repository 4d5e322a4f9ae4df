"""Array types, and the index arithmetic that the geometry shares.

NumPy reduces along an axis of three, and indexes such rows, several times slower than it works on
a column. So these go column by column, and hot code picks rows with `rows`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

TINY = 1e-12


def rows(values: NDArray[Any], which: Ints | Bools) -> NDArray[Any]:
    """`values[which]`."""
    return values.compress(which, axis=0) if which.dtype == bool else values.take(which, axis=0)


def dots(one: Floats, other: Floats) -> Floats:
    """(...,) the dot products of vectors (..., d)."""
    return np.einsum("...d,...d->...", one, other)


def norms(vectors: Floats) -> Floats:
    """(...,) the lengths of vectors (..., d)."""
    return np.sqrt(dots(vectors, vectors))


def crosses(one: Floats, other: Floats) -> Floats:
    """(n, 3) the cross products of vectors (n, 3)."""
    (x, y, z), (u, v, w) = one.T, other.T
    return np.stack([y * w - z * v, z * u - x * w, x * v - y * u], axis=-1)


def unit(vectors: Floats) -> Floats:
    """Vectors (..., d) at length one; zero vectors stay zero."""
    return vectors / np.maximum(norms(vectors), TINY)[..., None]


def box_of(points: Floats) -> Floats:
    """(2, d) the lowest and highest coordinates of `points` (n, d)."""
    columns = np.ascontiguousarray(points.T)
    return np.array([columns.min(axis=-1), columns.max(axis=-1)])


def marked(indices: Ints, count: int) -> Bools:
    """(count,) true at `indices`."""
    mask = np.zeros(count, dtype=bool)
    mask[indices] = True
    return mask


def runs(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start, ..., start + length - 1`, one after the other."""
    offsets = np.cumsum(lengths) - lengths
    return np.repeat(starts - offsets, lengths) + np.arange(lengths.sum())


def sum_by(labels: Ints, values: Floats, count: int) -> Floats:
    """Rows of `values` (n, d) added up per label, as (count, d)."""
    return np.stack([np.bincount(labels, column, count) for column in values.T], axis=1)


def boxes_by(labels: Ints, points: Floats) -> Floats:
    """(2, count, d) the box of the `points` (n, d) of each label; no label may be unused."""
    order = np.argsort(labels, kind="stable")
    starts = np.searchsorted(labels[order], np.arange(labels.max() + 1))
    points = rows(points, order)
    return np.array([side.reduceat(points, starts) for side in (np.minimum, np.maximum)])


def grid(low: float, high: float, count: int) -> Floats:
    """(count,) the middles of equal steps."""
    return low + (np.arange(count) + 0.5) / count * (high - low)
