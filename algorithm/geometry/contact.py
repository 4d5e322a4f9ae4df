"""Which samples of a unit-sized surface touch, with a tolerance."""

import numpy as np

from .arrays import Floats, Ints
from .topology import components, renumbered

TOUCH = 0.012
"""The side of the cells within which samples count as touching."""


def touch_cells(points: Floats, size: float = TOUCH) -> Ints:
    """(n, 2) each point's cell in two staggered grids, numbered from zero over both."""
    columns = np.ascontiguousarray(points.T) / size
    first, second = (_numbered(np.floor(columns + shift).astype(np.int64)) for shift in (0.5, 1))
    return np.stack([first, second + first.max(initial=0) + 1], axis=1)


def _numbered(cells: Ints) -> Ints:
    """(n,) a number for each of `cells` (3, n)."""
    x, y, z = cells - cells.min(axis=1, keepdims=True, initial=0)
    return renumbered((x * (y.max(initial=0) + 1) + y) * (z.max(initial=0) + 1) + z)


def clusters(cells: Ints, parts: Ints | None = None) -> Ints:
    """(n,) a label per sample, equal where shared `cells` (n, 2) or `parts` (n,) connect them."""
    count = cells.max(initial=0) + 1
    if parts is None:
        return renumbered(components(count, cells[:, 0], cells[:, 1])[cells[:, 0]])
    nodes = count + parts
    labels = components(nodes.max(initial=0) + 1, cells.ravel(), np.repeat(nodes, 2))
    return renumbered(labels[nodes])
