"""Fitters for seating: a back, or a whole frame."""

from dataclasses import replace

import numpy as np

from ...assembly.assembly import Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.refusal import DISTORTED, WRONG_WAY, Refusal
from ...assembly.warps.basic import Copies, Place, Stretch, Tile, Trim
from ...assembly.warps.blocks import Block
from ...assembly.warps.stretching import Goal
from ...geometry.arrays import Floats, box_of
from ...geometry.cutting import slab
from ...parts.element import Element
from ...parts.heights import SNAP
from ...parts.shape import Shape
from .alignment import OPEN_JOINT, OVERLAP, Cover, rooted_down
from .boards import OUTLINE
from .site import Fitted, Site
from .stretched import fit, flattened, joined, limits, size_of, symmetrized, work_levels

MOST_LOWERING, MOST_RAISING = 0.16, 0.14
"""For a new back: of the model's height, and of its diagonal."""
HEADBOARD = 0.1
"""In meters: how deep a back may be as a headboard."""
REPEAT_PRICE = 0.95
SITTER = 0.6
"""In meters. A back that is no wider is for one, and repeats rather than stretches."""


def frame(site: Site, exemplar: Shape, new: Element, thickness: float) -> Fitted:
    """Much or all of the exemplar, in the target's proportions and at its working height."""
    if exemplar.frame.mount != site.target.frame.mount:
        raise Refusal(WRONG_WAY)
    piece, box = symmetrized(Piece.of(new), site.centered), site.box.copy()
    detail = _near(site.size[2] / size_of(piece)[2], model_scale(exemplar, site.target))
    if pin := work_levels(exemplar, piece, site):
        detail = _near(pin[1] / pin[0], model_scale(exemplar, site.target))
        box[1, 2] = _top(site, pin[1] + detail * (piece.sketch.bounds[1, 2] - pin[0]))
    if site.target.with_job("back"):
        piece = _for_each_sitter(piece, exemplar, site.size[0] / detail)
    lamp = site.target.frame.category == "lamp"
    even = np.array([piece.is_round or lamp] * 2 + [False])
    piece = fit(piece, Goal(box, thickness * detail, even, pin, lamp))
    if site.target.frame.kind == "sofa":
        was, now = site.covered_by(site.assembly), site.covered_by(piece)
        if (now & ~was).mean() > 0.12:
            raise Refusal(OUTLINE)  # An L stays an L.
    return joined(_as_roomy(piece, site) if site.target.with_job("arm") else piece, site)


def _as_roomy(seating: Piece, site: Site) -> Piece:
    """With its arms and back thinned, if they would leave less room than the old ones did."""
    start = np.array([[0, -0.1 * site.size[1], site.height(site.target.work) + 0.06]] * 2)
    new, old = (
        start[0, :2] + caster.cast(start, np.eye(3)[:2])[0]
        for caster in (seating.caster, site.assembly.caster)
    )
    low, high = seating.sketch.bounds
    wanted = np.minimum(0.92 * old, (new + high[:2]) / 2)
    cramped = np.isfinite(new) & (new < wanted)
    if not cramped.any():
        return seating
    before, after = (
        (
            np.array([low[0], -x, x, high[0]] if cramped[0] else [0, 1]),
            np.array([low[1], y, high[1]] if cramped[1] else [0, 1]),
            np.array([0.0, 1]),
        )
        for x, y in (new, wanted)
    )
    return seating.then(Stretch(before, after), REPEAT_PRICE)


