"""How probable a set's triplets are under the kernel (Eqs. 11 and 13)."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from ..geometry.arrays import Floats
from ..measures.parameters import KernelParameters
from .gradient import ProductGraphs
from .triplets import Evidence

SHARPNESS = 12.0
"""Distances in Eq. 11 are multiplied by this, so that fitted weights sum to about one."""
SOFTENING = 1e-3
"""Added under the root of Eq. 6, whose slope is infinite for two identical elements."""


class Likelihood:
    """Of the evidence from one set. A matched pair counts once, however many triplets it is in."""

    def __init__(self, evidence: Sequence[Evidence]) -> None:
        shapes = dict.fromkeys(end for each in evidence for end in (each.one, each.other))
        pairs = [(each.one, each.other) for each in evidence] + [(each, each) for each in shapes]
        self._product = ProductGraphs([(one.graph, other.graph) for one, other in pairs])
        places, weights = [], []
        for each in evidence:
            ends = (each.one, each.triplets[..., 0]), (each.other, each.triplets[..., 1])
            meetings = ends, (ends[0], ends[0]), (ends[1], ends[1])
            places.append(
                [self._product.places(pairs.index((a, b)), p, q) for (a, p), (b, q) in meetings]
            )
            weights.append(np.full(len(each.triplets), len(each.matched) / len(each.triplets)))
        # (3, t, 2) where K(p, q), K(p, p) and K(q, q) are, for both pairs of each triplet.
        self._places = np.hstack(places)
        self._weights = np.hstack(weights)

    def mistakes(self, parameters: KernelParameters) -> int:
        """How many triplets the normalized kernel, which the search uses, fails to order."""
        across, mine, theirs = self._product.kernel(parameters)[0][self._places]
        matched, other = (across / np.sqrt(mine * theirs)).T
        return int((matched <= other).sum())

    def loss(self, parameters: KernelParameters) -> tuple[float, Floats]:
        """The negative log likelihood, and its gradient (58,)."""
        values, gradient = self._product.kernel(parameters)
        across, mine, theirs = values[self._places]
        distances = np.sqrt(np.maximum(mine - 2 * across + theirs, 0) + SOFTENING)
        margins = SHARPNESS * (distances[:, 1] - distances[:, 0])
        on_distances = (SHARPNESS * self._weights * expit(-margins))[:, None] * [1, -1]
        on_values = np.multiply.outer([-2, 1, 1], on_distances / (2 * distances))
        slopes = np.bincount(self._places.ravel(), on_values.ravel(), len(values))
        return float(self._weights @ np.logaddexp(0, -margins)), gradient(slopes.astype(float))
