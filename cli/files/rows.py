"""Merging equal corners, for formats that store attributes per vertex."""

import numpy as np

from ...algorithm.geometry.arrays import Floats, Ints

_MIXERS = np.array([0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53], np.uint64)
"""Those of MurmurHash3."""


def distinct_rows(rows: Floats) -> tuple[Ints, Ints]:
    """The first row (k,) of each value in `rows` (n, d), in order, and each row's value (n,)."""
    _, first, labels = np.unique(_hashes(rows), return_index=True, return_inverse=True)
    order = np.argsort(first)
    return first[order], np.argsort(order)[labels]


def _hashes(rows: Floats) -> Ints:
    """(n,) of 64 bits. They sort several times faster than the rows."""
    hashes = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        hashes ^= np.add(column, 0.0, dtype=float).view(np.uint64)  # So -0.0 is 0.0.
        for factor in _MIXERS:
            hashes ^= hashes >> np.uint64(33)
            hashes *= factor
    return hashes
