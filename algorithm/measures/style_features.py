"""What the style distance sees of a shape: saliency per sample, and histograms per group."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import pdist

from ..geometry.arrays import Bools, Floats, sum_by, unit
from ..geometry.mesh import Mesh
from ..geometry.sampling import Samples, pick, spread, thin
from ..geometry.topology import grid_cells, renumbered, twins
from ..parts.element import Element
from ..parts.shape import Shape

BINS = 16
NEIGHBORHOOD = 0.035
PLAIN_SALIENCY = 0.18
FITTING_SALIENCY = 3.0
"""Knobs and finials are small, and the first things that a viewer compares."""
HISTOGRAM_SAMPLES, CREASE_SAMPLES = 5000, 2000
FLAT = 0.02
"""An edge that bends less, in radians, is no crease."""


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


def creases(mesh: Mesh) -> tuple[Floats, dict[str, Floats]]:
    """Points (n, 3) along the edges where the surface bends, and what they are like, 0 to 1.

    Mouldings, chamfers and roundings are too fine for samples of the faces to tell apart.
    """
    corners = np.array(twins(mesh))
    normals = mesh.face_normals[mesh.corner_faces[corners]]
    angles = np.arccos(np.clip((normals[0] * normals[1]).sum(axis=1), -1, 1))
    corners, angles = corners[:, angles > FLAT], angles[angles > FLAT]
    starts, ends = mesh.vertices[mesh.corners[corners]]
    lengths = np.linalg.norm(ends - starts, axis=1)
    chosen = pick(lengths * np.sqrt(angles), CREASE_SAMPLES) if len(angles) else np.zeros(0, int)
    faces, starts, runs = (
        mesh.corner_faces[corners[:, chosen]],
        starts[chosen],
        (ends - starts)[chosen],
    )

    inward = mesh.face_centers[faces] - starts
    ridge = (mesh.face_normals[faces[0]] * inward[1]).sum(axis=1) < 0
    widths = 2 * np.linalg.norm(np.cross(inward, unit(runs)), axis=2).min(axis=0)
    slants = np.arccos(np.clip(np.abs(unit(runs)).max(axis=1), 0, 1))
    return starts + spread(len(chosen))[:, :1] * runs, {
        "crease_angle": 0.5 + np.where(ridge, 0.5, -0.5) * np.sqrt(angles[chosen] / 1.75),
        "crease_width": np.log1p(1000 * widths) / 6,
        "crease_slant": np.log1p(50 * slants) / 4,
    }


def leaders(shape: Shape) -> list[Element]:
    """The first element of each symmetry group; the others look the same."""
    return [shape.elements[index] for index in np.unique(shape.groups, return_index=True)[1]]


@dataclass(frozen=True, eq=False)
class StyleFeatures:
    shape: Shape

    @cached_property
    def bending(self) -> Floats:
        return bending(self.shape.surface.samples)

    @cached_property
    def interest(self) -> Floats:
        """(n,) how much each sample draws the eye, when it is seen."""
        ornate = self.bending * (1 + 2 * obliqueness(self.shape.surface.samples.normals))
        fitting = self.group_masks[self.fittings].any(axis=0)
        return (PLAIN_SALIENCY + ornate) * np.where(fitting, FITTING_SALIENCY, 1)

    @cached_property
    def fittings(self) -> Bools:
        """(groups,) which symmetry groups are knobs, finials or carvings."""
        return np.array([leader.is_fitting for leader in leaders(self.shape)], dtype=bool)

    @cached_property
    def saliency(self) -> Floats:
        """(n,) visible area, weighted by interest."""
        return self.shape.surface.samples.areas * self.shape.surface.seen * self.interest

    def interest_of(self, element: Element) -> float:
        surface = self.shape.surface
        visible = (surface.samples.areas * surface.seen)[element.mask].sum()
        return float(self.saliency[element.mask].sum() / visible)

    @cached_property
    def group_masks(self) -> Bools:
        """(groups, n) the samples of each symmetry group."""
        masks = np.zeros((len(np.unique(self.shape.groups)), len(self.bending)), dtype=bool)
        for element, group in zip(self.shape.elements, self.shape.groups, strict=True):
            masks[group] |= element.mask
        return masks

    @cached_property
    def histograms(self) -> dict[str, Floats]:
        """Per term, (groups, BINS) cumulative histograms of what is seen of each symmetry group."""
        surface = self.shape.surface
        some = np.flatnonzero(surface.seen)
        some = some[thin(len(some), HISTOGRAM_SAMPLES)]
        few = surface.samples[some]
        across, _ = surface.caster.cast(few.points - 2e-4 * few.normals, -few.normals)
        on_faces = {
            "curvature": self.bending[some],
            "obliqueness": obliqueness(few.normals),
            "diameter": np.log1p(100 * np.minimum(across, 0.3)) / np.log(31),
        }
        weights = self.group_masks[:, some] * (few.areas * surface.seen[some])
        found = {name: _cumulative(values, weights) for name, values in on_faces.items()}

        points, on_creases = creases(surface.mesh)
        nearest = surface.samples.tree.query(points)[1]
        weights = self.group_masks[:, nearest] * (surface.seen[nearest] + 1e-6)
        found |= {name: _cumulative(values, weights) for name, values in on_creases.items()}

        forms = (element.samples.points for element in leaders(self.shape))
        spans = (pdist(form[thin(len(form), 64)]) for form in forms)
        d2 = [_cumulative(span / (span.max() + 1e-9), np.ones((1, len(span)))) for span in spans]
        return found | {"d2": np.reshape(d2, (-1, BINS))}


def _cumulative(values: Floats, weights: Floats) -> Floats:
    """(m, BINS) of `values` (n,) from 0 to 1, for each row of `weights` (m, n); 1 for no weight."""
    below = values[:, None] * BINS < [*range(1, BINS), np.inf]
    totals = weights @ below + 1e-15
    return totals / totals[:, -1:]
