"""The style distance (section 3, after Lun et al. 2015).

Each sample costs the distance of the best-matched element that holds it, or 1 if none matches.
The distance of two shapes is the mean of their samples' costs, weighted by saliency.
"""

import numpy as np
from scipy.spatial.distance import cdist

from ..analysis.element import Element
from ..geometry.arrays import Floats
from ..geometry.icp import icp
from .looks import BINS, Looks
from .parameters import StyleParameters


def sample_costs(one: Looks, other: Looks, parameters: StyleParameters) -> tuple[Floats, Floats]:
    """The cost of each sample of both shapes, from 0 to 1."""
    distances = element_distances(one, other, parameters)
    distances[distances > parameters.match_threshold] = 1
    return (
        _spread(one, distances.min(axis=1, initial=1)),
        _spread(other, distances.min(axis=0, initial=1)),
    )


def element_distances(one: Looks, other: Looks, parameters: StyleParameters) -> Floats:
    """(n, m) from 0 to 1. Only each group's nearest by histograms is also laid over by ICP."""

    def term(name: str, value: Floats | float) -> Floats:
        return parameters.weights[name] * np.minimum(value / parameters.ceilings[name], 1)

    rough = sum(
        term(name, cdist(table, other.histograms[name], "cityblock") / BINS)
        for name, table in one.histograms.items()
    )
    distances = np.ones((len(one.shape.elements), len(other.shape.elements)))
    if not distances.size:
        return distances
    rows, columns = (np.unique(s.shape.groups, return_index=True)[1] for s in (one, other))
    leading = np.asarray(rough)[np.ix_(rows, columns)]
    pairs = {*enumerate(leading.argmin(axis=1))}
    pairs |= {(row, column) for column, row in enumerate(leading.argmin(axis=0))}
    for row, column in pairs:
        if leading[row, column] < parameters.match_threshold:
            fine = _overlay(one.shape.elements[rows[row]], other.shape.elements[columns[column]])
            total = leading[row, column] + sum(term(name, value) for name, value in fine.items())
            distances[np.ix_(one.shape.groups == row, other.shape.groups == column)] = total
    return distances


def _overlay(one: Element, other: Element) -> dict[str, float]:
    match = icp(one.samples, other.samples, affine=True, steps=2)
    scales = np.log(np.linalg.svd(match.linear, compute_uv=False) + 1e-9)
    return {
        "surface": match.gap / np.sqrt(other.area / len(other.samples)),
        "normals": match.tilt,
        "scale": float(np.ptp(scales)),
    }


def _spread(looks: Looks, best: Floats) -> Floats:
    costs = np.ones(len(looks.saliency))
    for element, distance in zip(looks.shape.elements, best, strict=True):
        costs[element.mask] = np.minimum(costs[element.mask], distance)
    return costs
