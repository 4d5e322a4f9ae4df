"""Which samples of a unit-sized surface touch, with a tolerance."""

import numpy as np

from .arrays import Floats, Ints
from .topology import components, grid_cells, renumbered

TOUCH = 0.012
"""The side of the cells within which samples count as touching."""


def touch_cells(points: Floats, size: float = TOUCH) -> Ints:
    """(n, 2) each point's cell in two staggered grids, numbered from zero over both."""
    first = renumbered(grid_cells(points, size))
    second = renumbered(grid_cells(points + size / 2, size))
    return np.stack([first, second + first.max(initial=0) + 1], axis=1)


def clusters(cells: Ints, parts: Ints | None = None) -> Ints:
    """(n,) a label per sample, equal where shared `cells` (n, 2) or `parts` (n,) connect them."""
    count = cells.max(initial=0) + 1
    if parts is None:
        return renumbered(components(count, cells[:, 0], cells[:, 1])[cells[:, 0]])
    nodes = count + parts
    labels = components(nodes.max(initial=0) + 1, cells.ravel(), np.repeat(nodes, 2))
    return renumbered(labels[nodes])
