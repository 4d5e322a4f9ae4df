"""The first fit of an incoming element to the place of an outgoing one (section 6)."""

from dataclasses import replace

import numpy as np

from ...analysis.element import Element
from ...analysis.segmentation.levels import slimness
from ...analysis.shape import Shape
from ...analysis.slots import Slot
from ...assembly.assembly import Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.warps.basic import Place, Tile
from ...assembly.warps.repeating import repetitions
from ...assembly.warps.stretching import Goal, stretch_into
from ...geometry.arrays import Floats
from ...geometry.sampling import box_of
from ..edit import Refusal
from .site import Site, joints

LEAST_FIDELITY = 0.5
FATTEST_STEM = 3.5
OVERHANG = 0.06
"""How far a piece may stand out from the target's outline, as a share of its width."""


def fit(exemplar: Shape, incoming: Element, site: Site, thickness: float = 1) -> Piece:
    """Turn the element to face the right way, then stretch or repeat it into the site.

    Raises `Refusal` if it would no longer be itself there, or not carry its load.
    """
    piece = _symmetrized(_turned(incoming, site), site)
    if site.is_head and site.target.frame.mount == "ceiling" != exemplar.frame.mount:
        piece = _hung(piece)
    goal = _goal(exemplar, piece, site, thickness)
    versions = [(piece, goal), *repetitions(piece, goal)]
    piece = max((stretch_into(*each) for each in versions), key=lambda each: each.fidelity)
    if piece.fidelity < LEAST_FIDELITY:
        raise Refusal("distort them out of recognition")
    if site.sturdy and slimness(piece.caster) < 0.4 * site.sturdy:
        raise Refusal("stand on needles")
    if site.is_bare_stem and slimness(piece.caster) > FATTEST_STEM * site.element.thickness:
        raise Refusal("gain a large part that is in the way")
    return piece


def _goal(exemplar: Shape, piece: Piece, site: Site, thickness: float) -> Goal:
    """The box that the piece should fill, and how it may stretch to do so."""
    detail = thickness * _detail_scale(piece, site, model_scale(exemplar, site.target))
    box = np.array([_span(piece, site, axis, detail) for axis in range(3)]).T
    room = 2 * site.size + (0.04 if site.is_rail else 0.08)
    if (site.is_rail or site.element.side.any()) and (box[1] - box[0] > room).any():
        raise Refusal("gain a large part that is in the way")
    even = ~site.held | site.is_head
    if piece.is_round:
        even[:2] = True
        widths = box[1, :2] - box[0, :2]
        if site.held[:2].all() and not site.holds_deck and widths.max() < 1.6 * widths.min():
            box[:, :2] = box[:, :2].mean(axis=0) + np.array([[-0.5], [0.5]]) * widths.min()
    stem = site.target.frame.category == "lamp" and not site.is_head
    return Goal(box, detail, even, _work_levels(exemplar, piece, site), stem)


def _turned(incoming: Element, site: Site) -> Piece:
    """Mirrored into the site's corner, and turned to lie along it."""
    here, there = incoming.side, site.element.side
    turn = np.eye(3)
    lengths = np.log([incoming.size[0] / incoming.size[1], site.size[0] / site.size[1]])
    if lengths.prod() < 0 and np.abs(lengths).min() > 0.9 and here.any() and there.any():
        turn = turn[[1, 0, 2]]
    turn = np.diag(np.where((turn @ here) * there < 0, -1.0, 1.0)) @ turn
    piece = Piece.of(incoming)
    return piece if (turn == np.eye(3)).all() else piece.then(Place.about(np.zeros(3), turn))


def _hung(piece: Piece) -> Piece:
    """A standing lamp's shade stays the same way up in the room, and hangs from its crown."""
    piece = piece.then(Place.mirror(2, piece.sketch.bounds[:, 2].mean()))
    crown = np.append(piece.sketch.bounds[:, :2].mean(axis=0), piece.sketch.bounds[0, 2])
    return replace(piece, slots=(Slot(crown[None], -np.eye(3)[2], plug=True),))


def _symmetrized(piece: Piece, site: Site) -> Piece:
    """Where the place is symmetric and the piece is not, its front or right half serves twice."""
    for axis in np.flatnonzero(site.centered):
        if not piece.symmetric[axis]:
            middle = piece.sketch.bounds[:, axis].mean()
            piece = piece.then(Tile.mirrored(int(axis), middle, -1 if axis == 1 else 1), 0.97)
    return piece


