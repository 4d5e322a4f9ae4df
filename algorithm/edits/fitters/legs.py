"""Stand a body on copies of one leg, whatever it stood on before (section 6).

A whole underframe cannot always follow: splayed legs kink, and a pedestal has no corners to map.
"""

from itertools import product

import numpy as np
from scipy import ndimage
from scipy.spatial.distance import cdist, pdist

from ...analysis.element import Element
from ...analysis.orientation.heading import about_z
from ...analysis.segmentation.levels import grid, slimness
from ...analysis.shape import Shape
from ...analysis.slots import MOUNT_BAND
from ...assembly.assembly import Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.warps.basic import Copies, Place
from ...assembly.warps.stretching import Goal, stretch_into
from ...geometry.arrays import Floats
from ...geometry.sampling import box_of
from ..edit import Refusal
from .alignment import OPEN_JOINT, OVERLAP
from .first_fit import LEAST_FIDELITY, OVERHANG
from .site import Site

CELLS = 96
HIDDEN_RISE = 0.07
"""How far a leg may run on behind an apron, to reach what it carries."""
WIDEST = 0.24
"""Of the body's lesser width."""
INSET = 0.012
NEEDLE = 0.035
"""Of a leg's length."""
MOST_SPLAY = 0.3
PRICE = 0.92
"""A leg alone is less of the exemplar than its whole underframe."""
CORNERS = np.array(list(product((-1, 1), repeat=2)))


def is_leg(shape: Shape, element: Element) -> bool:
    """Whether it stands on the floor off center, is slim, and ends at or under the deck."""
    slim = (element.size[:2] < 0.38 * shape.surface.size[:2].max()).all()
    stout = element.size[:2].max() < 2.2 * element.size[:2].min() + 0.3 * element.size[2]
    under = 0.025 < element.box[1, 2] < shape.levels.work + 0.01
    return bool(element.mounted and element.side.any() and slim and stout and under)


def takes_legs(shape: Shape, element: Element) -> bool:
    """Whether it is all that furniture stands on, up to a cut under the deck."""
    stack = element.origin == "plane cut" and element.mounted and not element.side.any()
    if not stack or shape.frame.category != "furniture" or shape.is_slung:
        return False
    on_floor = shape.surface.samples.points[:, 2] < MOUNT_BAND
    whole = element.mask[on_floor].mean() > 0.9
    return bool(whole and not shape.holds_deck(element) and element.box[1, 2] < shape.levels.work)


def stand_on(exemplar: Shape, leg: Element, site: Site, thickness: float) -> Piece:
    """One piece of several legs, under what remains. Raises `Refusal`."""
    piece, splay = _upright(leg)
    height = site.box[1, 2]
    scale = thickness * _scale(piece, site, model_scale(exemplar, site.target))
    half = scale * np.ptp(_end(piece, 1), axis=0).max() / 2
    try:
        tops, rise = _places(site, half, half)
    except Refusal:  # A foot may be wider than the side that stands on it.
        tops, rise = _places(site, half, half / 4)
    box = piece.sketch.bounds * scale
    box[:, 2] = 0, height + rise + OVERLAP
    piece = stretch_into(piece, Goal(box, scale, np.array([True, True, False]), None, False))
    if piece.fidelity < LEAST_FIDELITY:
        raise Refusal("distort them out of recognition")
    if slimness(piece.caster) < max(NEEDLE * box[1, 2], 0.5 * site.sturdy, 0.008):
        raise Refusal("stand on needles")
    turns = np.array([_turn_to(top, site.target.surface.size) for top in tops])
    # The splay is as much as keeps every foot within the outline.
    limit = (0.5 + OVERHANG) * site.target.surface.size[:2] - _end(piece, 0)[1].max()
    lean = splay.clip(-0.05, MOST_SPLAY)
    strides = np.abs(turns[:, :2, :2] @ lean) * box[1, 2] + 1e-9
    lean *= np.clip(((limit - np.abs(tops)) / strides).min(), 0, 1)
    piece = piece.then(_sheared(lean, box[1, 2]), PRICE)
    places = zip(turns, np.insert(tops, 2, 0, axis=1), strict=True)
    return piece.then(Copies(tuple(Place.about(np.zeros(3), *place) for place in places)))


def _turn_to(spot: Floats, size: Floats) -> Floats:
    """(3, 3) takes a leg from the corner +X +Y to a `spot` (2,): a mirror, if that is a corner."""
    shares = np.abs(spot) / size[:2]
    if shares.min() > 0.3 * shares.max():
        return np.diag([*np.sign(spot), 1.0])
    return about_z(np.arctan2(spot[1], spot[0]) - np.pi / 4)


