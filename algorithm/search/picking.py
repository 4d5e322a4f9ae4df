"""Searching a large library by its representatives (section 8)."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from ..geometry.arrays import TINY, Floats, Ints
from .affinity import representatives
from .prospects import Prospects
from .summary import Summary

MEMBERS = 40
"""How many models are scored besides the representatives."""
MOST_AT_ONCE = 600
"""Affinity propagation takes the square of this in time and memory."""


def search_library(
    prospects: Prospects, library: Sequence[Summary], count: int
) -> dict[int, float]:
    """Scores by place in `library`: of each representative, then of the likeliest members."""
    budget = max(MEMBERS, 4 * count)
    if len(library) <= 2 * budget:
        return dict(enumerate(map(prospects.score, library)))
    outlines = np.array([prospects.outline(each) for each in library])
    leaders = clusters(outlines / (outlines.std(axis=0) + TINY))
    scores = {int(place): prospects.score(library[place]) for place in np.unique(leaders)}
    # A representative shows how far its cluster's outlines can be trusted, but it is one sample.
    rough, true = prospects.scores(outlines) + TINY, [scores[leader] for leader in leaders]
    hopes = rough * (true / rough[leaders] + np.mean(true) / rough[leaders].mean())
    waiting = [int(place) for place in np.argsort(-hopes, kind="stable") if place not in scores]
    return scores | {place: prospects.score(library[place]) for place in waiting[:budget]}


def clusters(outlines: Floats) -> Ints:
    """(n,) the representative of each of `outlines` (n, d)."""
    # Hundreds of copies keep affinity propagation from settling, so they enter as one.
    points, firsts, copies = np.unique(
        outlines.round(3), return_index=True, return_inverse=True, axis=0
    )
    order = np.argsort(np.linalg.norm(points, axis=1), kind="stable")
    leaders = np.zeros(len(points), int)
    for batch in np.array_split(order, -(-len(order) // MOST_AT_ONCE)):
        similarity = -cdist(points[batch], points[batch], "sqeuclidean")
        leaders[batch] = batch[representatives(similarity, float(np.median(similarity)))]
    return firsts[leaders[copies.ravel()]]
