"""From rehearsals to how real transfers rank by merit. `training.picking` fits it."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..geometry.arrays import Floats
from ..measures.parameters import PRESETS

WEIGHTS = PRESETS / "picking.npz"
REACH = 3.0
"""In standard deviations. An odd model counts as no odder than this."""
FALLOFF, TREND = 0.6, 0.3
"""How fast likeness fades with the mean squared difference, and the weight of the linear term."""
TREES, DEPTH = 50, 20
NODE = np.dtype([("column", "u1"), ("cut", "f2"), ("child", "i4"), ("value", "f2")])
"""What is above the `cut` goes on to the node after `child`. A leaf is its own child."""


@dataclass(frozen=True, eq=False)
class Forecast:
    """A kernel regression and a forest, which are seldom both too hopeful of one target.

    `weights` (n,) are those of the `known` rehearsals (n, d), which are `standardized`.
    The first `TREES` of the `nodes` are the roots.
    """

    means: Floats
    spreads: Floats
    known: Floats
    weights: Floats
    nodes: np.ndarray

    def standings(self, rehearsals: Floats) -> Floats:
        """(k,) for `rehearsals` (k, d), where 0 is the mean of the known transfers."""
        points = standardized(rehearsals, self.means, self.spreads)
        return (likeness(points, self.known) @ self.weights + votes(points, self.nodes)) / 2


def standardized(rehearsals: Floats, means: Floats, spreads: Floats) -> Floats:
    return ((rehearsals - means) / spreads).clip(-REACH, REACH).astype(np.float32)


def likeness(one: Floats, other: Floats) -> Floats:
    """(k, n) between standardized rehearsals (k, d) and (n, d)."""
    products = one @ other.T / one.shape[1]
    squares = np.einsum("ij,ij->i", one, one)[:, None] + np.einsum("ij,ij->i", other, other)
    return np.exp(FALLOFF * (2 * products - squares / one.shape[1])) + TREND * products


def votes(points: Floats, nodes: np.ndarray) -> Floats:
    """(k,) the mean of the leaves that `points` (k, d) reach."""
    rows, places = np.arange(len(points))[:, None], np.arange(TREES)
    for _ in range(DEPTH):
        above = points[rows, nodes["column"][places]] > nodes["cut"][places]
        places = nodes["child"][places] + above
    return nodes["value"][places].mean(axis=1, dtype=float)


@cache
def load_forecast() -> Forecast:
    with np.load(WEIGHTS, allow_pickle=False) as stored:
        return Forecast(**stored)
