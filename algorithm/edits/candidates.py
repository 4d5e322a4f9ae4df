"""Which substitutions are worth trying: those the kernel allows, with a guess at their gain."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..analysis.element import Element
from ..analysis.shape import Shape
from ..assembly.finishing.scale import model_scale
from ..geometry.arrays import Floats
from ..measures.compatibility import best_pair, element_similarities, to_distance
from ..measures.guard import Guard
from ..measures.style import StyleMeasure
from .fitters.joint import Joint
from .fitters.legs import is_leg, takes_legs
from .pairing import can_stand_in
from .substitute import Substitution

PER_GROUP = 5
DOUBT = 0.4
"""A piece right at the compatibility threshold counts this much less than a perfect match."""
LEGS_TRIED = 2
GUARDED_LEEWAY = 1.3
"""Past the threshold, for parts whose job the guard can test: bases, shades, walls and knobs."""
MOST_SHORTENING = 0.25


def substitutions(style: StyleMeasure, guard: Guard) -> list[Substitution]:
    """For each group that the target can spare, the exemplar's most compatible ones (Eq. 7)."""
    exemplar, target = style.exemplar.shape, style.target.shape
    distances = to_distance(element_similarities(target, exemplar, guard.parameters))
    distances /= guard.parameters.element_threshold
    found: list[Substitution] = []
    for group in np.unique(target.groups):
        members = np.flatnonzero(target.groups == group)
        if not guard.can_spare([target.elements[index] for index in members]):
            continue
        pairs = [
            best_pair(distances, members, np.flatnonzero(exemplar.groups == other))
            for other in np.unique(exemplar.groups)
        ]
        pairs.sort(key=lambda pair: distances[pair])
        if takes_legs(target, target.elements[members[0]]):
            found += _on_legs(style, int(members[0]), distances)
        pairs = [
            (p, q)
            for p, q in pairs
            if distances[p, q] < _leeway(target, target.elements[p])
            and can_stand_in(exemplar, exemplar.elements[q], target, target.elements[p])
        ]
        for rank, (p, q) in enumerate(pairs[:PER_GROUP]):
            outgoing = (p, *(int(member) for member in members if member != p))
            # Runners-up wait, so that the search sees every group before any group's fifth choice.
            found += [
                replace(edit, promise=edit.promise * 0.7**rank)
                for edit in _variants(style, outgoing, q, _compatibility(distances[p, q]))
            ]
    return found


def _compatibility(distance: float) -> float:
    return 1 - DOUBT * min(distance, 1) ** 4


def _on_legs(style: StyleMeasure, base: int, distances: Floats) -> Iterator[Substitution]:
    """A base may give way to copies of a leg, which is as compatible as the base it is part of."""
    exemplar = style.exemplar.shape
    legs = [q for q, each in enumerate(exemplar.elements) if is_leg(exemplar, each)]
    # The front legs are the ornate ones, and the longest has most to show.
    legs.sort(
        key=lambda q: (exemplar.elements[q].side[1] > 0, -round(exemplar.elements[q].size[2], 2))
    )
    firsts = {exemplar.groups[q]: q for q in reversed(legs)}.values()
    for rank, q in enumerate([q for q in legs if q in firsts][:LEGS_TRIED]):
        distance = distances[base, exemplar.overlap[q] > 0.9].min()
        if distance < GUARDED_LEEWAY:
            for edit in _variants(style, (base,), q, max(_compatibility(distance), 0.75)):
                yield replace(edit, promise=edit.promise * 0.7**rank)


def forced(style: StyleMeasure, outgoing: int, incoming: int) -> Substitution:
    """The exchange of `outgoing` and its symmetry group, whatever the kernel thinks of it."""
    target = style.target.shape
    others = (member for member in target.members(target.groups[outgoing]) if member != outgoing)
    return next(_variants(style, (outgoing, *others), incoming, 1.0))


