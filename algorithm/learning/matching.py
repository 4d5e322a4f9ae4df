"""Elements of two models that are the same part, up to an affine map (section 5.2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.arrays import Floats, unit
from ..geometry.icp import UPRIGHT_TURNS, icp
from ..geometry.sampling import Samples, pick, thin
from ..parts.element import Element

MOST_STRETCH = 4.0
"""Of one side of an element against another."""
GAP, TILT, OUTLINE_GAP = 0.75, 0.2, 0.03
"""What each measure is at the edge of a match. The gap is in spacings of the samples."""
BOXY = 0.8
"""The share of an element that lies on the sides of one box, if it is no more than a box."""
_QUANTILES = np.linspace(0.05, 0.95, 10)


@dataclass(frozen=True, eq=False)
class Specimen:
    """An element without its size and proportions."""

    element: Element

    @cached_property
    def samples(self) -> Samples:
        """Stretched to fill a unit cube, so that a thin part's profile counts like its length."""
        own = self.element.surface.samples[self.element.mask]
        size = self.element.size + 0.02 * self.element.size.max()
        points, normals = (own.points - self.element.box.mean(axis=0)) / size, own.normals * size
        areas = own.areas * np.linalg.norm(normals, axis=1) / size.prod()
        chosen = np.unique(pick(areas, min(len(own), 400)))
        each = np.full(len(chosen), areas.sum() / len(chosen))
        return Samples(points[chosen], unit(normals[chosen]), own.faces[chosen], each)

    @cached_property
    def outlines(self) -> Floats:
        """(8, d) after each upright turn, how the samples' places and normals are spread."""
        turns = UPRIGHT_TURNS.transpose(0, 2, 1)
        places = np.quantile(self.samples.points @ turns, _QUANTILES, axis=1)
        return np.hstack([*places, np.abs(self.samples.normals @ turns).mean(axis=1)])


def is_plain_box(samples: Samples) -> bool:
    """Whether the samples lie on the sides of a box, which may be tilted, sheared or bevelled."""
    few = samples[thin(len(samples), 128)]
    cosines = few.normals @ few.normals.T
    left = np.ones(len(few), dtype=bool)
    for _ in range(3):
        side = (cosines**32 @ left).argmax()
        depths = few.points @ few.normals[side]
        outward = np.sign(cosines[side]) * (depths - (depths.max() + depths.min()) / 2)
        left &= (np.abs(cosines[side]) < 0.96) | (outward < 0.4 * np.ptp(depths) - 1e-3)
    return bool(left.mean() < 1 - BOXY)


def misfits(ones: Sequence[Specimen], others: Sequence[Specimen]) -> Floats:
    """(n, m) under 1 for elements that match."""
    table = [[_misfit(one, other) for other in others] for one in ones]
    return np.array(table).reshape(len(ones), len(others))


def _misfit(one: Specimen, other: Specimen) -> float:
    outline_gaps = np.abs(one.outlines - other.outlines[0]).mean(axis=1)
    stretches = np.abs(UPRIGHT_TURNS) @ (one.element.size + 0.01) / (other.element.size + 0.01)
    hopeful = outline_gaps < 1.7 * OUTLINE_GAP
    hopeful &= stretches.max(axis=1) < MOST_STRETCH * stretches.min(axis=1)
    if not hopeful.any():
        return np.inf
    match = icp(one.samples, other.samples, affine=True, turns=UPRIGHT_TURNS[hopeful])
    spacing = np.sqrt(max(one.samples.areas[0], other.samples.areas[0]))
    parts = match.gap / spacing / GAP, match.tilt / TILT, outline_gaps[hopeful].min() / OUTLINE_GAP
    return float(np.mean(parts))
