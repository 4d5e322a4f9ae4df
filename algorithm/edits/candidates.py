"""Which substitutions are worth trying: those the kernel allows, with a guess at their gain."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..analysis.element import Element
from ..analysis.shape import Shape
from ..geometry.arrays import Floats
from ..measures.compatibility import best_pair, similarities, to_distance
from ..measures.guard import Guard
from ..measures.style import StyleMeasure
from .fitting import model_scale
from .substitute import Substitution

PER_GROUP = 5
DOUBT = 0.45
"""A piece right at the compatibility threshold counts this much less than a perfect match."""
MOST_SHORTENING = 0.25


def substitutions(style: StyleMeasure, guard: Guard) -> list[Substitution]:
    """For each group that the target can spare, the exemplar's most compatible ones (Eq. 7)."""
    exemplar, target = style.exemplar.shape, style.target.shape
    distances = to_distance(similarities(target.graph, exemplar.graph, guard.parameters))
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
        pairs = [
            (p, q)
            for p, q in sorted(pairs, key=lambda pair: distances[pair])
            if distances[p, q] < 1 and _meet_alike(exemplar, q, target, p)
        ]
        for rank, (p, q) in enumerate(pairs[:PER_GROUP]):
            outgoing = (p, *(int(member) for member in members if member != p))
            # Runners-up wait, so that the search sees every group before any group's fifth choice.
            found += [
                replace(edit, promise=edit.promise * 0.7**rank)
                for edit in _variants(style, outgoing, q, 1 - DOUBT * distances[p, q] ** 2)
            ]
    return found


def _meet_alike(exemplar: Shape, q: int, target: Shape, p: int) -> bool:
    """Whether both or neither meet the floor, and carry the deck. A seat makes no table top."""
    incoming, outgoing = exemplar.elements[q], target.elements[p]
    decked = target.holds_deck(outgoing)
    return (
        incoming.mounted == outgoing.mounted
        and exemplar.holds_deck(incoming) == decked
        and (exemplar.has_hard_top or not (decked and target.has_hard_top))
    )


def _variants(
    style: StyleMeasure, outgoing: tuple[int, ...], incoming: int, compatibility: float
) -> Iterator[Substitution]:
    """The plain exchange, and one that first makes room if the incoming part is much taller."""
    exemplar, target = style.exemplar.shape, style.target.shape
    old, new = target.elements[outgoing[0]], exemplar.elements[incoming]
    wanted = new.size * model_scale(exemplar, target)
    stake = compatibility * style.stake(new, [target.elements[index] for index in outgoing])
    yield Substitution(
        outgoing, incoming, None, exemplar, compatibility, stake * _ease(wanted, old.size)
    )
    if joint := _taller_joint(target, old, wanted[2]):
        ease = _ease(wanted, np.append(old.size[:2], joint))
        yield Substitution(outgoing, incoming, joint, exemplar, compatibility, stake * ease)


def _taller_joint(target: Shape, element: Element, wanted: float) -> float | None:
    top, work = element.box[1, 2], target.levels.work
    joint = min(wanted, top + MOST_SHORTENING * (work - top))
    liftable = element.mounted and element.origin == "plane cut"
    return float(joint) if liftable and joint > 1.25 * top + 0.01 else None


def _ease(incoming: Floats, outgoing: Floats) -> float:
    """A guess at the fidelity of a fit, from the two boxes' sizes (3,)."""
    return float(np.exp(-0.35 * np.abs(np.log((incoming + 0.03) / (outgoing + 0.03))).mean()))
