"""The 8 parameters of the curve kernel and its threshold, by Eq. 13 on triplets of curves."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import expit

from ..geometry.arrays import Floats
from ..measures.curve_kernel import curve_distances, curve_terms
from ..measures.parameters import CurveParameters
from .curve_triplets import OTHERS, CurveEvidence
from .fitting import FOLDS, LAMBDAS, minimized
from .likelihood import SHARPNESS, SOFTENING
from .thresholds import limit_for

PULL = 0.3
IS_WEIGHT = np.arange(8) < 4


def fit_curves(sets: Sequence[CurveEvidence], prior: CurveParameters) -> CurveParameters:
    """Lambda comes from cross-validation over whole sets. Under two leave `prior` as it is."""
    if len(sets) < 2:
        return prior
    first = np.append(prior.weights, prior.sigmas)

    def fitted(some: Sequence[CurveEvidence], strength: float) -> Floats:
        return minimized(partial(curve_loss, joined(some)), IS_WEIGHT, first, first, PULL, strength)

    def unseen_loss(strength: float) -> float:
        total = 0.0
        for fold in range(min(FOLDS, len(sets))):
            vector = fitted([each for n, each in enumerate(sets) if n % FOLDS != fold], strength)
            total += curve_loss(joined(sets[fold::FOLDS]), vector)[0]
        return total

    weights, sigmas = fitted(sets, min(LAMBDAS, key=unseen_loss)).reshape(2, 4)
    learned, everything = replace(prior, weights=weights, sigmas=sigmas), joined(sets)
    matched = everything.elements[::OTHERS, 0], everything.squares[:, ::OTHERS, 0]
    distances = curve_distances(*matched, learned)
    return replace(learned, threshold=limit_for(distances.tolist(), prior.threshold))


def joined(sets: Sequence[CurveEvidence]) -> CurveEvidence:
    return CurveEvidence(
        np.concatenate([each.elements for each in sets]),
        np.concatenate([each.squares for each in sets], axis=1),
    )


def curve_loss(evidence: CurveEvidence, vector: Floats) -> tuple[float, Floats]:
    """The negative log likelihood of Eq. 11 for weights and sigmas (8,), and its gradient."""
    weights, sigmas = vector.reshape(2, 4)
    squares = evidence.squares.reshape(4, -1)
    across, own = curve_terms(squares, sigmas)
    total = 1 + weights @ own
    alike = (evidence.elements.ravel() + weights @ across) / total
    distances = np.sqrt(np.maximum(2 - 2 * alike, 0) + SOFTENING)
    margins = SHARPNESS * (distances[1::2] - distances[::2])
    on_alike = np.outer(SHARPNESS * expit(-margins), [-1, 1]).ravel() / distances / OTHERS
    on_weights = (across - alike * own) / total
    on_sigmas = (weights / sigmas**3)[:, None] * across * np.nan_to_num(squares) / total
    loss = np.logaddexp(0, -margins).sum() / OTHERS
    return float(loss), np.vstack([on_weights, on_sigmas]) @ on_alike
