"""The thresholds on Eq. 7 and Eq. 8, from the sets (the end of section 5.2)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Floats, Ints
from ..measures.compatibility import affinities, drift, similarities, survivors, to_distance
from ..measures.parameters import KernelParameters
from ..parts.shape import Shape
from .triplets import Evidence

ADMITTED = 0.99
"""The paper takes the farthest pair, but a few match by chance, as a knob does a cushion."""
FARTHEST = 2
"""Of two models' pairs of elements: the nearer ones say nothing of a limit."""
PRIOR_PAIRS = 50
"""How many pairs the threshold that was there before counts for: a few say little of the tail."""


def with_thresholds(parameters: KernelParameters, evidence: Sequence[Evidence]) -> KernelParameters:
    """Thresholds that let every element stand in for any that has a like job, in any set.

    The paper takes only the matched pairs. They are near copies, and would keep a leg from ever
    replacing a plinth.
    """
    distances: list[float] = []
    drifts: list[float] = []
    for each, stranger in zip(evidence, reversed(evidence), strict=True):
        allowed, table = _allowed(each.one, each.other, parameters)
        distances += [*table, *_allowed(each.one, stranger.other, parameters)[1]]
        drifts += _drifts(each, allowed[np.argsort(-table, kind="stable")[:FARTHEST]], parameters)
    return replace(
        parameters,
        element_threshold=max(distances, default=parameters.element_threshold),
        shape_threshold=limit_for(drifts, parameters.shape_threshold),
    )


def _allowed(one: Shape, other: Shape, parameters: KernelParameters) -> tuple[Ints, Floats]:
    """(n, 2) the pairs of elements that the table of roles allows, and their distances (n,)."""
    jobs = ([(each.job, each.certainty) for each in shape.elements] for shape in (one, other))
    allowed = affinities(*jobs) == 1
    return np.argwhere(allowed), to_distance(similarities(one.graph, other.graph, parameters))[
        allowed
    ]


def _drifts(evidence: Evidence, pairs: Ints, parameters: KernelParameters) -> Iterator[float]:
    """Eq. 8 for `pairs` (n, 2) of elements, were the first to give way to the second."""
    for outgoing, incoming in pairs:
        features = evidence.one.graph.features.copy()
        features[outgoing] = evidence.other.graph.features[incoming]
        _, standing = survivors(evidence.one, [outgoing])
        yield drift(evidence.one.graph, features, standing, parameters)


def limit_for(distances: Sequence[float], before: float) -> float:
    """The threshold that admits nearly all of `distances`, where it was `before`."""
    limits = float(np.quantile(distances, ADMITTED)), before
    return float(np.average(limits, weights=(len(distances), PRIOR_PAIRS)))
