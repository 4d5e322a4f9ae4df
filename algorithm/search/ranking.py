"""Choose the solutions to show: the best, and alternatives that visibly differ from it."""

from ..geometry.sampling import thin
from .trials import Solution

APART = 0.012
LEAST_DIFFERENCE = 0.06
"""The share of two results' surfaces that must lie `APART` for a viewer to tell them apart."""


def distinct_best(solutions: list[Solution], count: int) -> list[Solution]:
    """At most `count` solutions, nearest the exemplar first."""
    chosen: list[Solution] = []
    for solution in sorted(solutions, key=lambda each: each.distance):
        if len(chosen) < count and all(_differ(solution, other) for other in chosen):
            chosen.append(solution)
    return chosen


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