def back(site: Site, exemplar: Shape, new: Element, thickness: float) -> Fitted:
    """A back or a headboard, repeated to the width. Raises `Refusal`."""
    target, piece = site.target, above_seat(exemplar, new)
    if target.frame.kind == "bed" and target.with_job("slats"):
        raise Refusal(OPEN_JOINT)  # A cot's end closes it, and holds its sides.
    deck, size = site.height(target.work), size_of(piece)
    natural = model_scale(exemplar, target)
    sunk_in = exemplar.is_heavy and target.frame.kind == "chair"  # It needs a sofa round it.
    if new.softness > 0.5 and (sunk_in or natural * size[0] > 2 * site.size[0]):
        raise Refusal(DISTORTED)
    bottom = max(site.box[0, 2], deck - SNAP)
    top = _top(site, bottom + natural * size[2])
    detail = _near((top - bottom) / size[2], natural)

    # Its foot goes where the old one's was, flush at the rear. It leans as far as there is room.
    foot, old = _foot(piece.samples.points), _foot(site.element.samples.points)
    if np.ptp(old[:, 0]) < site.size[0] / 2:  # Only one of its ends reaches so low.
        old[:, 0] = site.box[:, 0]
    if target.frame.kind == "bed":  # A headboard spans the mattress, and stays behind it.
        spanned = box_of(np.vstack([old, *(e.box[:, :2] for e in target.with_job("mattress"))]))
        old = np.c_[
            spanned[:, 0], (max(old[0, 1], old[1, 1] - HEADBOARD * target.meter), old[1, 1])
        ]
    lean = (piece.sketch.bounds[1, 1] - foot[1, 1]) * detail
    if target.frame.kind == "bed":
        piece = flattened(piece, HEADBOARD * target.meter / detail)
    elif new.softness > 0.5 and site.element.softness < 0.5:  # It must leave the seat its depth.
        piece = flattened(piece, max(site.size[1], HEADBOARD * target.meter) / detail)
    elif (excess := old[1, 1] + lean - limits(target, 2)[1, 1]) > 0:
        upright = np.eye(3)
        upright[1, 2] = -excess / detail / size[2]
        piece = piece.then(Place.about(piece.sketch.bounds[0], upright))
    foot = _foot(piece.samples.points)
    depth = old[1, 1] + detail * (piece.sketch.bounds[:, 1] - foot[1, 1])
    alone = _count(piece, exemplar, site.size[0] / detail) == 1
    flare = detail * (size[0] - np.ptp(foot[:, 0])) / 2 * alone
    width = np.clip(old[:, 0] + (-flare, flare), *limits(target)[:, 0])
    box = np.array([width, depth, (bottom, top)]).T
    piece = side_by_side(piece, exemplar, box, detail)
    if target.frame.kind != "bed":
        return Fitted(site, (rooted_down(piece, Cover(site.rest)),))
    # It stands on a rail, which reaches down as far as the old headboard did.
    plan = _foot(piece.samples.points)
    plan = np.array([np.minimum(plan[0], old[0]), np.maximum(plan[1], old[1])])
    rail = Block(np.c_[plan, (min(site.box[0, 2], bottom - SNAP), bottom + 2 * SNAP)])
    return Fitted(site, (replace(piece.then(rail), slots=()),))


def above_seat(exemplar: Shape, back: Element) -> Piece:
    """An upholstered back runs on behind its seat."""
    piece = Piece.of(back)
    hidden = back.box[0, 2] < exemplar.work - 3 * SNAP
    return piece.then(Trim(slab(low=exemplar.work))) if hidden else piece


def side_by_side(back: Piece, exemplar: Shape, box: Floats, detail: float) -> Piece:
    """As many as fill the `box` (2, 3). Raises `Refusal`."""
    count = _count(back, exemplar, np.ptp(box[:, 0]) / detail)
    step, first = np.ptp(box[:, 0]) / count, box.copy()
    first[1, 0] = box[0, 0] + step + OVERLAP * (count > 1)
    back = fit(back, Goal(first, detail, np.array([False, True, False]), None, False))
    places = (Place.about(np.zeros(3), np.eye(3), np.eye(3)[0] * n * step) for n in range(count))
    return back.then(Copies(tuple(places))) if count > 1 else back


def _count(back: Piece, exemplar: Shape, width: float) -> int:
    own = size_of(back)[0]
    for_one = own < 1.5 * SITTER * exemplar.meter or own < width / 2
    return max(round(width / own), 1) if for_one else 1


def _for_each_sitter(piece: Piece, exemplar: Shape, width: float) -> Piece:
    """With as many seats between its arms as bring it nearest to `width`."""
    seat = exemplar.surface.samples[exemplar.has("seat") & (exemplar.surface.seen > 0.3)]
    if not len(seat):
        return piece
    half = float(np.quantile(np.abs(seat.points[seat.normals[:, 2] > -0.5, 0]), 0.97))
    seats = max(round(2 * half / (SITTER * exemplar.meter)), 1)
    pitch = 2 * half / seats
    wanted = max(round(seats + (width - size_of(piece)[0]) / pitch), 1)
    if wanted < seats:
        return piece.then(Tile.mirrored(0, wanted * pitch / 2 - half, -1), REPEAT_PRICE)
    feet = piece.sketch.vertices[piece.sketch.vertices[:, 2] < SNAP, 0]
    if wanted > seats == 1 and np.abs(feet).min(initial=1) > 0.75 * half:
        # The legs do not repeat, nor does a bulge or a knee that reaches in further than a foot.
        legs = np.abs([leg.box[:, 0] for leg in exemplar.with_job("leg")]).ravel()
        half = min(half, np.abs([*feet, *legs[legs > half / 2]]).min(initial=1) - SNAP / 2)
        return piece.then(Tile.repeated(0, -half, half, wanted, False), REPEAT_PRICE)
    return piece


def _foot(points: Floats) -> Floats:
    """(2, 2) the outline of the lowest of a back's points (n, 3)."""
    heights = points[:, 2]
    return box_of(points[heights < heights.min() + 0.2 * np.ptp(heights), :2])


def _top(site: Site, natural: float) -> float:
    return float(
        np.clip(natural, site.box[1, 2] * (1 - MOST_LOWERING), site.box[1, 2] + MOST_RAISING)
    )


def _near(scale: float, natural: float) -> float:
    """The scale of a piece's detail: what its length asks, but near life size."""
    return float(np.clip(scale, 0.7 * natural, 1.3 * natural))
