"""Stand a body on copies of one leg, whatever it stood on before (section 6).

A whole underframe cannot always follow: splayed legs kink, and a pedestal has no corners to map.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ...assembly.assembly import Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.refusal import NO_NEARER, Refusal
from ...assembly.warps.basic import Place
from ...assembly.warps.blocks import Block
from ...geometry.arrays import box_of
from ...measures.load import FOOT_HEIGHT, least_width
from ...parts.element import Element
from ...parts.forms import slimness
from ...parts.shape import Shape
from ...style.style import style_of
from .alignment import OVERLAP
from .bases import overlap, with_room, without_scraps
from .hoops import bar_width, sleds
from .lenders import member_for
from .members import Member, sheared, swollen, turn_to
from .site import Fitted, Site
from .stances import Stance, end_of, find_stances
from .stretched import limits, size_of

UNBRACED = 1.6
"""A table's legs are this much larger, for lack of the stretchers that they had."""
AMPLE = 1.15
"""Of the least width that the guard would pass."""
WIDEST = 0.22
"""Of the body's lesser width."""
STOUTNESS = np.array([0.06, 0.11])
MOST_SPLAY, MOST_SWELLING = 0.3, 2.4


def stand_on(site: Site, exemplar: Shape, leg: Element, thickness: float) -> Fitted:
    """A piece for each place where the body needs a leg. Raises `Refusal`."""
    target, natural, source = site.target, model_scale(exemplar, site.target), member_for(site, leg)
    if (
        leg.job == "pedestal"
        and target.with_job("pedestal")
        and not (site.swept or target.is_heavy)
    ):
        raise Refusal(NO_NEARER)  # It is better taken whole.
    hip = site.height(target.hip) if site.outgoing else 0.0
    site, height = with_room(site, hip, 1.3 * natural * source.length)
    if (style := style_of(exemplar)).is_of_hoops:
        width = thickness * bar_width(style, target, height)
        pieces = sleds(style, find_stances(site, width / 2, height), width, overlap(site, height))
    else:
        pieces = _legs(site, exemplar, leg, thickness, height)
    return Fitted(site, tuple(pieces), without_scraps(site, height))


def _legs(
    site: Site, exemplar: Shape, leg: Element, thickness: float, height: float
) -> Iterator[Piece]:
    target, natural, source = site.target, model_scale(exemplar, site.target), member_for(site, leg)
    style = style_of(exemplar)
    stubby = exemplar.is_heavy and not (target.is_heavy or style.is_of_beams)
    unbraced = UNBRACED if exemplar.with_job("stretcher") and target.frame.kind == "table" else 1
    scale = thickness * min(
        _scale(source, target, height, natural * unbraced, stubby), _in_keeping(site) / source.width
    )
    half = scale * np.ptp(end_of(source.piece.sketch, 1), axis=0).max() / 2
    shaft = (
        min(exemplar.hip_of(leg) - leg.sketch.bounds[0, 2], source.length)
        if leg.job == "leg" and not site.swept
        else source.length
    )

    @cache
    def of_length(length: float, used: float | None) -> Piece:
        piece = source.leg(scale, length, used)
        # A curved one that has been made smaller must carry its load all the same.
        short = min(
            AMPLE * least_width(target, height) / slimness(piece.caster, height), MOST_SWELLING
        )
        return swollen(piece, short) if short > 1.05 else piece

    def placed(stance: Stance) -> Piece:
        # The exemplar's own block takes the place of the old leg's, or shows under a bare top.
        with_block = not stance.under_a_body and shaft < 0.95 * source.length
        length = round(stance.top if with_block else stance.hip, 4)
        length += overlap(site, length)
        piece = of_length(length, None if with_block else shaft)
        turn = turn_to(stance.place, target.surface.size)
        lean = turn[:2, :2] @ source.splay.clip(-0.05, MOST_SPLAY)
        # The splay is as much as keeps the foot within the outline.
        room = limits(target)[1] - np.abs(stance.place) - end_of(piece.sketch, 0)[1].max()
        lean *= np.clip((room / (np.abs(lean) * length + 1e-9)).min(), 0, 1)
        piece = piece.then(Place.about(np.zeros(3), turn, np.append(stance.place, 0)))
        piece = piece.then(sheared(lean if stance.lean is None else stance.lean, length))
        for joint in stance.joints:
            piece = piece.then(Block(joint))
        if stance.block is None:
            return piece
        wide = np.vstack([stance.block, stance.place - half, stance.place + half])
        plan = stance.block if with_block else box_of(wide)
        # It grows inward, or it would stand out past a round seat.
        plan = np.where(np.outer((-1, 1), stance.place) > 0, stance.block, plan)
        if with_block:  # Flush with the leg's own block, it would flicker, and be black in Cycles.
            plan = plan + np.array([[5e-4], [-5e-4]])
        return piece.then(Block(np.c_[plan, (stance.hip, stance.top + OVERLAP)]))

    return map(placed, find_stances(site, half, height))


def _in_keeping(site: Site) -> float:
    """The widest leg that the slight members which stay, and meet it, would not look lost on."""
    target = site.target
    if not site.outgoing or target.is_heavy:
        return np.inf
    met = target.surface.near(site.element.mask) & target.has("post", "stretcher", "shelf")
    old = max((each.thickness for each in target.parts_of(site.element, "leg")), default=np.inf)
    return max(1.4 * old, 0.045 * target.meter) if met.any() else np.inf


def _scale(leg: Member, target: Shape, height: float, natural: float, stubby: bool) -> float:
    """Of the cross-section: partly in proportion to the length, but sturdy and not in the way."""
    least = 1.35 if target.is_heavy else 0.85
    scale = natural * np.clip((height / (natural * leg.length)) ** 0.7, least, 1.8)
    # What was built for stout legs, with a thick top, does not get much slighter ones.
    own = min((each.thickness for each in target.with_job("leg")), default=0.0)
    needed = max(AMPLE * least_width(target, height), min(0.65 * own, 0.15 * height)) / leg.width
    widest = min(
        WIDEST * target.surface.size[:2].min(), 0.7 * FOOT_HEIGHT * target.meter + 0.1 * height
    )
    if stubby:  # A foot is stout for its length, and says little of how thick a leg should be.
        scale = np.clip(scale, *STOUTNESS * max(height, 0.5 * target.meter) / leg.width)
    return float(min(np.clip(needed, scale, 2.5 * scale), widest / size_of(leg.piece)[:2].max()))
