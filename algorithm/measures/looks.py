"""What the style distance sees of a shape: saliency per sample, and histograms per element."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import pdist

from ..analysis.element import Element
from ..analysis.shape import Shape
from ..geometry.arrays import Floats, sum_by
from ..geometry.sampling import Samples, thin
from ..geometry.topology import grid_cells, renumbered

BINS = 16
NEIGHBORHOOD = 0.035
PLAIN_SALIENCY = 0.3


def bending(samples: Samples) -> Floats:
    """(n,) how much the normals round each sample scatter: 0 on a plane, 1 at the most."""
    tensors = (samples.normals[:, :, None] * samples.normals[:, None, :]).reshape(-1, 9)
    scatter = np.zeros(len(samples))
    for stagger in (0.17, 0.67):
        cells = renumbered(grid_cells(samples.points + stagger * NEIGHBORHOOD, NEIGHBORHOOD))
        means = sum_by(cells, tensors, cells.max() + 1) / np.bincount(cells)[:, None]
        scatter += 0.75 * (1 - (means**2).sum(axis=1))[cells]
    return scatter


def obliqueness(normals: Floats) -> Floats:
    """(n,) 0 for a face that is square to the axes, 1 for one that is far from it."""
    return np.clip((1 - np.abs(normals).max(axis=1)) / 0.25, 0, 1)


@dataclass(frozen=True, eq=False)
class Looks:
    shape: Shape

    @cached_property
    def bending(self) -> Floats:
        return bending(self.shape.surface.samples)

    @cached_property
    def interest(self) -> Floats:
        """(n,) how much each sample draws the eye, when it is seen."""
        ornate = self.bending * (1 + 2 * obliqueness(self.shape.surface.samples.normals))
        return PLAIN_SALIENCY + ornate

    @cached_property
    def saliency(self) -> Floats:
        """(n,) visible area, weighted by interest."""
        return self.shape.surface.samples.areas * self.shape.surface.seen * self.interest

    def interest_of(self, element: Element) -> float:
        surface = self.shape.surface
        visible = (surface.samples.areas * surface.seen)[element.mask].sum()
        return float(self.saliency[element.mask].sum() / visible)

    @cached_property
    def histograms(self) -> dict[str, Floats]:
        """Per term, (elements, BINS) cumulative histograms of what is seen of each element."""
        surface, elements = self.shape.surface, self.shape.elements
        points, normals = surface.samples.points, surface.samples.normals
        across, _ = surface.caster.cast(points - 2e-4 * normals, -normals)
        values = {
            "curvature": self.bending,
            "obliqueness": obliqueness(normals),
            "diameter": np.log1p(100 * np.minimum(across, 0.3)) / np.log(31),
        }
        weights = surface.samples.areas * surface.seen
        found = {
            name: np.array([_cumulative(value[e.mask], weights[e.mask]) for e in elements])
            for name, value in values.items()
        }
        spans = [pdist(e.samples.points[thin(len(e.samples), 64)]) for e in elements]
        found["d2"] = np.array([_cumulative(span / (span.max() + 1e-9)) for span in spans])
        return {name: table.reshape(-1, BINS) for name, table in found.items()}


def _cumulative(values: Floats, weights: Floats | None = None) -> Floats:
    totals = np.cumsum(np.bincount(np.clip(values * BINS, 0, BINS - 1).astype(int), weights, BINS))
    return totals / totals[-1]
