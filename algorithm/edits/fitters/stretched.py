"""The first fit of a piece: stretched where it is plain, or repeated, into a box (section 6)."""

import numpy as np

from ...assembly.assembly import Piece
from ...assembly.refusal import DISTORTED, Refusal
from ...assembly.warps.basic import Place, Tile
from ...assembly.warps.repeating import repetitions
from ...assembly.warps.stretching import Goal, stretch_into
from ...geometry.arrays import Bools, Floats
from ...parts.shape import Shape
from .alignment import Cover, adapt_neighbors, align
from .site import Fitted, Site

LEAST_FIDELITY = 0.5
OVERHANG = 0.06
"""How far a piece may stand out from the target's outline, as a share of its width."""


def fit(piece: Piece, goal: Goal) -> Piece:
    """The version that suffers least. Raises `Refusal` if it would no longer be itself."""
    versions = [(piece, goal), *repetitions(piece, goal)]
    piece = max((stretch_into(*each) for each in versions), key=lambda each: each.fidelity)
    if piece.fidelity < LEAST_FIDELITY:
        raise Refusal(DISTORTED)
    return piece


def joined(piece: Piece, site: Site) -> Fitted:
    """With its plugs seated, and its neighbors lengthened to meet it."""
    piece = align(piece, site, Cover(site.rest))
    return Fitted(site, (piece,), adapt_neighbors(piece, site))


def symmetrized(piece: Piece, axes: Bools) -> Piece:
    """Across the `axes` (3,) where it is not symmetric, its front or right half serves twice."""
    for axis in np.flatnonzero(axes):
        if not piece.symmetric[axis]:
            middle = piece.sketch.bounds[:, axis].mean()
            piece = piece.then(Tile.mirrored(int(axis), middle, -1 if axis == 1 else 1), 0.97)
    return piece


def flattened(piece: Piece, depth: float) -> Piece:
    """Upright, and at most this deep: a back or a crest that loses its bow still looks itself."""
    points, linear = piece.samples.points, np.eye(3)
    linear[1, 2] = -np.polyfit(points[:, 2], points[:, 1], 1)[0]
    linear[1] *= min(depth / (np.ptp(points @ linear[1]) + 1e-9), 1)
    return piece.then(Place.about(piece.samples.center, linear))


def size_of(piece: Piece) -> Floats:
    return np.ptp(piece.sketch.bounds, axis=0).clip(1e-4)


def work_levels(exemplar: Shape, piece: Piece, site: Site) -> tuple[float, float] | None:
    """The two working heights, if they lie inside both elements and so must be made to agree."""
    levels = exemplar.work, site.height(site.target.work)
    for level, box in zip(levels, (piece.sketch.bounds, site.box), strict=True):
        if not box[0, 2] + 0.01 < level < box[1, 2] - 0.03:
            return None
    return levels


def limits(target: Shape, leeway: float = 1) -> Floats:
    """(2, 2) how far out a piece may stand, seen from above."""
    outline = target.surface.mesh.bounds[:, :2]
    return outline + leeway * OVERHANG * np.ptp(outline, axis=0) * np.array([[-1], [1]])
