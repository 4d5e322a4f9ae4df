"""The general kernel, and those of categories and pairs of classes that do better than it."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from ..measures.parameters import GENERAL, KernelParameters, scopes
from .fitting import FOLDS, Fit, cross_validated_fit
from .likelihood import Likelihood
from .triplets import Evidence

GENERAL_PULL, SPECIAL_PULL = 0.05, 0.3
"""Toward the untrained kernel, and toward the kernel that a special one would replace."""
LEAST_SETS, LEAST_PAIRS = 3, 25
LEAST_GAIN = 0.05
"""The share of the loss on unseen sets that a special kernel must save."""

BySet = Mapping[str, Sequence[Evidence]]


def learn_kernels(
    evidence: BySet, start: KernelParameters, report: Callable[[str, float], None]
) -> dict[str, Fit]:
    """By scope. Every set in `evidence` has some."""
    folds = assign_folds(evidence)
    candidates = [(GENERAL, GENERAL, evidence), *special_scopes(evidence)]
    work = np.cumsum([0, *(pair_count(own) for _, _, own in candidates)])
    fits: dict[str, Fit] = {}
    for number, (scope, parent_scope, own) in enumerate(candidates):
        marks = iter(np.linspace(work[number], work[number + 1], FOLDS + 1) / work[-1])
        parent = fits.get(parent_scope) or fits.get(GENERAL) or Fit.untrained(start)
        sets = {Likelihood(own[name]): folds[name] for name in own}
        found = cross_validated_fit(
            sets,
            parent,
            GENERAL_PULL if scope == GENERAL else SPECIAL_PULL,
            lambda: report(f"Fitting the {scope} kernel", next(marks)),  # noqa: B023
        )
        if scope == GENERAL or helps(found, parent, sets):
            fits[scope] = found
    return fits


def assign_folds(evidence: BySet) -> dict[str, int]:
    """Whole sets, dealt out from the richest down. With under ten, each is a fold."""
    ranked = sorted(evidence, key=lambda name: -pair_count({name: evidence[name]}))
    return {name: place % FOLDS for place, name in enumerate(ranked)}


def pair_count(evidence: BySet) -> int:
    return sum(len(each.matched) for some in evidence.values() for each in some)


def special_scopes(evidence: BySet) -> Iterator[tuple[str, str, BySet]]:
    """Each scope that has enough evidence, and less than its parent: name, parent's, evidence."""
    by_scope: dict[tuple[str, str], dict[str, list[Evidence]]] = {}
    for name, some in evidence.items():
        for each in some:
            classes, category = scopes(each.one.frame, each.other.frame)
            for key in ((category, GENERAL), (classes, category)):
                by_scope.setdefault(key, {}).setdefault(name, []).append(each)
    sizes = {GENERAL: pair_count(evidence)} | {s: pair_count(e) for (s, _), e in by_scope.items()}
    for (scope, parent), own in by_scope.items():
        if len(own) >= LEAST_SETS and LEAST_PAIRS <= sizes[scope] < sizes[parent]:
            yield scope, parent, own


def helps(found: Fit, parent: Fit, sets: Mapping[Likelihood, int]) -> bool:
    """Whether it beats its parent on sets that neither saw.

    A lower loss is not enough, as that may only be more confidence in the same order.
    """
    before = np.array([each.loss(parent.without[fold])[0] for each, fold in sets.items()])
    new, old = (
        sum(each.mistakes(fit.without[fold]) for each, fold in sets.items())
        for fit in (found, parent)
    )
    surer = found.losses.sum() < (1 - LEAST_GAIN) * before.sum()
    beyond_chance = old - new > 2 * np.sqrt(old + new)
    return bool(beyond_chance and surer and (found.losses < before).mean() > 0.5)
