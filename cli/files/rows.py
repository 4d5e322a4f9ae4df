"""Merging equal corners, for formats that store attributes per vertex."""

import numpy as np

from ...algorithm.geometry.arrays import Floats, Ints


def distinct_rows(rows: Floats) -> tuple[Ints, Ints]:
    """The first row (k,) of each value in `rows` (n, d), in order, and each row's value (n,)."""
    # Adding zero makes -0.0 equal to 0.0; rows sort much faster as bytes than as tuples.
    packed = np.ascontiguousarray(rows + 0.0).view(f"V{rows.itemsize * rows.shape[1]}")[:, 0]
    _, first, labels = np.unique(packed, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return first[order], np.argsort(order)[labels]