def _detail_scale(piece: Piece, site: Site, natural: float) -> float:
    """The scale of the piece's cross-sections: what its length asks, near what the models do."""
    held, ratios = site.held, site.size / np.ptp(piece.sketch.bounds, axis=0).clip(1e-4)
    detail = float(np.exp(np.median(np.log(ratios[held] if held.any() else ratios))))
    if held.any():
        detail = float(np.clip(detail, 0.65 * natural, 1.25 * natural))
    if site.sturdy:
        detail = float(np.clip(0.75 * site.sturdy / piece.element.thickness, detail, 2 * detail))
    if site.target.frame.category == "cutlery":
        widest = 1.15 * max(site.target.surface.size[0], 0.08)
        detail = min(detail, widest / piece.element.size[0])
    return detail


def _work_levels(exemplar: Shape, piece: Piece, site: Site) -> tuple[float, float] | None:
    """The two working heights, if they lie inside both elements and so must be made to agree."""
    work = site.assembly.lift.move(np.array([[0, 0, site.target.levels.work]]))[0, 2]
    levels = exemplar.levels.work, float(work)
    for level, box in zip(levels, (piece.sketch.bounds, site.box), strict=True):
        if not box[0, 2] + 0.01 < level < box[1, 2] - 0.03:
            return None
    return levels


def _span(piece: Piece, site: Site, axis: int, detail: float) -> Floats:
    """(2,) where the piece should begin and end along one axis."""
    own, place = piece.sketch.bounds[:, axis], site.box[:, axis]
    plugs, sockets = joints(piece.slots)[:, axis], joints(site.slots)[:, axis]
    plug = box_of(plugs) if len(plugs) else own
    socket = box_of(sockets) if len(sockets) else place
    if not site.held[axis]:
        about_plug = detail * (own - plug.mean())
        return _free_span(site, axis, about_plug, detail * float(np.ptp(plug)), socket)
    if axis != 2 and site.is_cornice and np.ptp(plug) > 0.6 * np.ptp(own):
        span = np.clip(socket + detail * (own - plug), *_limits(site, axis, 0.7))
        span = np.array([min(span[0], place[0]), max(span[1], place[1])])
        return span - span.mean() if site.centered[axis] else span
    if axis == 2 or site.holds_deck or site.is_head or site.is_rail:
        return place
    if np.ptp(plug) < 0.4 * np.ptp(own):
        if np.ptp(socket) > 0.6 * np.ptp(place) and site.is_broad_base:
            raise Refusal("balance on one foot")
        # A pedestal or a shade: its joint goes to the middle of the old one.
        limit = np.ptp(site.target.surface.mesh.bounds[:, axis])
        width = max(limit * np.ptp(own) / piece.element.surface.size[axis], np.ptp(place))
        span = socket.mean() + (own - plug.mean()) * width / max(np.ptp(own), 1e-6)
    else:
        if np.ptp(socket) < 0.5 * np.ptp(place):
            cover = site.cover[:, axis]
            socket = cover.mean() + 0.8 * (cover - cover.mean())
        span = np.clip(socket + detail * (own - plug), *_limits(site, axis))
    return span - span.mean() if site.centered[axis] else span


def _free_span(
    site: Site, axis: int, about_plug: Floats, plug_width: float, socket: Floats
) -> Floats:
    """Where a piece that keeps its own proportions goes, given its span (2,) about its plug."""
    place, outward = site.box[:, axis], site.element.side[axis]
    if site.centered[axis]:
        return about_plug - about_plug.mean()
    facing = [slot.direction[axis] for slot in site.slots if abs(slot.direction[axis]) > 0.9]
    if facing and (axis == 2 or not site.held[2]) and abs(np.mean(facing)) > 0.5:
        end = int(np.mean(facing) > 0)
        if axis == 2:
            about_plug = about_plug * np.clip(np.ptp(place) / np.ptp(about_plug), 0.6, 1.6) ** 0.6
        return place[end] + about_plug - about_plug[end]
    # A thicker leg grows inward, so that it stays under the top.
    growth = max(plug_width - float(np.ptp(socket)), 0) * site.element.mounted
    span = socket.mean() + about_plug - outward * growth / 2
    if axis == 2 or site.target.frame.category != "furniture":
        return span
    # A back that leans or a leg that splays too far comes in a little.
    return span + np.clip((np.clip(span, *_limits(site, axis, 2)) - span).sum(), -0.02, 0.02)


def _limits(site: Site, axis: int, leeway: float = 1) -> Floats:
    """(2,) how far out a piece may stand along one axis."""
    outline = site.target.surface.mesh.bounds[:, axis]
    return outline + leeway * OVERHANG * np.ptp(outline) * np.array([-1, 1])
