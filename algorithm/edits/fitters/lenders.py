"""From a leg, post or pedestal of the exemplar to one clean, straightened member."""

from functools import lru_cache

import numpy as np
from scipy import ndimage

from ...assembly.assembly import Piece
from ...assembly.warps.basic import Place, Trim
from ...geometry.arrays import boxes_by, grid, norms
from ...geometry.cutting import slab
from ...geometry.topology import loose_parts
from ...measures.wholeness import tight_bodies
from ...parts.element import Element
from .members import Member, bands_of, bar_of, sheared, turn_to
from .site import Site
from .stances import end_of
from .stretched import size_of

STANDING = ("upright", "pilaster", "post", "infill", "stem")
SPLAYED_FEET = 1.8
"""Where a pedestal is this much wider than its column, its feet or its head begin."""


def member_for(site: Site, element: Element) -> Member:
    return bar_of(element) if site.swept else member_of(element)


@lru_cache(maxsize=16)
def member_of(element: Element) -> Member:
    """A pedestal gives its column, and what is no single upright its section. Raises `Refusal`."""
    upright = element.job in STANDING and element.size[2] > 2 * element.size[:2].max()
    if not (upright or element.job in ("leg", "pedestal")):
        return bar_of(element)
    turn = turn_to(
        element.samples.center[:2] * np.abs(element.side[:2]) + 1e-6, element.surface.size
    ).T
    piece = Piece.of(element).then(
        Place.about(np.zeros(3), turn if element.side.any() else np.eye(3))
    )
    if element.job == "pedestal":
        piece = _column(piece)
    made = _without_stubs(_straightened(_without_strays(piece)))
    if element.mask.all():  # It was modelled as one, and has no model to be measured against.
        return made
    widths = size_of(made.piece)[:2]
    # One at an end has been turned toward a corner, which hides that it is a board.
    thin, broad = element.size[:2] if element.side[0] else np.sort(widths)
    trestle = not element.side[1] and broad > 2 * thin
    if (
        trestle
        or not _is_one_bar(made.piece)
        or widths.max() > 0.45 * element.surface.size[:2].min() + 0.05
    ):
        return bar_of(element)
    return made


def _column(piece: Piece) -> Piece:
    """A pedestal without its feet and its head."""
    widths = np.ptp(bands_of(piece), axis=0).max(axis=1)
    runs = ndimage.find_objects(ndimage.label(widths < SPLAYED_FEET * np.quantile(widths, 0.25))[0])
    run = max((each for (each,) in runs), key=lambda each: each.stop - each.start)
    # The bands at its ends hold the roots of what spreads from it.
    shares = np.array([run.start + (run.start > 0), run.stop - 0.3]) / len(widths)
    return piece.then(Trim(slab(2, *(piece.sketch.bounds[0, 2] + shares * size_of(piece)[2]))))


def _is_one_bar(piece: Piece) -> bool:
    """Whether it is solid all the way up: no fretwork, and no loop that was cut in two."""
    low, high = piece.sketch.bounds
    for axis in (0, 1):
        spots = grid(low[axis], high[axis], 48), grid(low[2], high[2], 24)
        solid = np.isfinite(piece.caster.depths(1 - axis, 1, *spots))
        runs = np.diff(solid.astype(int), axis=0, prepend=0).clip(0).sum(axis=0)
        if np.mean(runs != 1) > 0.2:
            return False
    return not tight_bodies(piece.caster).any()


def _without_strays(piece: Piece) -> Piece:
    """Only the loose parts that are in line with the largest: not a wire that was hooked to it."""
    sketch, parts = piece.sketch, loose_parts(piece.sketch)
    low, high = boxes_by(parts[sketch.corner_faces], sketch.points)[:, :, :2]
    main = np.bincount(parts, sketch.face_areas).argmax()
    middles = (low + high) / 2
    in_line = ((middles >= low[main]) & (middles <= high[main])).all(axis=1)
    if in_line.all():
        return piece
    box = slab()
    box[:, :2] = low[in_line].min(axis=0) - 3e-4, high[in_line].max(axis=0) + 3e-4
    return piece.then(Trim(box))


def _without_stubs(member: Member) -> Member:
    """What stands out on one side of an otherwise straight member is a stub of its neighbor."""
    low, high = bands_of(member.piece)
    middles = (low + high) / 2
    axis = np.median(middles, axis=0)
    if member.is_straight or np.quantile(norms(middles - axis), 0.7) > 0.08 * member.width:
        return member
    box = slab()
    box[:, :2] = axis + 1.05 * np.minimum(axis - low, high - axis).max() * np.array([[-1], [1]])
    return Member(_straightened(member.piece.then(Trim(box))).piece, member.splay)


def _straightened(piece: Piece) -> Member:
    foot, top = (end_of(piece.sketch, end).mean(axis=0) for end in (0, 1))
    height = size_of(piece)[2]
    splay = (foot - top) / height
    piece = piece.then(
        Place.about(np.zeros(3), np.eye(3), -np.append(top, piece.sketch.bounds[0, 2]))
    )
    return Member(piece.then(sheared(-splay, height)), splay)
