"""What keeps a room consistent: the same role gets the same part, at the same thickness."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce

import numpy as np

from ..assembly.refusal import Refusal
from ..edits.aspects import aspects_of
from ..edits.edit import Edit
from ..edits.motif import NO_ELEMENT, Motif
from ..edits.substitute import Substitution
from ..geometry.arrays import grid
from ..parts.forms import leg_widths
from ..parts.roles import SUPPORTS
from ..parts.shape import Shape
from .trials import Solution, Trials

SUPPORT = "support"
MOST_THICKENING = 1.35
ROOM_FOR_A_LEG = 0.1
"""Of a piece's lesser width. A stool's legs are not thickened to a table's."""
NEAR_ENOUGH = 0.02
"""Nobody sees that legs differ by this share."""
UNRELATED = 2.0
"""Thicknesses this far apart are in different units, or for very different loads."""


def role_of(exemplar: Shape, index: int) -> str:
    element = exemplar.elements[index]
    return SUPPORT if element.job in (*SUPPORTS, "upright", "underframe", "base") else element.job


def motifs_of(solution: Solution, exemplars: Sequence[Shape]) -> Iterator[Motif]:
    target = solution.assembly.target
    for edit, change in zip(solution.edits, solution.assembly.changes, strict=True):
        place = exemplars.index(edit.exemplar)
        if isinstance(edit, Substitution):
            widths = leg_widths(change.pieces[0].caster, grid(0.05, 0.6, 24))
            thickness = float(np.median(widths)) * target.unit
            yield Motif(role_of(edit.exemplar, edit.incoming), edit.incoming, thickness, place)
        if exemplars[1:] and edit.incoming is not None:
            for aspect in aspects_of(edit, target):
                yield Motif(f"source of {aspect}", NO_ELEMENT, 0.0, place)


def follows(edit: Edit, motifs: Sequence[Motif], exemplars: Sequence[Shape], target: Shape) -> bool:
    """Whether an edit brings the part that the room has for its role, some of it, or more; and
    from the exemplar that the room has for each aspect that it decides."""
    exemplar, place = edit.exemplar, exemplars.index(edit.exemplar)
    if exemplars[1:] and edit.incoming is not None:
        for aspect in aspects_of(edit, target):
            sources = {each.exemplar for each in motifs if each.role == f"source of {aspect}"}
            if sources and place not in sources:
                return False
    if not isinstance(edit, Substitution):
        return True
    role = role_of(exemplar, edit.incoming)
    given = [each.element for each in motifs if (each.role, each.exemplar) == (role, place)]
    # Carved legs are seldom found to be twins, but those of one row are the same design.
    new = exemplar.elements[edit.incoming]
    row = (
        n
        for n, e in enumerate(exemplar.elements)
        if e.job == new.job == "leg" and e.side[1] == new.side[1]
    )
    twins = [*exemplar.members(exemplar.groups[edit.incoming]), *row]
    nested = np.maximum(exemplar.overlap, exemplar.overlap.T)[np.ix_(given, twins)] > 0.9
    return not given or bool(nested.any())


def as_thick(
    solution: Solution, motifs: Sequence[Motif], exemplars: Sequence[Shape], trials: Trials
) -> Solution:
    """With its legs as near the room's thickness as the guard allows."""
    wanted = next((motif.thickness for motif in motifs if motif.role == SUPPORT), None)
    legs = (motif for motif in motifs_of(solution, exemplars) if motif.role == SUPPORT)
    own = {(exemplars[each.exemplar], each.element): each.thickness for each in legs}
    if wanted is None or not own:
        return solution
    target = solution.assembly.target
    room = ROOM_FOR_A_LEG * target.surface.size[:2].min() * target.unit
    wanted = min(wanted, max(room, *own.values()))

    def thickened(edit: Edit, share: float) -> Edit:
        if not isinstance(edit, Substitution) or (edit.exemplar, edit.incoming) not in own:
            return edit
        ratio = wanted / own[edit.exemplar, edit.incoming]
        if not 1 / UNRELATED < ratio < UNRELATED:
            return edit
        # A heavy body's feet are stouter than a table's legs, in any set.
        least = 1 if target.is_heavy else 1 / MOST_THICKENING
        ratio = float(np.clip(ratio, least, MOST_THICKENING))
        return replace(edit, thickness=edit.thickness * ratio**share)

    def error(version: Solution) -> float:
        legs = (motif for motif in motifs_of(version, exemplars) if motif.role == SUPPORT)
        return sum(abs(np.log(motif.thickness / wanted)) for motif in legs)

    # Legs do not always thicken in proportion, so several amounts are tried.
    best, least = solution, error(solution)
    for share in (1, 0.7, 0.4):
        edits = tuple(thickened(edit, share) for edit in solution.edits)
        if least < NEAR_ENOUGH or edits == solution.edits:
            break
        with suppress(Refusal):
            assembly = reduce(lambda made, edit: edit.apply(made), edits, trials.start.assembly)
            version = replace(solution, edits=edits, assembly=assembly)
            if (off := error(version)) < least and not trials.guard.objection(assembly):
                best, least = version, off
    if best is solution:
        return solution
    return replace(best, distance=trials.style.distance_to(best.assembly))
