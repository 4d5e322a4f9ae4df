"""Maximizing Eq. 13 by L-BFGS-B, with lambda chosen by cross-validation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from ..geometry.arrays import Floats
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
    anchor = _to_steps(as_vector(prior))

    def objective(point: Floats) -> tuple[float, Floats]:
        vector = _from_steps(point)
        parameters = with_vector(prior, vector)
        loss, gradient = strength * vector[IS_WEIGHT].sum(), strength * IS_WEIGHT
        for own_loss, own_gradient in (each.loss(parameters) for each in sets):
            loss, gradient = loss + own_loss, gradient + own_gradient
        stretch = point - anchor
        gradient = gradient * np.where(IS_WEIGHT, WEIGHT_UNIT, vector)
        return loss + pull / 2 * stretch @ stretch, gradient + pull * stretch

    # Matched parts are near copies. Left free, sigmas shrink until no stranger's part is near any.
    lowest = np.where(IS_WEIGHT, LEAST_WEIGHT / WEIGHT_UNIT, anchor)
    highest = np.maximum(_to_steps(np.full(len(anchor), MOST)), anchor)
    best = minimize(
        objective,
        _to_steps(as_vector(start or prior)),
        jac=True,
        method="L-BFGS-B",
        bounds=np.column_stack([lowest, highest]),
        options={"maxiter": MOST_ITERATIONS, "ftol": 1e-3},
    )
    return with_vector(prior, _from_steps(best.x))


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


def _to_steps(vector: Floats) -> Floats:
    return np.where(IS_WEIGHT, vector / WEIGHT_UNIT, np.log(np.where(IS_WEIGHT, 1, vector)))


def _from_steps(point: Floats) -> Floats:
    return np.where(IS_WEIGHT, point * WEIGHT_UNIT, np.exp(np.where(IS_WEIGHT, 0, point)))
