"""Array types, and the index arithmetic that the geometry shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

TINY = 1e-12


def unit(vectors: Floats) -> Floats:
    """Vectors (..., d) at length one; zero vectors stay zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), TINY)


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
    return np.array([side.reduceat(points[order], starts) for side in (np.minimum, np.maximum)])
