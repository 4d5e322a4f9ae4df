"""A whole underframe under a body, and the room that a base needs there."""

import numpy as np

from ...assembly.assembly import Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.refusal import IN_THE_WAY, ONE_FOOT, Refusal
from ...assembly.warps.basic import Slots, Trim
from ...assembly.warps.stretching import Goal
from ...geometry.arrays import Floats, grid
from ...geometry.cutting import slab
from ...geometry.sampling import box_of
from ...measures.load import FOOT_HEIGHT, Load, least_width
from ...measures.uses import fixed_levels
from ...parts.element import Element
from ...parts.grouping import LEAST_SAMPLES
from ...parts.heights import SNAP
from ...parts.shape import Shape
from ...style.style import style_of
from .alignment import OPEN_JOINT, OVERLAP
from .site import Fitted, Site, joints
from .stances import end_of
from .stretched import fit, joined, limits, size_of, symmetrized

LOWEST_FOOT = 0.11
"""In meters. Less is hardly seen under a body."""
MOST_SHORTENING = 0.27
"""Of the body between the base and the first height that must stay."""
SQUATTEST = 0.6
"""Of its own height: how low a whole base may become under a heavy body."""
UNCUT = ("mattress", "cushion", "seat", "front", "handle", "shelf", "loose")
NARROW = 0.45
"""A base whose top is under this share of its width is a pedestal."""


def overlap(site: Site, height: float) -> float:
    """How far a support that ends at `height` may run on into its load: not through a thin top."""
    return min(OVERLAP, abs(site.height(site.target.work) - height) / 2 - 1e-4)


def with_room(site: Site, hip: float, natural: float) -> tuple[Site, float]:
    """A heavy body that sits lower than feet of `natural` height need is shortened from below."""
    wanted = np.clip(natural, LOWEST_FOOT * site.target.meter, FOOT_HEIGHT * site.target.meter)
    fixed = min(site.height(level) for level in fixed_levels(site.target))
    wanted = min(wanted, hip + MOST_SHORTENING * (fixed - hip))
    if not site.target.is_heavy or wanted < 1.2 * hip:
        return site, hip
    below = [0.0] if hip else []
    return site.lifted([*below, hip, fixed], [*below, wanted, fixed]), wanted


def without_scraps(site: Site, height: float) -> tuple[Trim, ...]:
    """Cuts off the scraps of old supports that still hang under a heavy body at `height`."""
    target, rest = site.target, site.rest
    samples = target.surface.samples
    under = rest.kept & (rest.lift.move(samples.points)[:, 2] < height - SNAP)
    scraps = target.surface.share(under) < 0.02 and not (under & target.has(*UNCUT)).any()
    hanging = (rest.remains.points[:, 2] < height - 2 * SNAP).any()
    return (Trim(slab(low=height - 3e-4)),) if target.is_heavy and scraps and hanging else ()


