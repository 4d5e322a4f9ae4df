"""The form of a vessel's body: its axis and its profile, without handles and spouts."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ..analysis.surface import Surface
from ..geometry.arrays import Floats, grid
from ..geometry.sampling import box_of

BANDS = 96
STEPS = 80
# Handles and spouts lie along X, so the body is measured from the other two sides.
ANGLES = np.radians([sign * angle for sign in (1, -1) for angle in range(50, 131, 8)])


@dataclass(frozen=True, eq=False)
class Body:
    """axis: (2,) where it stands. heights: (BANDS,). radii: (ANGLES, BANDS) of the outer wall."""

    axis: Floats
    heights: Floats
    radii: Floats

    def distances(self, points: Floats) -> Floats:
        """(n,) from the axis."""
        return np.linalg.norm(points[:, :2] - self.axis, axis=1)

    def excess(self, points: Floats, blur: int) -> Floats:
        """(n,) how far points stand out from the widest wall within `blur` bands of them."""
        widest = ndimage.maximum_filter1d(self.radii.max(axis=0), blur)
        return self.distances(points) - np.interp(points[:, 2], self.heights, widest)


def find_body(surface: Surface) -> Body:
    """A vessel stands on the middle of its body."""
    points = surface.samples.points
    axis = box_of(points[points[:, 2] < 0.06 * surface.size[2], :2]).mean(axis=0)
    heights = grid(0, surface.size[2], BANDS)
    outward = np.stack([np.cos(ANGLES), np.sin(ANGLES), 0 * ANGLES], axis=1).repeat(BANDS, axis=0)
    origins = outward + np.insert(np.tile(heights, len(ANGLES))[:, None], [0, 0], axis, axis=1)
    distances, _ = surface.caster.cast(origins, -outward)
    return Body(axis, heights, np.maximum(1 - distances, 0).reshape(len(ANGLES), BANDS))


def find_profile(surface: Surface, body: Body) -> tuple[float, Floats]:
    """The height of the rim, under any lid, and (STEPS,) the outer radius from the foot to it."""
    radii = np.median(body.radii, axis=0)
    points, main = surface.samples.points, surface.parts[surface.samples.faces]
    on_wall = (main == np.bincount(main).argmax()) & (body.excess(points, 3) < 0.01)
    top = min(points[on_wall, 2].max(initial=0), body.heights[radii >= 0.45 * radii.max()].max())
    # A rounded lip or foot is the wall's own thickness, not its profile.
    heights = np.linspace(0, top, STEPS).clip(0.02 * top, 0.98 * top)
    return float(top), ndimage.gaussian_filter1d(np.interp(heights, body.heights, radii), 0.7)
