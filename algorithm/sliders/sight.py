"""All that the flow network is told of some points. Much of it is far finer than a voxel."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import product

import numpy as np

from ..geometry.arrays import Floats
from .names import CATEGORIES
from .voxels import MARGIN, SIDE, Cube, voxelize

SLICES = 192
PATCHES = 4
"""Along each side of a slice."""
REACHES = ((0.03, 1), (0.06, 3), (0.12, 8))
"""The radius of each neighborhood in the cube's edges, and how many points stand for one in it."""
BEAMS = ((20, 0.04), (14, 0.15))
"""How many beams lie side by side in the cube, and the gap along one that ends a member."""
MEMBER = 0.16
"""The thickest, in the cube's edges."""
MIRRORED = 200
"""So many points are looked for in a mirror."""
_ACROSS = (1, 2), (0, 2), (0, 1)
_ROWS, _COLUMNS = np.triu_indices(3)


@dataclass(frozen=True, eq=False)
class Sight:
    """Of a batch of shapes, and of n places on each at which the flow is asked for.

    voxels: (batch, side, side, side, 7). slices: (batch, 3, SLICES, d). extents: (batch, 3) the
    shapes' sizes in their cubes. traits: (batch, d). categories: (batch, c) one-hot.
    places: (batch, n, 3) in the cube. shares: (batch, n, 3) the same places in the shape's box.
    nearby: (batch, n, d).
    """

    voxels: Floats
    slices: Floats
    extents: Floats
    traits: Floats
    categories: Floats
    places: Floats
    shares: Floats
    nearby: Floats

    @classmethod
    def of(
        cls, cube: Cube, points: Floats, asked: Floats, category: str, side: int = SIDE
    ) -> "Sight":
        """A batch of one. `points` (n, 3) are in no order."""
        points, asked, extent = cube.inside(points), cube.inside(asked), cube.extent.astype("f4")
        low = np.r_[0.5 - extent[:2] / 2, MARGIN].astype("f4")
        shares = (points - low) / extent
        own = (
            voxelize(points, side),
            np.dstack([sliced(shares), members(points, shares)]),
            extent,
            traits(points, shares),
            np.array([category == each for each in CATEGORIES], dtype="f4"),
            asked,
            (asked - low) / extent,
            neighborhoods(points, asked),
        )
        return cls(*(each[None] for each in own))

    @classmethod
    def together(cls, sights: Sequence["Sight"]) -> "Sight":
        return cls(*(np.concatenate([getattr(e, f.name) for e in sights]) for f in fields(cls)))


def sliced(shares: Floats) -> Floats:
    """(3, SLICES, d) what each thin slice across each axis holds, of points (n, 3) in a unit box.

    The two sides of a board are two full slices with the same pattern, however thin it is.
    """
    shares = np.ascontiguousarray(shares.T)
    slices = (shares * SLICES).astype(int).clip(0, SLICES - 1)
    # Left and right fold together, and patches narrow toward the outline, where legs stand.
    patches = (np.r_[(2 * shares[:2] - 1) ** 2, shares[2:]] * PATCHES).astype(int)
    patches, found = patches.clip(0, PATCHES - 1), []
    for axis, (one, other) in enumerate(_ACROSS):
        own, usual = slices[axis], shares.shape[1] / SLICES
        cells = (own * PATCHES + patches[one]) * PATCHES + patches[other]
        pattern = np.bincount(cells, minlength=SLICES * PATCHES**2).reshape(SLICES, -1)
        counts, outline = pattern.sum(axis=1), np.zeros((4, SLICES), dtype=shares.dtype)
        for row, values in zip(
            outline, np.r_[shares[[one, other]], 1 - shares[[one, other]]], strict=True
        ):
            np.maximum.at(row, own, values)
        middles = np.bincount(own, shares[axis] * SLICES - own - 0.5, SLICES) / (counts + 1)
        fullness = np.log1p(np.c_[8 * pattern, 4 * counts] / usual) / 2
        found.append(np.c_[fullness, 2 * outline.T - 1, 2 * middles])
    return np.array(found, dtype=np.float32)


