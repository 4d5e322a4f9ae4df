"""A model's thin members, and two ways to thicken them that move all else along."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from ..geometry.arrays import TINY, Bools, Floats, unit
from ..geometry.sampling import Samples, box_of, thin
from .easing import ease
from .survey import Survey

THIN = 0.11
"""The thickest member, in a model whose diagonal is one."""
MOST_GROWTH = 0.014
"""How far one side of a member may move, so that thick ones change less."""
BINS = 1024
MOST_CENTERS = 500
NEIGHBORS = 16
ON_A_PANEL = (0.03, 0.006)
"""How near a point must be to a panel's probes, and to their planes, to be held by them."""


@dataclass(frozen=True, eq=False)
class Boards:
    """The slabs across one axis that hold thin members; `sides` is (k, 2), ascending.

    A move along the axis that depends on that coordinate alone keeps every level or plumb face
    flat, and every contact between such faces.
    """

    axis: int
    sides: Floats

    @classmethod
    def find(cls, survey: Survey, axis: int, among: Bools, mirrored: bool) -> "Boards":
        chosen = among & (survey.depths < THIN) & (np.abs(survey.probes.normals[:, axis]) > 0.9)
        chords = np.stack([survey.rest.points[chosen, axis], survey.rest.ends[chosen, axis]], 1)
        chords = np.sort(np.concatenate([chords, -chords]) if mirrored else chords, axis=1)
        first, last = ((chords + 1) * BINS / 2).astype(int).clip(0, BINS - 1).T
        counts = np.cumsum(
            np.bincount(first, None, BINS + 1) - np.bincount(last + 1, None, BINS + 1)
        )
        labels, count = ndimage.label(counts > max(0.04 * counts.max(), 3))
        found = [np.flatnonzero(labels == label)[[0, -1]] + (0, 1) for label in range(1, count + 1)]
        return cls(axis, np.reshape(found, (-1, 2)) * 2 / BINS - 1)

    def swell(self, points: Floats, share: float, fixed: tuple[float, ...] = ()) -> Floats:
        """(n,) moves that make each slab `share` thicker. The coordinates in `fixed` stay."""
        if not len(self.sides):
            return np.zeros(len(points))
        gaps = np.r_[np.inf, self.sides[1:, 0] - self.sides[:-1, 1], np.inf]
        growth = np.minimum(share * np.ptp(self.sides, axis=1) / 2, MOST_GROWTH)
        growth = np.minimum(growth, 0.25 * np.minimum(gaps[:-1], gaps[1:]))
        knots, moves = self.sides.ravel(), np.outer(growth, (-1, 1)).ravel()
        values = points[:, self.axis]
        swollen = np.interp(values, knots, moves)
        if fixed:
            swollen -= np.interp(values, fixed, np.interp(fixed, knots, moves))
        return swollen


