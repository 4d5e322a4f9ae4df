"""The radial cut that frees handles and spouts from a body of revolution."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ..geometry.arrays import Floats
from ..geometry.cutting import Region
from ..geometry.sampling import box_of
from .levels import grid
from .parts import Fragments
from .surface import Surface

BANDS = 96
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


def radial_cuts(surface: Surface) -> list[Region]:
    """Each thing that stands out from the body, and the body without them."""
    mesh, body = surface.mesh, find_body(surface)
    faces = mesh.any_corner(body.excess(mesh.points, 7) > 0.02)
    roots = body.excess(mesh.face_centers, 1) > 0.003
    for _ in range(6):
        faces |= roots & mesh.grown(faces)
    areas = np.bincount(surface.parts, mesh.face_areas)
    faces |= (np.bincount(surface.parts, mesh.face_areas * faces) > 0.4 * areas)[surface.parts]
    if faces.all() or not faces.any():
        return []
    limbs = Fragments(surface, Region.of_faces(faces)).assemblies()
    return [*limbs, Region.of_faces(~faces)]