def _is_plain_to_see(shape: Shape, element: Element) -> bool:
    """Whether the analysis already knows the element's job, and pairs it only with its like."""
    fitting = element.is_fitting and shape.frame.category == "furniture"
    return fitting or element.origin in ("shade", "wall")


def _leeway(target: Shape, element: Element) -> float:
    """The share of the threshold that holds. The guard cannot tell a rail from a stretcher."""
    if _is_plain_to_see(target, element) or takes_legs(target, element):
        return GUARDED_LEEWAY
    guarded = element.mounted or target.holds_deck(element) or "cut" in element.origin
    return 1.0 if guarded else 0.8


def _variants(
    style: StyleMeasure, outgoing: tuple[int, ...], incoming: int, compatibility: float
) -> Iterator[Substitution]:
    """The plain exchange, and one that first makes room if the incoming part is much taller."""
    exemplar, target = style.exemplar.shape, style.target.shape
    old, new = target.elements[outgoing[0]], exemplar.elements[incoming]
    wanted = new.size * model_scale(exemplar, target)
    stake = compatibility * style.stake(new, [target.elements[index] for index in outgoing])
    if _is_plain_to_see(target, old):
        yield Substitution(outgoing, incoming, None, exemplar, max(compatibility, 0.85), stake)
        return
    if takes_legs(target, old) and is_leg(exemplar, new):
        wanted[:2] = old.size[:2]
    if target.frame.category == "lamp" and target.holds_deck(old):
        neck = _head_joint(exemplar, target)
        yield Substitution(outgoing, incoming, neck, exemplar, compatibility, stake)
        return
    yield Substitution(
        outgoing, incoming, None, exemplar, compatibility, stake * _ease(wanted, old.size)
    )
    if joint := _deeper_joint(target, old, wanted[2]):
        yield Substitution(outgoing, incoming, joint, exemplar, compatibility, stake)
    if joint := _taller_joint(target, old, wanted[2]):
        ease = _ease(wanted, np.append(old.size[:2], joint.new))
        yield Substitution(outgoing, incoming, joint, exemplar, compatibility, stake * ease)


def _taller_joint(target: Shape, element: Element, wanted: float) -> Joint | None:
    top, work = element.box[1, 2], target.levels.work
    joint = min(wanted, top + MOST_SHORTENING * (work - top))
    liftable = element.mounted and element.origin == "plane cut"
    if not liftable or joint < 1.25 * top + 0.01:
        return None
    return Joint(float(element.sketch.bounds[1, 2]), float(joint), work - 0.1 * (work - joint))


def _deeper_joint(target: Shape, element: Element, wanted: float) -> Joint | None:
    """A cabinet's body is shortened from above, for a top with deeper mouldings."""
    old, top = element.sketch.bounds[:, 2]
    lid = target.has_hard_top and target.holds_deck(element) and element.origin == "plane cut"
    depth = min(wanted, 0.12 * top)
    if not lid or target.frame.kind != "cabinet" or depth < 1.3 * (top - old):
        return None
    return Joint(float(old), float(top - depth), float(top))


def _head_joint(exemplar: Shape, target: Shape) -> Joint:
    """Where a lamp's stem should end for the new head to keep its proportions."""
    top, old = target.surface.size[2], max(target.levels.work, 0.02)
    widening = 1.1 * target.surface.size[:2].max() / exemplar.surface.size[:2].max()
    head = (exemplar.surface.size[2] - exemplar.levels.work) * widening
    new = np.clip(top - np.clip(head, 0.55 * (top - old), 1.4 * (top - old)), 0.6 * old, 2 * old)
    return Joint(old, float(new), float(top))


def _ease(incoming: Floats, outgoing: Floats) -> float:
    """A guess at the fidelity of a fit, from the two boxes' sizes (3,)."""
    return float(np.exp(-0.35 * np.abs(np.log((incoming + 0.03) / (outgoing + 0.03))).mean()))
