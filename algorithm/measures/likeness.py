"""The style distance (section 3, after Lun et al. 2015).

Each sample costs the distance of the best-matched element that holds it, or 1 if none matches.
The distance of two shapes is the mean of their samples' costs, weighted by saliency.

The terms of 2015 that need ICP are left out: they cost ten times the rest, and order no more
triplets correctly.
"""

import numpy as np
from scipy.spatial.distance import cdist

from ..geometry.arrays import Floats
from .parameters import STYLE_TERMS, StyleParameters
from .style_features import BINS, StyleFeatures


def sample_costs(
    one: StyleFeatures, other: StyleFeatures, parameters: StyleParameters
) -> tuple[Floats, Floats]:
    """The cost of each sample of both shapes, from 0 to 1."""
    weights, ceilings = (
        np.array([table[name] for name in STYLE_TERMS])
        for table in (parameters.weights, parameters.ceilings)
    )
    distances = np.minimum(differences(one, other) / ceilings, 1) @ weights
    distances[distances > parameters.match_threshold] = 1
    return _spread(one, other, distances), _spread(other, one, distances.T)


def differences(one: StyleFeatures, other: StyleFeatures) -> Floats:
    """(n, m, terms) between the symmetry groups of two shapes, by `STYLE_TERMS`."""
    tables = [cdist(one.histograms[n], other.histograms[n], "cityblock") for n in STYLE_TERMS]
    return np.stack(tables, axis=2) / BINS


def _spread(looks: StyleFeatures, other: StyleFeatures, distances: Floats) -> Floats:
    best = distances.min(axis=1, initial=1)
    costs = np.where(looks.group_masks, best[:, None], 1).min(axis=0, initial=1)
    # Only another knob matches a knob, however alike the two cabinets are.
    for group in np.flatnonzero(looks.fittings):
        costs[looks.group_masks[group]] = distances[group, other.fittings].min(initial=1)
    return costs