def _upright(leg: Element) -> tuple[Piece, Floats]:
    """The leg as that of the corner +X +Y, its ends on the Z axis, and (2,) how it splayed."""
    turn = _turn_to(leg.samples.center[:2], leg.surface.size).T
    piece = Piece.of(leg).then(Place.about(np.zeros(3), turn))
    foot, top = (_end(piece, end).mean(axis=0) for end in (0, 1))
    height = piece.sketch.bounds[1, 2]
    splay = (foot - top) / height
    piece = piece.then(Place.about(np.zeros(3), np.eye(3), -np.append(top, 0)))
    return piece.then(_sheared(-splay, height)), splay


def _sheared(lean: Floats, height: float) -> Place:
    """Moves a leg's foot out by `lean` (2,) per unit of length; its top at `height` stays."""
    linear = np.eye(3)
    linear[:2, 2] = -lean
    return Place.about(np.array([0, 0, height]), linear)


def _end(piece: Piece, end: int) -> Floats:
    """(2, 2) the box, seen from above, of a leg's foot (0) or top (1)."""
    points, heights = piece.samples.points, piece.sketch.bounds[:, 2]
    return box_of(points[np.abs(points[:, 2] - heights[end]) < 0.08 * np.ptp(heights), :2])


def _scale(piece: Piece, site: Site, natural: float) -> float:
    """Of the cross-section: in proportion to the length, but sturdy and not in the way."""
    size, height = np.ptp(piece.sketch.bounds, axis=0), site.box[1, 2]
    scale = np.clip(height / size[2], 0.85 * natural, 1.5 * natural)
    needed = max(0.8 * site.sturdy, 0.055 * height, 0.012) / slimness(piece.caster)
    widest = WIDEST * np.ptp(site.cover, axis=0)[:2].min() / size[:2].max()
    return float(min(np.clip(needed, scale, 1.8 * scale), widest))


def _places(site: Site, half: float, hidden: float) -> tuple[Floats, float]:
    """(n, 2) where legs whose tops are twice `half` wide can stand, and how high their cover is.

    It must reach `hidden` from their middles. They go where the old legs were, or under corners.
    """
    target, height = site.target, site.box[1, 2]
    axes = [grid(low, high, CELLS) for low, high in target.surface.mesh.bounds.T[:2]]
    rises = np.nan_to_num(site.rest.caster.depths(2, 1, *axes), nan=1) - height
    for axis in target.mirrors:
        rises = np.maximum(rises, np.flip(rises, axis))
    cells = 2 * np.ceil(hidden * CELLS / target.surface.size[:2].clip(1e-3)).astype(int) + 1
    rises = ndimage.maximum_filter(rises, cells, mode="constant", cval=1).ravel()
    spots = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, 2)
    covered = rises < min(HIDDEN_RISE, target.levels.work - height)
    if not covered.any():
        raise Refusal(OPEN_JOINT)
    spots, rises = spots[covered], rises[covered]
    goals = _old_places(site)
    if goals is None:
        goals = CORNERS * (np.abs(spots).max(axis=0) - INSET)
    # A frame is a better seat than the top that it carries.
    gaps = np.linalg.norm(spots - goals[:, None], axis=2) + rises.clip(0)
    chosen = gaps.argmin(axis=1)
    _check(site, spots[chosen], rises[chosen], half)
    return spots[chosen], float(rises[chosen].max())


def _check(site: Site, places: Floats, rises: Floats, half: float) -> None:
    if np.ptp(rises) > 0.012 or pdist(places).min() < 2.5 * half:
        raise Refusal(OPEN_JOINT)
    if (np.ptp(places, axis=0) + 2 * half < 0.58 * site.target.surface.size[:2]).any():
        raise Refusal("tip over")
    tops = [end.mean(axis=0)[:2] for end in _ends(site, 1) if _is_slim(end)]
    if tops and rises.max() > 0.015 and cdist(tops, places).min(axis=1).max() > 0.06:
        raise Refusal("keep the stumps of its old legs")


def _ends(site: Site, way: int) -> list[Floats]:
    """The points (n, 3) of each of the old base's tops (+1) or feet (-1)."""
    return [slot.points for slot in site.slots if way * slot.direction[2] > 0.9]


def _is_slim(end: Floats) -> bool:
    return bool(np.ptp(end, axis=0).max() < 0.12)


def _old_places(site: Site) -> Floats | None:
    """(n, 2) the tops of the target's three or four legs, or else a little inside their feet."""
    for way, inward in ((1, 1.0), (-1, 0.85)):
        ends = _ends(site, way)
        if len(ends) in (3, 4) and all(map(_is_slim, ends)):
            places = np.array([box_of(end[:, :2]).mean(axis=0) for end in ends])
            if (np.ptp(places, axis=0) > 0.5 * site.target.surface.size[:2]).all():
                return inward * places
    return None
