"""Pairs of elements that no alignment could make work, whatever the kernel thinks of them."""

import numpy as np

from ..analysis.element import Element
from ..analysis.ornaments import ornament_kind
from ..analysis.shape import Shape
from ..analysis.slots import MOUNT_BAND
from ..assembly.assembly import Piece
from ..geometry.arrays import Floats
from ..measures.uses import deck_serves, essential_samples
from .fitters.wall import has_lid
from .naming import name_of

DECK_MARGIN = 0.03


def can_stand_in(exemplar: Shape, incoming: Element, target: Shape, outgoing: Element) -> bool:
    """Whether both meet the same things: the floor, the deck, and the same side of it."""
    if incoming.origin == outgoing.origin == "wall":
        return has_lid(incoming) == has_lid(outgoing)
    if {"shade", "wall"} & {incoming.origin, outgoing.origin}:
        return incoming.origin == outgoing.origin
    if target.frame.category == "furniture" and outgoing.is_fitting:
        kind = ornament_kind(target, outgoing)
        return kind in ("knob", "finial") and kind == ornament_kind(exemplar, incoming)
    if situation(exemplar, incoming) != situation(target, outgoing):
        return False
    if target.frame.category == "vessel":
        return incoming.origin == outgoing.origin != "convex"
    if outgoing.mounted and (exemplar.frame.mount == "wall") != (target.frame.mount == "wall"):
        return False
    if _is_part_of_a_base(target, outgoing):
        return False
    furniture = target.frame.category == "furniture"
    if furniture and not _same_member(exemplar, incoming, target, outgoing):
        return False
    if target.holds_deck(outgoing):
        return deck_serves(exemplar, target) and _head_travels(exemplar, incoming, target, outgoing)
    return not (_is_slice(exemplar, incoming) or _is_slice(target, outgoing) or _is_post(outgoing))


def _same_member(exemplar: Shape, incoming: Element, target: Shape, outgoing: Element) -> bool:
    """Whether two parts of furniture are the same member of it, and each a member in itself."""
    if _cuts_doors(exemplar, incoming) or _overhangs(incoming, target, outgoing):
        return False
    if target.is_slung and "cut" in outgoing.origin and not target.holds_deck(outgoing):
        return False
    # A desk's shelves rise above its top as a back does above a seat, and are nothing to lean on.
    rises = outgoing.box[1, 2] > target.levels.work + DECK_MARGIN
    if rises and exemplar.is_for_resting != target.is_for_resting:
        return False
    if outgoing.mounted and outgoing.side.any():
        outer = np.abs(outgoing.box[:, :2]).max(axis=0) > 0.3 * target.surface.size[:2]
        return bool(outer.all() and (outgoing.side != 0).sum() == (incoming.side != 0).sum())
    if outgoing.mounted:
        return True
    if target.holds_deck(outgoing):
        sliced = _is_under_arms(exemplar, incoming) or _is_under_arms(target, outgoing)
        return target.has_level_deck and not sliced
    if "cut" in outgoing.origin:
        return True
    if target.deck_share(outgoing) > 0.05:  # One slat of a seat.
        return False
    name = name_of(target, outgoing)
    return name == name_of(exemplar, incoming) and name not in ("the apron", "the panel")


def _cuts_doors(shape: Shape, element: Element) -> bool:
    doors = essential_samples(shape)
    share = element.mask[doors].sum() / max(doors.sum(), 1)
    return shape.frame.kind == "cabinet" and "cut" in element.origin and 0.12 < share < 0.9


def _overhangs(incoming: Element, target: Shape, outgoing: Element) -> bool:
    """Whether a top with corners would go on a round body that is as wide as it."""
    wide = any(np.ptp(s.points[:, 0]) > 0.8 * outgoing.size[0] for s in outgoing.slots)
    top = wide and target.holds_deck(outgoing) and not outgoing.mounted
    return top and Piece.of(outgoing).is_round and not Piece.of(incoming).is_round


def _is_under_arms(shape: Shape, deck: Element) -> bool:
    """Whether a seat is a layer cut out of an upholstered body."""
    above = [slot.points for slot in deck.slots if slot.direction[2] > 0.9]
    long = any(np.ptp(points[:, 1]) > 0.5 * shape.surface.size[1] for points in above)
    return long and deck.origin == "plane cut"


def _is_part_of_a_base(shape: Shape, element: Element) -> bool:
    """Whether it stands under the middle of furniture but would leave other legs in the way."""
    if shape.frame.category != "furniture" or not element.mounted or element.side.any():
        return False
    on_floor = shape.surface.samples.points[:, 2] < MOUNT_BAND
    return element.origin in ("convex", "primitive") or element.mask[on_floor].mean() < 0.5


def _is_post(element: Element) -> bool:
    """Whether a leg runs on along a body, where a shaped one would be half buried."""
    if not element.mounted or not element.side.any():
        return False
    sides = [slot for slot in element.slots if not slot.direction[2]]
    return any(np.ptp(slot.points[:, 2]) > 0.33 * element.size[2] for slot in sides)


def situation(shape: Shape, element: Element) -> tuple[bool, ...]:
    """What an element meets; only elements in the same situation can be exchanged."""
    low, high = element.box[:, 2] - shape.levels.work
    if shape.holds_deck(element):
        return element.mounted, True
    central = element.mounted and shape.frame.category == "furniture" and not element.side.any()
    below, above = bool(low < -DECK_MARGIN), bool(high > DECK_MARGIN)
    return element.mounted, False, element.is_fitting, central, below, above


def _is_slice(shape: Shape, element: Element) -> bool:
    """Whether it is cut out of the middle of a body or a head, and no part in itself."""
    if shape.frame.category != "furniture":
        return bool(element.box[1, 2] > shape.levels.work + DECK_MARGIN)
    return bool(np.isfinite(element.region.box[:, 2]).all())


def _head_travels(exemplar: Shape, incoming: Element, target: Shape, outgoing: Element) -> bool:
    """Between a floor and a ceiling, a head goes alone to be hung, or looks alike either way up."""
    mounts = {exemplar.frame.mount, target.frame.mount}
    alone = exemplar.is_head(incoming) and target.is_head(outgoing)
    if len(mounts) == 1 or (alone and exemplar.frame.mount != "ceiling"):
        return True
    samples = exemplar.surface.samples
    head = samples[incoming.mask & (samples.points[:, 2] > exemplar.levels.work)]
    return "wall" not in mounts and _is_ball(head.bounds, head.center)


def _is_ball(box: Floats, center: Floats) -> bool:
    """Whether a head is about as tall as it is wide, and balanced about its middle."""
    size = box[1] - box[0]
    return bool(size.max() < 1.4 * size.min() and abs(center[2] - box[:, 2].mean()) < 0.1 * size[2])
