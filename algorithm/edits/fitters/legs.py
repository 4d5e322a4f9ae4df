"""Stand a body on copies of one leg, whatever it stood on before (section 6).

A whole underframe cannot always follow: splayed legs kink, and a pedestal has no corners to map.
"""

from functools import cache

import numpy as np

from ...analysis.orientation.heading import about_z
from ...assembly.assembly import Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.warps.basic import Place, Trim
from ...assembly.warps.blocks import Block
from ...assembly.warps.stretching import Goal, stretch_into
from ...geometry.arrays import Floats
from ...geometry.cutting import slab
from ...measures.load import least_width
from ...parts.element import Element
from ...parts.forms import slimness
from ...parts.shape import Shape
from ..edit import Refusal
from .alignment import OVERLAP
from .bases import with_room
from .site import Fitted, Site
from .stances import Stance, end_of, find_stances
from .stretched import DISTORTED, LEAST_FIDELITY, limits, size_of

WIDEST = 0.24
"""Of the body's lesser width."""
MOST_SPLAY = 0.3
PRICE = 0.92
"""A leg alone is less of the exemplar than its whole underframe, and a foot less than a leg."""
SHORTEST = 0.55
"""A leg that would have to shrink to less than this gives only its lower end."""


def stand_on(site: Site, exemplar: Shape, leg: Element, thickness: float) -> Fitted:
    """A piece for each place where the body needs a leg. Raises `Refusal`."""
    target, natural = site.target, model_scale(exemplar, site.target)
    upright, splay = straightened(leg)
    if (size_of(upright)[:2] > 0.4 * exemplar.surface.size[:2].max()).any():
        raise Refusal("gain a large part that is in the way")
    hip = site.height(target.hip)
    site, height = with_room(site, hip, natural * size_of(upright)[2])
    scale = thickness * _scale(upright, target, height, natural)
    half = scale * np.ptp(end_of(upright.sketch, 1), axis=0).max() / 2
    shaft = (exemplar.hip_of(leg) - leg.sketch.bounds[0, 2]) if leg.mounted else size_of(upright)[2]

    @cache
    def of_length(length: float, with_block: bool) -> Piece:
        return _of_length(upright, size_of(upright)[2] if with_block else shaft, scale, length)

    def placed(stance: Stance) -> Piece:
        # The exemplar's own block takes the place of the old leg's, or shows under a bare top.
        with_block = not stance.under_a_body and shaft < 0.95 * size_of(upright)[2]
        length = round(stance.top if with_block else stance.hip, 4) + OVERLAP
        piece, turn = of_length(length, with_block), _turn_to(stance.place, target.surface.size)
        lean = turn[:2, :2] @ splay.clip(-0.05, MOST_SPLAY)
        # The splay is as much as keeps the foot within the outline.
        room = limits(target)[1] - np.abs(stance.place) - end_of(piece.sketch, 0)[1].max()
        lean *= np.clip((room / (np.abs(lean) * length + 1e-9)).min(), 0, 1)
        piece = piece.then(Place.about(np.zeros(3), turn, np.append(stance.place, 0)), PRICE)
        piece = piece.then(_sheared(lean if stance.lean is None else stance.lean, length))
        if stance.block is None:
            return piece
        wide = np.array([stance.place - half, stance.place + half])
        plan = (
            stance.block
            if with_block
            else np.array(
                [np.minimum(wide[0], stance.block[0]), np.maximum(wide[1], stance.block[1])]
            )
        )
        return piece.then(Block(np.c_[plan, (stance.hip, stance.top + OVERLAP)]))

    return Fitted(site, tuple(map(placed, find_stances(site, half, height))))


def straightened(member: Element) -> tuple[Piece, Floats]:
    """As that of the corner +X +Y, standing on the origin and the Z axis; (2,) how it splayed."""
    turn = _turn_to(member.samples.center[:2], member.surface.size).T
    piece = Piece.of(member).then(Place.about(np.zeros(3), turn))
    foot, top = (end_of(piece.sketch, end).mean(axis=0) for end in (0, 1))
    height = size_of(piece)[2]
    splay = (foot - top) / height
    piece = piece.then(
        Place.about(np.zeros(3), np.eye(3), -np.append(top, piece.sketch.bounds[0, 2]))
    )
    return piece.then(_sheared(-splay, height)), splay


def _of_length(leg: Piece, used: float, scale: float, length: float) -> Piece:
    """The lowest `used` of a straightened leg, with its section scaled. Raises `Refusal`."""
    if length < SHORTEST * scale * used:
        used = length / scale / 0.8
    if used < 0.99 * size_of(leg)[2]:
        leg = leg.then(Trim(slab(high=used)))
        # Its top is elsewhere now, if it curves.
        top = end_of(leg.sketch, 1).mean(axis=0)
        leg = leg.then(Place.about(np.zeros(3), np.eye(3), -np.append(top, 0)))
    box = leg.sketch.bounds * scale
    box[:, 2] = 0, length
    leg = stretch_into(leg, Goal(box, scale, np.array([True, True, False]), None, False))
    if leg.fidelity < LEAST_FIDELITY:
        raise Refusal(DISTORTED)
    return leg


def _turn_to(spot: Floats, size: Floats) -> Floats:
    """(3, 3) takes a leg from the corner +X +Y to a `spot` (2,): a mirror, if that is a corner."""
    shares = np.abs(spot) / size[:2].clip(1e-6)
    if shares.min() > 0.3 * shares.max():
        return np.diag([*np.sign(spot), 1.0])
    return about_z(np.arctan2(spot[1], spot[0]) - np.pi / 4)


def _sheared(lean: Floats, height: float) -> Place:
    """Moves a leg's foot out by `lean` (2,) per unit of length; its top at `height` stays."""
    linear = np.eye(3)
    linear[:2, 2] = -lean
    return Place.about(np.array([0, 0, height]), linear)


def _scale(leg: Piece, target: Shape, height: float, natural: float) -> float:
    """Of the cross-section: in proportion to the length, but sturdy and not in the way."""
    size = size_of(leg)
    scale = np.clip(height / size[2], (1.2 if target.is_heavy else 0.85) * natural, 1.4 * natural)
    needed = 1.25 * least_width(target, height) / slimness(leg.caster)
    widest = WIDEST * target.surface.size[:2].min() / size[:2].max()
    return float(min(np.clip(needed, scale, 2 * scale), widest))
