"""Surfaces of revolution: a profile swept round an axis, in a round or faceted section."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, grid
from ..geometry.mesh import Mesh
from ..geometry.rays import Caster
from .silhouette import Silhouette

HEIGHTS = 120
BEARINGS = np.linspace(0, 2 * np.pi, 240, endpoint=False)
MOST_SIDES = 48
MOST_FACETS = 10
"""A polygon with more sides is meant to be round."""
MOST_LOBES = 24
UNEVEN = 0.035
"""How far, as a share of its radius, a turned surface may be from its swept profile."""


@dataclass(frozen=True, eq=False)
class Section:
    """A polygon round the axis that repeats `folds` times, with a mean radius of about one.

    Its corners are at `angles` (k,), which ascend through one turn, and `radii` (k,).
    """

    angles: Floats
    radii: Floats
    folds: int

    @classmethod
    def regular(cls, sides: int, phase: float = 0.0) -> "Section":
        half = np.pi / sides
        mean = np.cos(half) * np.arcsinh(np.tan(half)) / half
        return cls(phase + 2 * half * np.arange(sides), np.full(sides, 1 / mean), sides)

    @property
    def is_round(self) -> bool:
        return len(self.angles) == self.folds > MOST_FACETS

    def radius(self, angles: Floats) -> Floats:
        first = (
            np.searchsorted(
                self.angles - self.angles[0], (angles - self.angles[0]) % (2 * np.pi), "right"
            )
            - 1
        )
        corners = self.radii * np.exp(1j * self.angles)
        start, side = corners[first], (np.roll(corners, -1) - corners)[first]
        return (start * side.conj()).imag / (np.exp(1j * angles) * side.conj()).imag


@dataclass(frozen=True, eq=False)
class Turning:
    """The axis passes `centers` (n, 2) at the ascending `heights` (n,), with mean `radii` (n,)."""

    heights: Floats
    centers: Floats
    radii: Floats
    section: Section

    def __getitem__(self, which: slice) -> "Turning":
        return Turning(self.heights[which], self.centers[which], self.radii[which], self.section)

    @property
    def contour(self) -> Floats:
        """(n, 3) as the front view shows it."""
        return np.column_stack([self.centers + self.radii[:, None] * (1, 0), self.heights])


def find_turning(mesh: Mesh) -> Turning | None:
    """None unless sweeping one profile round a nearly upright axis gives most of the surface."""
    heights = grid(mesh.bounds[0, 2], mesh.bounds[1, 2], HEIGHTS)
    everything = np.ones(mesh.face_count, dtype=bool)
    middles = np.column_stack(
        [
            Silhouette.of(mesh, everything, (2, axis), heights).extents.mean(axis=1)
            for axis in (0, 1)
        ]
    )
    if np.isnan(middles).any():
        return None
    half = HEIGHTS // 2
    lean = np.median((middles[half:] - middles[:half]) / (heights[half] - heights[0]), axis=0)
    centers = heights[:, None] * lean
    centers += np.median(middles - centers, axis=0)

    caster, few = Caster(mesh), slice(6, None, 12)
    rings = _radii(caster, heights[few], centers[few], BEARINGS)
    outline = np.median(rings / (rings.mean(axis=1, keepdims=True) + 1e-9), axis=0)
    # The middle of a box is not that of an odd polygon.
    offset = 2 * (outline * np.exp(1j * BEARINGS)).mean() * np.median(rings)
    if abs(offset) > 0.004 * np.median(rings):
        centers += (offset.real, offset.imag)
        rings = _radii(caster, heights[few], centers[few], BEARINGS)
        outline = np.median(rings / (rings.mean(axis=1, keepdims=True) + 1e-9), axis=0)
    if outline.min() < 0.3:
        return None
    section = _section(outline)
    rings = _radii(caster, heights, centers, BEARINGS[::11]) / section.radius(BEARINGS[::11])
    radii = np.median(rings, axis=1)
    errors = np.abs(rings - radii[:, None]).mean(axis=1) / (radii + 1e-9)
    turned = np.median(errors) < UNEVEN and np.median(radii) > 0.002
    return Turning(heights, centers, radii, section) if turned else None


def _radii(caster: Caster, heights: Floats, centers: Floats, angles: Floats) -> Floats:
    """(n, m) of the outermost surface."""
    outward = np.tile(np.c_[np.cos(angles), np.sin(angles), 0 * angles], (len(heights), 1))
    origins = np.column_stack([centers, heights]).repeat(len(angles), axis=0) + outward
    return np.maximum(1 - caster.cast(origins, -outward)[0], 0).reshape(len(heights), -1)


def _section(outline: Floats) -> Section:
    """The polygon or the lobes whose radii at `BEARINGS` are these, or else a circle."""
    waves = np.fft.rfft(outline)[: MOST_SIDES + 1] / len(outline)
    folds = 3 + int(np.abs(waves[3:]).argmax())
    polygon = Section.regular(folds, -np.angle(waves[folds]) / folds)
    if np.std(polygon.radius(BEARINGS) - outline) < 0.45 * outline.std():
        return polygon
    steps = int(np.clip(96 // folds, 4, 8))
    angles = polygon.angles[0] + np.arange(steps * folds) * 2 * np.pi / (steps * folds)
    lobe = np.median(np.interp(angles, BEARINGS, outline, period=2 * np.pi).reshape(folds, -1), 0)
    lobes = Section(angles, np.tile(lobe, folds), folds)
    regular = np.std(lobes.radius(BEARINGS) - outline) < 0.55 * outline.std()
    lobed = regular and folds <= MOST_LOBES and np.ptp(lobe) > 0.015
    return lobes if lobed else Section.regular(4 * MOST_SIDES)
