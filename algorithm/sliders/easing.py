"""The few curves from which the teacher's edits are made."""

import numpy as np

from ..geometry.arrays import Floats


def ramp(values: Floats | float, start: float, end: float) -> Floats:
    """0 up to `start` and 1 from `end` on, straight between. `end` may be the lower."""
    return np.clip((np.asarray(values) - start) / ((end - start) or 1e-9), 0, 1)


def ease(values: Floats | float, start: float, end: float) -> Floats:
    """A ramp without corners."""
    share = ramp(values, start, end)
    return share * share * (3 - 2 * share)


def arch(values: Floats, start: float, end: float) -> Floats:
    """One arc: 0 at both ends and beyond, and 1 in the middle."""
    share = ramp(values, start, end)
    return 4 * share * (1 - share)


def along(x: Floats | float = 0.0, y: Floats | float = 0.0, z: Floats | float = 0.0) -> Floats:
    """(n, 3) moves from their parts, of which at least one is (n,)."""
    return np.stack(np.broadcast_arrays(x, y, z), axis=-1)


def level(moves: Floats, amounts: Floats | float) -> Floats:
    """(n, 3) the horizontal part of `moves` (n, 2 or 3), each times its amount (n,)."""
    return along(moves[:, 0] * amounts, moves[:, 1] * amounts)
