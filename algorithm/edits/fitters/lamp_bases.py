"""A lamp's foot, made from furniture: a plank, a pedestal, or a few legs round a hub."""

import numpy as np

from ...analysis.orientation.heading import about_z
from ...assembly.assembly import Piece
from ...assembly.refusal import NO_NEARER, Refusal
from ...assembly.warps.basic import Copies, Place
from ...assembly.warps.blocks import Block
from ...geometry.arrays import Floats
from ...parts.element import Element
from ...parts.shape import Shape
from .alignment import OVERLAP
from .boards import OUTLINE, is_plank, plank, sized
from .lenders import member_of
from .members import SPLAYED, sheared, swollen
from .site import Fitted, Site
from .stances import end_of
from .stretched import size_of, symmetrized

OUTWARD = np.array([[-1], [1]])
SLIGHTEST = 0.02
"""Of the lamp's size: the least width of a leg."""
HIGHEST = 0.4
"""Of the way up to the shade."""


def plate(site: Site, exemplar: Shape, new: Element, thickness: float) -> Fitted:
    """A plank as a foot or a rose, as high as the old one. Raises `Refusal`."""
    mount, wide = site.target.frame.mount, site.size[0] > 0.6 * site.target.surface.size[0]
    if not is_plank(new) or mount == "wall" or (mount == "ceiling" and wide):
        raise Refusal(OUTLINE)
    if mount == "floor" and any(map(_stands_out, exemplar.with_job("leg", "pedestal"))):
        raise Refusal(NO_NEARER)
    middle, half = _middle(site), _half(site)
    piece = symmetrized(plank(new), np.array([True, True, False]))
    height = min(site.size[2], 0.5 * half)
    box = np.c_[middle[:2] + half * OUTWARD, (0, height)]
    piece = sized(piece, box, height / size_of(piece)[2])
    if height < site.size[2]:  # A smaller one on top of it reaches the stem.
        step = np.diag([0.55, 0.55, (site.size[2] - height) / height + 0.05])
        upper = Place.about(middle, step, np.array([0, 0, 0.98 * height]))
        piece = piece.then(Copies((Place(np.eye(4)), upper)))
    return Fitted(site, (piece,))


def feet(site: Site, exemplar: Shape, new: Element, thickness: float) -> Fitted:
    """The stem is shortened from below, to make room for them. Raises `Refusal`."""
    target, half = site.target, max(_half(site), 0.5 * site.target.surface.size[:2].min() + 0.022)
    if target.frame.mount != "floor" or site.size[0] > 1.3 * site.size[1]:
        raise Refusal(OUTLINE)
    highest = HIGHEST * target.work
    piece = (
        _pedestal(new, half, highest)
        if new.job == "pedestal"
        else _legs(new, half, highest, thickness)
    )
    height, work = piece.sketch.bounds[1, 2] - OVERLAP, site.height(target.work)
    stems = [site.height(each.sketch.bounds[0, 2]) for each in target.with_job("stem")]
    site = site.lifted([min(stems, default=site.box[1, 2]), work], [0.9 * height, work])
    return Fitted(site, (piece.then(Place.about(np.zeros(3), np.eye(3), _middle(site))),))


def _stands_out(support: Element) -> bool:
    """Whether it curves or spreads, and so says more at a lamp's foot than a plank would."""
    member = member_of(support)
    return support.job == "pedestal" or not member.is_straight or member.splay.min() > SPLAYED


def _pedestal(pedestal: Element, half: float, highest: float) -> Piece:
    piece = Piece.of(pedestal)
    scale, (x, y, _) = 2 * half / size_of(piece)[:2].max(), pedestal.samples.center
    scales = np.diag([scale, scale, min(scale, highest / size_of(piece)[2])])
    return piece.then(
        Place.about(np.array([x, y, 0]), scales, -np.array([x, y, 0])),
        float(np.sqrt(scales[2, 2] / scale)),
    )


def _legs(leg: Element, half: float, highest: float, thickness: float) -> Piece:
    source = member_of(leg)
    if source.is_straight and source.splay.min() < SPLAYED and source.length < 11 * source.width:
        raise Refusal(NO_NEARER)  # A stout one says more as the stem.
    height = min(2.4 * half, highest)
    scale = thickness * min(
        1.2 * height / source.length, 0.45 * half / size_of(source.piece)[:2].max()
    )
    width = scale * size_of(source.piece)[:2].max()
    piece = source.leg(scale, height).then(
        Place.about(np.zeros(3), np.eye(3), np.array([1, 1, 0]) * 0.4 * width)
    )
    piece = piece.then(sheared(np.full(2, max(0.8 * half - 0.9 * width, 0) / height), height))
    places = (Place.about(np.zeros(3), about_z(n * np.pi / 2)) for n in range(4))
    piece = swollen(piece, max(SLIGHTEST / (scale * source.width), 1))
    reach = 0.5 * np.abs(end_of(piece.sketch, 1)).max() + 0.4 * width
    hub = np.c_[reach * OUTWARD * np.ones(2), (0.86 * height, 1.04 * height)]
    return piece.then(Copies(tuple(places))).then(Block(hub))


def _middle(site: Site) -> Floats:
    return site.element.sketch.bounds.mean(axis=0) * (1, 1, 0)


def _half(site: Site) -> float:
    return float(site.size[:2].max() / 2)
