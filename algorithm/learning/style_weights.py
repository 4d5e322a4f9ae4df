"""The style distance's weights: two pieces of one set are closer than a piece from elsewhere."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ..geometry.arrays import Bools, Floats
from ..measures.likeness import differences
from ..measures.parameters import STYLE_TERMS, StyleParameters
from ..measures.style import NEAR_MISS
from ..measures.style_features import StyleFeatures
from ..parts.shape import Shape
from .triplets import partners

SHARPNESS = 4.0
PULL = 40.0
"""The stiffness of a spring toward equal weights."""
CEILING = 90
"""The percentile at which a term saturates."""

StyleTriplet = tuple[Shape, Shape, Shape]
"""A model, another from its set, and a stranger."""


@dataclass(frozen=True, eq=False)
class Cells:
    """A shape's samples, pooled where they lie in the same symmetry groups.

    `masses` (c,) are the cells' shares of the saliency, and `groups` (c, n) says where each lies.
    """

    masses: Floats
    groups: Bools

    @staticmethod
    def of(looks: StyleFeatures) -> "Cells":
        packed = np.ascontiguousarray(np.packbits(looks.group_masks, axis=0).T)
        keys = packed.view(f"V{packed.shape[1]}").ravel()
        _, firsts, cells = np.unique(keys, return_index=True, return_inverse=True)
        masses = np.bincount(cells, looks.saliency) / (looks.saliency.sum() + 1e-15)
        return Cells(masses, looks.group_masks.T[firsts])

    def cost(self, terms: Floats, weights: Floats) -> Floats:
        """(1 + t,) the mean cost, then its gradient, from the groups' `terms` (n, m, t)."""
        nearest = terms[np.arange(len(terms)), (terms @ weights).argmin(axis=1)]
        costs = np.where(self.groups, np.minimum(nearest @ weights, 1), 1)
        least = costs.min(axis=1)
        slopes = NEAR_MISS * least.clip(1e-3) ** (NEAR_MISS - 1) * (least < 1)
        gradient = (self.masses * slopes) @ nearest[costs.argmin(axis=1)]
        return np.append(self.masses @ least**NEAR_MISS, gradient)


def style_triplets(sets: Mapping[str, Sequence[Shape]]) -> list[StyleTriplet]:
    """The stranger is of the second model's class, so that only style tells the two apart."""
    random = np.random.default_rng(0)
    usable = {name: [each for each in shapes if each.elements] for name, shapes in sets.items()}
    triplets = []
    for name, shapes in usable.items():
        others = [each for other, some in usable.items() if other != name for each in some]
        pairs = [(shapes[a], shapes[b]) for a, b in partners(len(shapes))]
        for one, other in [*pairs, *(pair[::-1] for pair in pairs)]:
            strangers = [each for each in others if each.frame.kind == other.frame.kind]
            if strangers and one.frame.category == other.frame.category:
                triplets.append((one, other, strangers[random.integers(len(strangers))]))
    return triplets


def fit_style(triplets: Sequence[StyleTriplet]) -> StyleParameters:
    """By the logistic loss of Eq. 11.

    The fit leaves the match threshold at one and the weights free; it then rescales both, so that
    the weights sum to one.
    """
    looks = {shape: StyleFeatures(shape) for triplet in triplets for shape in triplet}
    cells = {shape: Cells.of(each) for shape, each in looks.items()}
    pairs = dict.fromkeys((one, other) for one, *others in triplets for other in others)
    gaps = {(one, other): differences(looks[one], looks[other]) for one, other in pairs}
    everything = np.vstack([table.reshape(-1, len(STYLE_TERMS)) for table in gaps.values()])
    ceilings = np.maximum(np.percentile(everything, CEILING, axis=0), 1e-3)
    even = np.full(len(STYLE_TERMS), 1.5 / len(STYLE_TERMS))

    def distance(one: Shape, other: Shape, weights: Floats) -> Floats:
        terms = np.minimum(gaps[one, other] / ceilings, 1)
        return (
            cells[one].cost(terms, weights) + cells[other].cost(terms.swapaxes(0, 1), weights)
        ) / 2

    def objective(weights: Floats) -> tuple[float, Floats]:
        excess = SHARPNESS * np.array(
            [
                distance(a, kin, weights) - distance(a, stranger, weights)
                for a, kin, stranger in triplets
            ]
        )
        loss = np.logaddexp(0, excess[:, 0]).sum() + PULL / 2 * ((weights - even) ** 2).sum()
        return float(loss), expit(excess[:, 0]) @ excess[:, 1:] + PULL * (weights - even)

    bounds = [(1e-6, None)] * len(even)
    weights = minimize(objective, even, jac=True, bounds=bounds, options={"maxfun": 30}).x
    return StyleParameters(
        dict(zip(STYLE_TERMS, weights / weights.sum(), strict=True)),
        dict(zip(STYLE_TERMS, ceilings, strict=True)),
        min(1 / weights.sum(), 1),
    )
