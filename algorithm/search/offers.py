"""What the exemplars offer for one aspect of a target, such as its legs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

from ..assembly.refusal import TAKEN, Refusal
from ..edits.aspects import aspect_of
from ..edits.edit import Edit
from ..parts.shape import Shape
from .trials import Solution, Trials, Veto

Offer = tuple[Edit, ...]
"""One part of an exemplar, used in one way wherever it can be: as every handle, say."""


def offers(edits: Iterable[Edit], aspect: str, target: Shape) -> list[Offer]:
    grouped: defaultdict[object, list[Edit]] = defaultdict(list)
    for edit in edits:
        if aspect_of(edit, target) == aspect:
            twins = None if edit.incoming is None else edit.exemplar.groups[edit.incoming]
            grouped[edit.exemplar, twins, edit.kind, edit.variant].append(edit)
    return [tuple(each) for each in grouped.values()]


def taken(trials: Trials, seed: Solution, offer: Offer) -> Solution:
    """`seed` with as much of an offer as can be made, good or bad. Raises `Refusal`."""
    solution, refusal = seed, None
    for edit in offer:
        try:
            if edit.is_open(solution.assembly):
                solution = trials.made(solution, edit)
        except Refusal as found:
            refusal = refusal or found
    if solution is seed:
        raise refusal or Refusal(TAKEN)
    return solution


def best_offer(
    trials: Trials, seed: Solution, offered: Sequence[Offer], veto: Veto
) -> Solution | str | None:
    """`seed` with the sound one that gains most, or why there is none, if any could be made."""
    made, reasons = [], Counter[str]()
    for offer in offered:
        with suppress(Refusal):
            made.append(taken(trials, seed, offer))
    for solution in sorted(made, key=lambda each: each.distance):
        if not (objection := veto(solution) or trials.objection(solution)):
            return solution
        reasons[objection] += 1
    return reasons.most_common(1)[0][0] if reasons else None
