"""The warp that gives a body of revolution another profile."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ..geometry.arrays import Floats
from ..geometry.cutting import split
from ..geometry.mesh import Mesh
from .warps import PointWarp

MOST_RINGS = 18
TOLERANCE = 0.0012
FINE_ENOUGH = 0.025
"""Faces shorter than this follow the profile without being cut."""
LIMB_BLEND = 0.06


@dataclass(frozen=True, eq=False)
class Revolve(PointWarp):
    """Moves the wall round `axis` (2,) from the radii `before` to `after`, (n,) at `heights`.

    The wall keeps its thickness. Handles and spouts go along with it, without its ripples.
    """

    axis: Floats
    heights: Floats
    before: Floats
    after: Floats

    def move(self, points: Floats) -> Floats:
        spokes = points[:, :2] - self.axis
        radii = np.maximum(np.linalg.norm(spokes, axis=1), 1e-9)
        growth = self.after - self.before
        wall, exact, smooth = (
            np.interp(points[:, 2], self.heights, values)
            for values in (self.before, growth, ndimage.gaussian_filter1d(growth, len(growth) / 5))
        )
        limb = np.clip((radii - 1.15 * wall) / LIMB_BLEND, 0, 1)
        outward = (exact + limb * (smooth - exact)) * np.minimum(radii / (0.8 * wall + 1e-9), 1)
        return np.column_stack([points[:, :2] + spokes * (outward / radii)[:, None], points[:, 2]])

    def apply(self, mesh: Mesh) -> Mesh:
        for height in self._rings():
            low, high = (
                side.reduceat(mesh.points[:, 2], mesh.face_starts)
                for side in (np.minimum, np.maximum)
            )
            if ((low < height) & (height < high) & (high - low > FINE_ENOUGH)).any():
                mesh = split(mesh, (2, height), np.ones(mesh.face_count, dtype=bool))[0]
        return super().apply(mesh)

    def _rings(self) -> Floats:
        """The fewest heights at which edge loops let straight faces follow the new profile."""
        chosen = [0, len(self.heights) - 1]
        for _ in range(MOST_RINGS):
            errors = np.abs(
                np.interp(self.heights, self.heights[chosen], self.after[chosen]) - self.after
            )
            if errors.max() < TOLERANCE:
                break
            chosen = sorted([*chosen, int(errors.argmax())])
        return self.heights[chosen[1:-1]]
