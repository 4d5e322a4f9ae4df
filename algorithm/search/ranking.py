"""Choose the solutions to show: the one that Strength asks for, and others that span its range."""

import numpy as np

from ..geometry.sampling import thin
from .merit import merit
from .trials import Solution, Trials

USUAL_STRENGTH = 0.75
"""Here the result is the likeliest to be kept, of those whose parts all fit well."""
USUAL_FITNESS, BOLDEST_FITNESS = 0.53, 0.42
RICHNESS = 20.0
APART = 0.012
LEAST_DIFFERENCE = 0.06
"""The share of two results' surfaces that must lie `APART` for a viewer to tell them apart."""


def least_fitness(strength: float) -> float:
    """Above the usual strength, parts may be more distorted or further out of place."""
    return float(np.interp(strength, [USUAL_STRENGTH, 1], [USUAL_FITNESS, BOLDEST_FITNESS]))


def alternatives(
    trials: Trials, solutions: list[Solution], strength: float, count: int
) -> list[Solution]:
    """At most `count` that visibly differ: the choice for `strength`, then the others by merit.

    The others are sought at the bold end, at the safe end, and then ever more finely between.
    """
    if not solutions:
        return []
    # Past the usual strength, likeness counts for ever more against what graders kept.
    appetite = RICHNESS * max(strength - USUAL_STRENGTH, 0) / (1 - USUAL_STRENGTH)
    by_merit = sorted(solutions, key=lambda e: -merit(e, trials) - appetite * trials.gain(e))
    risks = np.array([each.assembly.risk for each in by_merit])
    # Those that no safer one beats are the rungs of a ladder, which boldness climbs evenly.
    rungs = np.unique(np.minimum.accumulate(risks))

    def within(boldness: float) -> list[Solution]:
        limit = rungs[min(int(boldness * len(rungs)), len(rungs) - 1)]
        return [each for each, risk in zip(by_merit, risks, strict=True) if risk <= limit]

    chosen = within(strength / USUAL_STRENGTH)[:1]
    for boldness in (1, 0.2, 0.6, 0.8, 0.4, 0):
        if len(chosen) < count:
            new = (each for each in within(boldness) if all(_differ(each, c) for c in chosen))
            chosen += filter(None, [next(new, None)])
    rest = (each for each in by_merit if all(_differ(each, other) for other in chosen))
    while len(chosen) < count and (another := next(rest, None)):
        chosen.append(another)
    return [chosen[0], *sorted(chosen[1:], key=by_merit.index)]


def _words(solution: Solution) -> list[str]:
    return sorted(change.words for change in solution.assembly.changes)


def _differ(one: Solution, other: Solution) -> bool:
    if _words(one) == _words(other):
        return False
    apart = 0.0
    for near, far in ((one.assembly, other.assembly), (other.assembly, one.assembly)):
        few = near.samples[thin(len(near.samples), 600)]
        spacing = (far.samples.areas.sum() / len(far.samples)) ** 0.5
        seen = near.seen(few) + 1e-9
        apart += seen @ (far.samples.tree.query(few.points)[0] > APART / 2 + spacing) / seen.sum()
    return bool(apart > LEAST_DIFFERENCE)