@dataclass(frozen=True, eq=False)
class Rods:
    """Legs, stems and handles that run any way: `centers` (k, 3) on their axes, and `radii` (k,).

    `probes` (n,) are those of the survey that lie on one, and `panels` those well clear of any.
    """

    centers: Floats
    radii: Floats
    probes: Bools
    panels: Samples

    @classmethod
    def find(cls, survey: Survey, among: Bools, mirrors: tuple[int, ...]) -> "Rods":
        chosen = among & (survey.depths < THIN) & (survey.depths > 5e-4)
        depths, middles = survey.depths[chosen], (survey.rest.points + survey.rest.ends)[chosen] / 2
        widths, centers = _narrowest_chords(survey, middles, survey.probes.normals[chosen])
        slim = (widths < 3 * depths) & (widths < 1.3 * THIN) & (depths < 3 * widths)
        candidates = np.flatnonzero(chosen)
        chosen[candidates] = slim
        # A panel's rim or a tube behind it is slim too, but swelling that would dent the panel.
        crowd = min(NEIGHBORS, len(chosen))
        _, around = survey.probes.tree.query(survey.probes.points, range(1, crowd + 1))
        slim &= chosen[around[candidates]].mean(axis=1) > 0.6
        chosen[candidates] = slim
        few = thin(int(slim.sum()), MOST_CENTERS >> len(mirrors))
        centers, radii = centers[slim][few], np.maximum(widths, depths)[slim][few] / 2
        for axis in mirrors:
            centers = np.concatenate([centers, centers * (1 - 2 * np.eye(3)[axis])])
            radii = np.tile(radii, 2)
        # A level face holds nothing, so that a leg swells all the way up to a seat.
        clear = ~chosen & (chosen[around].mean(axis=1) < 0.2)
        panels = survey.probes[clear & (np.abs(survey.probes.normals[:, 2]) < 0.999)]
        return cls(centers, radii, chosen, panels)

    def swell(self, points: Floats, share: float) -> Floats:
        """(n, 3) moves away from the nearest rod's axis, which fade within a few radii."""
        if not len(self.centers):
            return np.zeros_like(points)
        shares = np.minimum(share, MOST_GROWTH / self.radii)[:, None]
        scales = shares[..., None] * self._across
        shifts = np.einsum("kij,kj->ki", scales, self.centers)
        terms = np.c_[
            np.ones_like(shares), shares * self.radii[:, None], shifts, scales.reshape(-1, 9)
        ]
        terms = (terms / self._nearness(self.centers).sum(axis=1)[:, None]).astype(np.float32)
        chunks = np.array_split(points, len(points) // 1000 + 1)
        sums = np.concatenate([self._summed(chunk, terms) for chunk in chunks])
        total, growth, shift, scale = np.split(sums, [1, 2, 5], axis=1)
        moves = np.einsum("nij,nj->ni", scale.reshape(-1, 3, 3), points) - shift
        # Nothing moves much farther than the corner of a square rod does.
        moves *= np.minimum(1.6 * growth / (np.linalg.norm(moves, axis=1)[:, None] + TINY), 1)
        return moves / (total + TINY) * ease(np.log(total + TINY), -7, -1.5) * self._freedom(points)

    def _freedom(self, points: Floats) -> Floats:
        """(n, 1) near 0 on a panel, which a rod beside it must not dent, and 1 away from any."""
        if not len(self.panels):
            return np.ones((len(points), 1))
        reach, depth = ON_A_PANEL
        gaps, near = self.panels.tree.query(points, range(1, 9), distance_upper_bound=2.5 * reach)
        near = self.panels[near % len(self.panels)]
        heights = ((points[:, None] - near.points) * near.normals).sum(axis=2)
        holds = np.exp(-((gaps / reach) ** 2) - (heights / depth) ** 2)
        return 1 / (1 + 10 * holds.sum(axis=1, keepdims=True))

    @cached_property
    def _across(self) -> Floats:
        """(k, 3, 3) takes out the part of a vector that runs along the rod at each center."""
        weights = np.sqrt(self._nearness(self.centers).T)
        weights = weights / weights.sum(axis=1, keepdims=True)
        offsets = self.centers - (weights @ self.centers)[:, None]
        spreads = (weights[..., None] * offsets).swapaxes(1, 2) @ offsets
        sizes = np.trace(spreads, axis1=1, axis2=2) + (0.2 * self.radii) ** 2
        return np.eye(3) - spreads / sizes[:, None, None]

    @cached_property
    def _reaches(self) -> Floats:
        return np.maximum(1.4 * self.radii, 0.014)

    def _summed(self, points: Floats, terms: Floats) -> Floats:
        """(n, t) the centers' `terms` (k, t), weighted by their nearness to each point."""
        gaps = np.linalg.norm(self.centers - self.centers.clip(*box_of(points)), axis=1)
        near = gaps < 5.5 * self._reaches
        return self._nearness(points, near) @ terms[near]

    def _nearness(self, points: Floats, which: Bools | slice = slice(None)) -> Floats:
        """(n, k) Gaussian weights, as one product of matrices."""
        centers = self.centers[which]
        own = np.c_[2 * centers, -(centers**2).sum(axis=1), -np.ones(len(centers))]
        theirs = np.c_[points, np.ones(len(points)), (points**2).sum(axis=1)]
        powers = theirs.astype("f4") @ (own.T / (2 * self._reaches[which] ** 2)).astype("f4")
        return np.exp(np.maximum(powers, -30, out=powers), out=powers)


def _narrowest_chords(survey: Survey, inside: Floats, normals: Floats) -> tuple[Floats, Floats]:
    """The length (n,) and middle (n, 3) of the shortest of four chords square to each normal.

    It is 1 where the next shortest is far longer, as across the corner of a board.
    """
    first = unit(np.cross(normals, np.where(np.abs(normals[:, 2:]) < 0.9, (0, 0, 1), (1, 0, 0))))
    second = np.cross(normals, first)
    ways = np.stack([first, second, unit(first + second), unit(first - second)])
    ahead, behind = (
        survey.surface.caster.cast(np.tile(inside, (4, 1)), sign * ways.reshape(-1, 3))[0]
        .clip(max=1)
        .reshape(4, -1)
        for sign in (1, -1)
    )
    best = (ahead + behind).argmin(axis=0), np.arange(len(inside))
    shortest, second_shortest = np.sort(ahead + behind, axis=0)[:2]
    widths = np.where(second_shortest < 1.8 * shortest, shortest, 1)
    return widths, inside + ways[best] * (ahead - behind)[best][:, None] / 2