def underframe(site: Site, exemplar: Shape, base: Element, thickness: float) -> Fitted:
    """Its top goes to the outline that the old base carried. Raises `Refusal`."""
    target, natural = site.target, model_scale(exemplar, site.target)
    framed = any(not each.assembly for each in target.with_job("rail", "front"))
    if base.job == "base" and framed and not target.is_heavy and site.element.job != "base":
        raise Refusal("get a second apron")
    # A chair's rear legs rake back for the sitter, and under anything else look like a mistake.
    piece = _level(Piece.of(base))
    piece = symmetrized(piece, site.centered | [False, not target.with_job("back"), False])
    site, height = with_room(site, site.box[1, 2], natural * size_of(piece)[2])
    if target.is_heavy and (
        height < SQUATTEST * natural * size_of(piece)[2] or style_of(exemplar).is_of_hoops
    ):
        raise Refusal(Load.loss)  # Its legs serve one by one, and stouter.
    detail = float(np.clip(height / size_of(piece)[2], 0.8 * natural, 1.25 * natural))
    detail = min(detail, 1.4 * (target.surface.size / size_of(piece))[:2].min())
    detail = thickness * float(
        np.clip(least_width(target, height) / base.thickness, detail, 1.6 * detail)
    )
    if target.is_heavy and detail * base.thickness < 0.9 * least_width(target, height):
        raise Refusal(Load.loss)
    if piece.is_round and target.with_job("back") and not exemplar.with_job("pedestal"):
        raise Refusal(OPEN_JOINT)
    own, plug = piece.sketch.bounds[:, :2], end_of(piece.sketch, 1)
    socket, old = _carrying(site.slots, site.box), site.box[:, :2]
    if exemplar.parts_of(base, "pedestal") and (
        target.is_heavy or target.with_job("shelf", "front")
    ):
        raise Refusal(ONE_FOOT)
    # A plinth is for one solid body, and those of a desk's two cupboards are for no other.
    if len(exemplar.parts_of(base, "plinth")) > target.is_heavy:
        raise Refusal(IN_THE_WAY)
    if site.outgoing and (site.rest.sketch.bounds[0, 2] < height / 2 or _holds_boards(site)):
        raise Refusal(IN_THE_WAY)  # Of what else hangs down there.
    if target.is_heavy:
        if piece.is_round:
            raise Refusal(OPEN_JOINT)
        socket = _underside(site, height)
    if pedestal := (np.ptp(plug, axis=0) < NARROW * np.ptp(own, axis=0)).all():
        if target.is_heavy or target.surface.size[:2].max() > 1.6 * target.surface.size[:2].min():
            raise Refusal(ONE_FOOT)
        scale = min(target.surface.size[:2] / exemplar.surface.size[:2])
        span = socket.mean(axis=0) + scale * (own - plug.mean(axis=0))
    else:
        if (np.ptp(socket, axis=0) < NARROW * np.ptp(old, axis=0)).any():
            socket = 0.72 * target.surface.mesh.bounds[:, :2]
        socket = socket if piece.is_round else _under_round_top(socket, target)
        span = np.clip(socket + detail * (own - plug), *limits(target))
    span = span - span.mean(axis=0) * site.centered[:2]
    even = np.array([pedestal or piece.is_round] * 2 + [False])
    piece = fit(
        piece, Goal(np.c_[span, (0, height + overlap(site, height))], detail, even, None, False)
    )
    return (
        Fitted(site, (piece,), without_scraps(site, height))
        if target.is_heavy
        else joined(piece, site)
    )


def _under_round_top(socket: Floats, target: Shape) -> Floats:
    """(2, 2) drawn in, where the old supports stood on the axes and its corners would stick out."""
    for deck in target.with_job("top", "seat"):
        if not (deck.assembly or Piece.of(deck).has_corners):
            middle = deck.box[:, :2].mean(axis=0)
            reach = np.hypot(*np.abs(socket - middle).max(axis=0) / (deck.size[:2] / 2))
            socket = middle + (socket - middle) / max(reach, 1)
    return socket


def _holds_boards(site: Site) -> bool:
    """Whether shelves or panels hang between the old supports, where a base would miss them."""
    surface = site.target.surface
    low = surface.samples.points[:, 2] < site.element.box[1, 2] - 4 * SNAP
    held = surface.near(site.element.mask) & site.target.has("shelf", "panel", "front")
    return not site.target.is_heavy and (held & low).sum() > LEAST_SAMPLES


def _level(base: Piece) -> Piece:
    """Without the stubs of posts that rise over its rails, and would hold a load clear of them."""
    samples, top = base.samples, base.sketch.bounds[1, 2]
    upper = (samples.normals[:, 2] > 0.7) & (samples.points[:, 2] > 0.7 * top)
    bearing = np.median(samples.points[upper, 2]) if upper.sum() > 30 else top
    return base.then(Trim(slab(high=bearing + 5e-4))) if bearing < top - 0.002 else base


def _underside(site: Site, height: float) -> Floats:
    """(2, 2) the outline of a heavy body's lowest level, which must be a rectangle."""
    axes = [grid(low, high, 48) for low, high in site.target.surface.mesh.bounds.T[:2]]
    x, y = np.nonzero(site.rest.caster.depths(2, 1, *axes) < height + 0.06)
    if not len(x) or len(x) < 0.85 * (np.ptp(x) + 1) * (np.ptp(y) + 1):
        raise Refusal(OPEN_JOINT)
    return box_of(np.c_[axes[0][x], axes[1][y]])


def _carrying(slots: Slots, box: Floats) -> Floats:
    """(2, 2) the outline of where a base meets its load."""
    points = joints(tuple(slot for slot in slots if slot.direction[2] > 0.7))
    return (box_of(points) if len(points) else box)[:, :2]
