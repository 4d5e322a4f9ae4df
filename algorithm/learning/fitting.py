"""Maximizing Eq. 13 by L-BFGS-B, with lambda chosen by cross-validation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from ..geometry.arrays import Bools, Floats
from ..measures.parameters import KernelParameters
from .gradient import IS_WEIGHT, as_vector, with_vector
from .likelihood import Likelihood

FOLDS = 10
LAMBDAS = (3.0, 1.0, 0.3, 0.03)
"""From the strongest down, since each fit starts from the one before."""
MOST_ITERATIONS = 30
WEIGHT_UNIT = 0.1
"""The optimizer sees weights in this unit and sigmas as logarithms, so that steps are alike."""
LEAST_WEIGHT, MOST = 1e-5, 10.0


@dataclass(frozen=True, eq=False)
class Fit:
    """`without[k]` never saw the sets of fold k, and `losses` (per set) are from those fits."""

    parameters: KernelParameters
    without: Sequence[KernelParameters]
    losses: Floats
    strength: float

    @staticmethod
    def untrained(parameters: KernelParameters) -> "Fit":
        return Fit(parameters, [parameters] * FOLDS, np.zeros(0), 0.0)


def fit(
    sets: Sequence[Likelihood],
    prior: KernelParameters,
    pull: float,
    strength: float,
    start: KernelParameters | None = None,
) -> KernelParameters:
    """Eq. 13 with lambda at `strength`, and a spring of stiffness `pull` toward `prior`."""

    def loss(vector: Floats) -> tuple[float, Floats]:
        parameters = with_vector(prior, vector)
        losses = [each.loss(parameters) for each in sets]
        return sum(own for own, _ in losses), sum((own for _, own in losses), 0 * vector)

    first = as_vector(start or prior)
    return with_vector(prior, minimized(loss, IS_WEIGHT, as_vector(prior), first, pull, strength))


def minimized(
    loss: Callable[[Floats], tuple[float, Floats]],
    is_weight: Bools,
    prior: Floats,
    start: Floats,
    pull: float,
    strength: float,
) -> Floats:
    """The weights and sigmas (n,) with the least `loss`, which comes with its gradient."""

    def to_steps(vector: Floats) -> Floats:
        return np.where(is_weight, vector / WEIGHT_UNIT, np.log(np.where(is_weight, 1, vector)))

    def from_steps(point: Floats) -> Floats:
        return np.where(is_weight, point * WEIGHT_UNIT, np.exp(np.where(is_weight, 0, point)))

    anchor = to_steps(prior)

    def objective(point: Floats) -> tuple[float, Floats]:
        vector, stretch = from_steps(point), point - anchor
        value, gradient = loss(vector)
        value += strength * vector[is_weight].sum() + pull / 2 * stretch @ stretch
        gradient = (gradient + strength * is_weight) * np.where(is_weight, WEIGHT_UNIT, vector)
        return value, gradient + pull * stretch

    # Matched parts are near copies. Left free, sigmas shrink until no stranger's part is near any.
    lowest = np.where(is_weight, LEAST_WEIGHT / WEIGHT_UNIT, anchor)
    highest = np.maximum(to_steps(np.full(len(anchor), MOST)), anchor)
    best = minimize(
        objective,
        to_steps(start),
        jac=True,
        method="L-BFGS-B",
        bounds=np.column_stack([lowest, highest]),
        options={"maxiter": MOST_ITERATIONS, "ftol": 1e-3},
    )
    return from_steps(best.x)


def cross_validated_fit(
    sets: Mapping[Likelihood, int], parent: Fit, pull: float, tick: Callable[[], None]
) -> Fit:
    """Fit `sets`, each with its fold, near `parent`. `tick` is called `FOLDS + 1` times."""
    paths: dict[int, list[KernelParameters]] = {}
    for fold, prior in enumerate(parent.without):
        if fold in sets.values():
            paths[fold] = _path([each for each in sets if sets[each] != fold], prior, pull)
        tick()
    losses = np.array([[each.loss(p)[0] for p in paths[fold]] for each, fold in sets.items()])
    best = int(losses.sum(axis=0).argmin())
    whole = fit(list(sets), parent.parameters, pull, LAMBDAS[best])
    tick()
    without = [paths[fold][best] if fold in paths else whole for fold in range(FOLDS)]
    return Fit(whole, without, losses[:, best], LAMBDAS[best])


def _path(
    sets: Sequence[Likelihood], prior: KernelParameters, pull: float
) -> list[KernelParameters]:
    """A fit for each of `LAMBDAS`."""
    path = [prior]
    for strength in LAMBDAS:
        path.append(fit(sets, prior, pull, strength, path[-1]))
    return path[1:]
