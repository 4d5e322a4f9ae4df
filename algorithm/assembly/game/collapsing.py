"""Edge collapses by quadric error (Garland and Heckbert), many at a time.

A vertex is only ever merged into a neighbor, so that what is left can keep its attributes.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, boxes_by, crosses, dots, norms, rows, runs
from .linking import is_among, linked
from .quadrics import powers_of, quadrics_of, settled

LEAST_AGREEMENT = 0.2
"""The cosine of the most that a triangle may turn in one collapse."""
SHARE = 0.25
"""Of the edges, the cheapest share that one round considers."""
OVERDUE = 4
"""A collapse whose cost's logarithm is this far below others' may close a hole."""
TURNS = 4


@dataclass(frozen=True, eq=False)
class Triangles:
    """`vertices` (T, 3) index some points, and `numbers` (T,) are their first places in the list.
    Corners at one vertex with the same attributes have the same number in `wedges` (T, 3)."""

    vertices: Ints
    wedges: Ints
    numbers: Ints


def collapsed(
    points: Floats, triangles: Triangles, fixed: Bools, wanted: int, tolerance: float
) -> tuple[Floats, Triangles]:
    """No more than `wanted`, unless that takes a collapse which changes an outline by more than
    the area `tolerance`. Of the `points` (V, 3), those that are `fixed` (V,) stay; the
    others are returned in their new places."""
    shells = linked(len(points), *(triangles.vertices[:, e].ravel() for e in ([0, 1], [1, 2])))
    boxes, powers = boxes_by(shells, points)[:, shells], powers_of(points)
    quadrics = quadrics_of(points, triangles.vertices, triangles.wedges, shells)
    share, level = SHARE, -np.inf
    # Counted within each loose part, so that copies of one draw the same lots.
    lots = (np.arange(len(points)) - np.unique(shells, return_index=True)[1][shells]) * 0.618034 % 1
    while (excess := len(triangles.numbers) - wanted) > 0:
        fans = _Fans(triangles.vertices, len(points))
        starts, ends = fans.edges
        costs = dots(rows(quadrics, starts), rows(powers, ends))
        costs += dots(quadrics, powers)[ends]
        lengths = norms(rows(points, starts) - rows(points, ends))
        # Rounded, so that copies of a part and mirror twins come out alike.
        costs = np.round(np.log(np.abs(costs) + 1e-8 * lengths**4 + 1e-30), 2)
        allowed = np.flatnonzero(~fixed[starts] & (costs <= 2 * np.log(tolerance)))
        cheap = _cheapest(allowed, costs, share * min(len(allowed), 6 * excess))
        # Or the rings of a chain, which cannot close, would outlast the lamp that hangs on it.
        may_pinch = costs[cheap] < level - OVERDUE
        sound = cheap[fans.stay_upright(cheap, points) & (may_pinch | ~fans.pinch(cheap))]
        if not len(sound) and len(cheap) == len(allowed):
            break
        share = 2 * share if 8 * len(sound) < len(cheap) else max(share / 2, SHARE)
        # Like costs are shuffled, or only the lowest of a smooth slope would have its turn.
        order = np.floor(costs) + lots[starts] + 1e-9 * costs
        chosen = fans.apart(sound, order[sound])
        chosen = chosen[np.argsort(costs[chosen], kind="stable")[: (excess + 1) // 2]]
        level = costs[chosen].max(initial=level)
        quadrics[ends[chosen]] += quadrics[starts[chosen]]
        triangles = _merged(triangles, starts[chosen], ends[chosen], len(points))
    best = np.where(fixed[:, None], points, settled(points, quadrics).clip(*boxes))
    return _upright(points, best, triangles.vertices), triangles


def _upright(points: Floats, moved: Floats, triangles: Ints) -> Floats:
    """(V, 3) as `moved`, but for the corners of triangles that would turn over."""
    ends = (each[triangles.T] for each in (points, moved))
    before, after = (crosses(second - first, third - first) for first, second, third in ends)
    back = triangles[dots(before, after) <= LEAST_AGREEMENT * norms(before) * norms(after)]
    moved[back] = points[back]
    return moved


def _cheapest(edges: Ints, costs: Floats, count: float) -> Ints:
    """With all that tie with the last."""
    if count + 1 >= len(edges):
        return edges
    own, last = costs[edges], max(int(np.ceil(count)) - 1, 0)
    return edges[own <= np.partition(own, last)[last]]


class _Fans:
    """The triangles and the neighbors round each vertex. An edge is listed in both directions."""

    def __init__(self, triangles: Ints, count: int) -> None:
        self._count, starts = count, triangles.ravel()
        self._next, self._last = (triangles[:, each].ravel() for each in ([1, 2, 0], [2, 0, 1]))
        self._corners = np.argsort(starts, kind="stable")
        self._sizes = np.bincount(starts, minlength=count)
        keys = np.append(starts * count + self._next, starts * count + self._last)
        self._keys, self._triangle_counts = np.unique(keys, return_counts=True)
        self.edges = np.divmod(self._keys, count)
        self._degrees = np.bincount(self.edges[0], minlength=count)

    @cached_property
    def _first_edges(self) -> Ints:
        return np.cumsum(self._degrees) - self._degrees

    def _neighbors(self, vertices: Ints) -> tuple[Ints, Ints]:
        """Pairs of a place in `vertices` and a neighbor."""
        degrees = self._degrees[vertices]
        owners = np.arange(len(vertices)).repeat(degrees)
        return owners, self.edges[1][runs(self._first_edges[vertices], degrees)]

    def pinch(self, edges: Ints) -> Bools:
        """Which collapses would join two sides of the surface."""
        starts, ends = (each[edges] for each in self.edges)
        owners, neighbors = self._neighbors(starts)
        shared = is_among(ends[owners] * self._count + neighbors, self._keys)
        return np.bincount(owners, shared, len(edges)) > self._triangle_counts[edges]

    def stay_upright(self, edges: Ints, points: Floats) -> Bools:
        """Which collapses would turn no triangle over."""
        starts, ends = (each[edges] for each in self.edges)
        sizes = self._sizes[starts]
        owners = np.arange(len(edges)).repeat(sizes)
        corners = self._corners[runs((np.cumsum(self._sizes) - self._sizes)[starts], sizes)]
        one, other = self._next[corners], self._last[corners]
        base = rows(points, one)
        side = rows(points, other) - base
        before, after = (crosses(side, rows(points, e[owners]) - base) for e in (starts, ends))
        agrees = dots(before, after) > LEAST_AGREEMENT * norms(before) * norms(after)
        agrees |= (one == ends[owners]) | (other == ends[owners]) | (norms(before) < 1e-12)
        # The tip of a tetrahedron may go, or a nail that nobody sees could never.
        is_tip = (sizes == 3) & (self._degrees[starts] == 3)
        return is_tip | (np.bincount(owners, ~agrees, len(edges)) == 0)

    def apart(self, edges: Ints, costs: Floats) -> Ints:
        """Cheap ones of these, of which none ends beside another's start."""
        edges = edges[np.argsort(costs, kind="stable")]
        chosen = [edges[:0]]
        for _ in range(TURNS):
            starts, ends = (each[edges] for each in self.edges)
            firsts = np.sort(np.unique(starts, return_index=True)[1])
            wins = firsts[self._are_first(starts[firsts], ends[firsts])]
            chosen.append(edges[wins])
            taken = np.zeros(self._count, dtype=bool)
            taken[starts[wins]] = taken[self._neighbors(starts[wins])[1]] = True
            edges = edges[~(taken[starts] | taken[ends])]
        return np.concatenate(chosen)

    def _are_first(self, starts: Ints, ends: Ints) -> Bools:
        """Which collapses have neither end beside the start of an earlier one."""
        owners, neighbors = self._neighbors(starts)
        ranks, claims = np.arange(len(starts)), np.full(self._count, len(starts))
        claims[starts] = ranks
        np.minimum.at(claims, neighbors, owners)
        return (claims[starts] == ranks) & (claims[ends] == ranks)


def _merged(triangles: Triangles, starts: Ints, ends: Ints, count: int) -> Triangles:
    """A corner that moves takes the attributes at the other end of the edge, unless a seam lies
    between. Then it keeps its own, and so stays on its island."""
    places = np.arange(count)
    places[starts] = ends
    before, wedges = triangles.vertices, triangles.wedges
    after = places[before]
    heirs = np.arange(wedges.max() + 1)
    for turn in ([1, 2, 0], [2, 0, 1]):
        along = (after != before) & (after == before[:, turn])
        heirs[wedges[along]] = wedges[:, turn][along]
    whole = (after != after[:, [1, 2, 0]]).all(axis=1)
    return Triangles(rows(after, whole), heirs[rows(wedges, whole)], triangles.numbers[whole])
