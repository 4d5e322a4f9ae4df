"""The kernel on many pairs of graphs at once, and its gradient (the appendix).

The appendix carries one derivative per parameter forward through Eq. 1. Running the same
recursion backward, from the loss, gives all 58 for the price of one.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Floats, Ints
from ..measures.compatibility import (
    edge_pairs,
    radial_bases,
    squared_distances,
    steps,
    walk,
    walk_shares,
)
from ..measures.parameters import KernelParameters
from ..parts.descriptors import NAMES
from ..parts.graph import LONGEST_WALK, Graph

FIELDS = ("node_weights", "node_sigmas", "edge_weights", "edge_sigmas", "walk_weights")
_SIZES = (*[len(NAMES)] * 4, LONGEST_WALK + 1)
IS_WEIGHT = np.repeat([name.endswith("weights") for name in FIELDS], _SIZES)
"""(58,) which entries of a vector are weights; the others are sigmas."""


def as_vector(parameters: KernelParameters) -> Floats:
    return np.concatenate([getattr(parameters, name) for name in FIELDS])


def with_vector(parameters: KernelParameters, vector: Floats) -> KernelParameters:
    parts = np.split(vector, np.cumsum(_SIZES)[:-1])
    return replace(parameters, **dict(zip(FIELDS, parts, strict=True)))  # type: ignore[arg-type]


class ProductGraphs:
    """All pairs of nodes of some pairs of graphs, in one row, with what no parameter changes."""

    def __init__(self, pairs: Sequence[tuple[Graph, Graph]]) -> None:
        self._widths = [len(other.features) for _, other in pairs]
        nodes = [squared_distances(one.features, other.features) for one, other in pairs]
        self._offsets = np.cumsum([0, *(table[0].size for table in nodes)])
        self._node_squares = np.hstack([table.reshape(len(NAMES), -1) for table in nodes])
        self._shares = np.hstack([walk_shares(*pair).reshape(_SIZES[-1], -1) for pair in pairs])
        squares, starts, ends = zip(*(edge_pairs(*pair) for pair in pairs), strict=True)
        shifts = np.repeat(self._offsets[:-1], [len(each) for each in starts])
        self._edge_squares = np.hstack(squares)
        self._starts, self._ends = np.hstack(starts) + shifts, np.hstack(ends) + shifts

    def places(self, pair: int, rows: Ints, columns: Ints) -> Ints:
        """Where these nodes of the two graphs of `pair` meet in the row."""
        return self._offsets[pair] + rows * self._widths[pair] + columns

    def kernel(self, parameters: KernelParameters) -> tuple[Floats, Callable[[Floats], Floats]]:
        """Eq. 4 (k,), and a function from a loss's slopes (k,) on it to its gradient (58,)."""
        nodes, node_gradient = _base_kernel(
            self._node_squares, parameters.node_weights, parameters.node_sigmas
        )
        alike, edge_gradient = _base_kernel(
            self._edge_squares, parameters.edge_weights, parameters.edge_sigmas
        )
        step = steps(alike, self._starts, self._ends, len(nodes))
        walks, sums = walk(nodes, step)
        terms = walks * self._shares

        def gradient(slopes: Floats) -> Floats:
            on_walks = parameters.walk_weights[:, None] * self._shares * slopes
            on_alike = np.zeros(len(alike))
            for length in range(LONGEST_WALK, 0, -1):
                on_sums, shorter = on_walks[length] * nodes, walks[length - 1]
                on_walks[length - 1] += step @ on_sums
                on_alike += on_sums[self._starts] * shorter[self._ends]
                on_alike += on_sums[self._ends] * shorter[self._starts]
            on_nodes = on_walks[0] + (on_walks[1:] * sums).sum(axis=0)
            return np.hstack([node_gradient(on_nodes), edge_gradient(on_alike), terms @ slopes])

        return parameters.walk_weights @ terms, gradient


def _base_kernel(
    squares: Floats, weights: Floats, sigmas: Floats
) -> tuple[Floats, Callable[[Floats], Floats]]:
    """Eq. 2 or 3 (k,), and a function from slopes (k,) on it to those on weights and sigmas."""
    bases = radial_bases(squares, sigmas)

    def gradient(slopes: Floats) -> Floats:
        slopes = np.where(np.abs(slopes) > 1e-20, slopes, 0).astype(np.float32)
        return np.append(bases @ slopes, (bases * squares) @ slopes * weights / sigmas**3)

    return (weights.astype(np.float32) @ bases).astype(float), gradient
