"""Training triplets, mined from a coordinated set without labels (section 5.2)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints
from ..measures.compatibility import best_pair, similarities, to_distance
from ..measures.parameters import KernelParameters
from ..measures.style_features import leaders
from ..parts.shape import Shape
from .matching import Specimen, is_plain_box, misfits

PARTNERS = 9
"""A model is compared with this many after it, so that a large set costs linear time."""
OTHERS = 6
"""Random elements for each end of a matched pair."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """What two models of one set teach.

    `matched` (k, 2) are elements of `one` and `other` that are the same part. In `triplets`
    (t, 2, 2) the first such pair is more compatible than the second, which shares one end.
    """

    one: Shape
    other: Shape
    matched: Ints
    triplets: Ints


def partners(count: int) -> Iterator[tuple[int, int]]:
    """Which of a set's `count` models are compared."""
    return ((a, b) for a in range(count) for b in range(a + 1, min(a + 1 + PARTNERS, count)))


def mine(shapes: Sequence[Shape], start: KernelParameters) -> list[Evidence]:
    """From each two models that share a part. Symmetry groups meet by Eq. 7 under `start`."""
    random = np.random.default_rng(0)
    leading = [leaders(shape) for shape in shapes]
    specimens = [[Specimen(element) for element in some] for some in leading]
    plain = [np.array([is_plain_box(element.samples) for element in some]) for some in leading]
    found = []
    for a, b in partners(len(shapes)):
        one, other = shapes[a], shapes[b]
        if one.frame.category != other.frame.category or not (one.elements and other.elements):
            continue
        table = misfits(specimens[a], specimens[b])
        # Any two boxes match, whatever they are for: that is no evidence for a pair, or against.
        groups = _mutual_best(np.where(plain[a][:, None] | plain[b], np.inf, table))
        choices = [(pair, rival) for pair in groups for rival in _rivals(pair, table >= 1, random)]
        if choices:
            distances = to_distance(similarities(one.graph, other.graph, start))
            triplets = np.array([[_members(one, other, distances, p) for p in c] for c in choices])
            found.append(Evidence(one, other, np.unique(triplets[:, 0], axis=0), triplets))
    return found


def _mutual_best(table: Floats) -> list[tuple[int, int]]:
    """The matching pairs whose ends have no better match."""
    best = (table < 1) & (table == table.min(axis=0)) & (table == table.min(axis=1)[:, None])
    return [(row, column) for row, column in np.argwhere(best)]


def _rivals(
    pair: tuple[int, int], unmatched: Bools, random: np.random.Generator
) -> list[tuple[int, int]]:
    """Pairs that keep one end of `pair` and take a random other that does not match it."""
    row, column = pair
    columns = random.permutation(np.flatnonzero(unmatched[row]))[:OTHERS]
    rows = random.permutation(np.flatnonzero(unmatched[:, column]))[:OTHERS]
    return [(row, each) for each in columns] + [(each, column) for each in rows]


def _members(
    one: Shape, other: Shape, distances: Floats, groups: tuple[int, int]
) -> tuple[int, int]:
    rows, columns = (
        np.flatnonzero(one.groups == groups[0]),
        np.flatnonzero(other.groups == groups[1]),
    )
    return best_pair(distances, rows, columns)