def members(points: Floats, shares: Floats) -> Floats:
    """(3, SLICES, d) how much of thin members lies in each slice, and what begins and ends there.

    `points` (n, 3) are in the cube, and their `shares` (n, 3) in the box. Along a beam, the points
    of one member follow each other closely.
    """
    slices, found = (shares * SLICES).astype(int).clip(0, SLICES - 1), []
    for (axis, across), (count, gap) in product(enumerate(_ACROSS), BEAMS):
        places = 2.0 * ((points[:, across] * count).astype(int) @ (count, 1)) + points[:, axis]
        order = np.argsort(places)
        places, met = places[order], slices[order, axis]
        firsts = np.flatnonzero(np.diff(places, prepend=-1) > gap)
        lasts = np.append(firsts[1:], len(places)) - 1
        masses = (lasts - firsts) * (places[lasts] - places[firsts] < MEMBER)
        starts, ends = (np.bincount(met[each], masses, SLICES) for each in (firsts, lasts))
        held = np.cumsum(starts - ends) + ends
        found += [np.log1p(30 * each / (held.max() + 3)) / 2 for each in (held, starts, ends)]
        for each in (firsts, lasts):
            found.append(np.log1p(30 * np.bincount(met[each], None, SLICES) / len(each)))
    return np.array(found, dtype=np.float32).reshape(3, -1, SLICES).swapaxes(1, 2)


def traits(points: Floats, shares: Floats) -> Floats:
    """(d,) how unlike its two mirror images a shape is, and how far it fills its box's corners.

    A front bows alone, or with its back, on such differences, which are finer than a voxel.
    """
    few, rest = np.split(points - np.float32(0.5), [min(MIRRORED, len(points) // 2)])
    terms = np.vstack([-2 * rest.T, (rest**2).sum(axis=1)])
    images = (np.c_[few * (x, y, 1), np.ones(len(few))] for x, y in ((1, 1), (-1, 1), (1, -1)))
    squares = np.array([(each.astype("f4") @ terms).min(axis=1) for each in images])
    own, *mirrored = np.sqrt((squares + (few**2).sum(axis=1)).clip(0))
    limits = (np.quantile(own, 0.9) + 1e-4) * np.array([1.2, 1.6, 2.5])
    strays = (np.array(mirrored)[..., None] > limits).mean(axis=1).ravel()
    corners = np.abs(2 * shares[:, :2] - 1).sum(axis=1)
    reaches = np.array([corners[shares[:, 2] >= at].max(initial=1.2) for at in (0, 0.3, 0.6, 0.9)])
    return np.r_[np.log(strays + 0.01) / 1.5 + 2, 4 * (reaches - 1.65)].astype("f4")


def neighborhoods(points: Floats, asked: Floats) -> Floats:
    """(n, d) how many `points` lie round each place `asked` (n, 3), where, and how they spread.

    On a rod, their middle is its axis and their spread its direction.
    """
    points, asked, found = points.T - np.float32(0.5), asked - np.float32(0.5), []
    terms = np.vstack([np.ones_like(points[0]), points, points[_ROWS] * points[_COLUMNS]])
    square = (_ROWS == _COLUMNS).astype("f4")
    for reach, share in REACHES:
        few = terms[:, : terms.shape[1] // share]
        # One product gives 1 - (distance / reach)^2 for every pair.
        own = np.c_[reach**2 - (asked**2).sum(axis=1), 2 * asked, np.tile(-square, (len(asked), 1))]
        weights = (own / reach**2) @ few
        # A row of zeros is quicker than one zero.
        sums = np.maximum(weights, 0 * few[0], out=weights) @ few.T
        mass = sums[:, :1] + 1e-3
        whole, means, products = np.split(sums / mass, [1, 4], axis=1)
        offsets = means - whole * asked
        spreads = products - asked[:, _ROWS] * means[:, _COLUMNS]
        spreads -= asked[:, _COLUMNS] * offsets[:, _ROWS]
        density = np.log(mass / (few.shape[1] * reach**2) + 0.05) / 2
        found += [density, 5 * offsets / reach, 8 * spreads / reach**2]
    return np.concatenate(found, axis=1)
