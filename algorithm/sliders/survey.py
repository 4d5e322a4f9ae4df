"""What the teacher measures on a mesh: its surface, and the chords through its material."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ..analysis.surface import Surface
from ..geometry.arrays import TINY, Bools, Floats, Ints
from ..geometry.mesh import Mesh
from ..geometry.sampling import Samples, exposure, sample

PROBES = 4000
CLEARANCE = 1e-4


@dataclass(frozen=True, eq=False)
class Pose:
    """Where a survey's probes are: `points` (n, 3), and the far `ends` (n, 3) of their chords.

    `normals` (n, 3) are those of the mesh at rest.
    """

    points: Floats
    ends: Floats
    normals: Floats

    def mean(self, which: Bools, axis: int) -> float:
        return float(self.points[which, axis].mean()) if which.any() else 0.0

    def thickness(self, which: Bools) -> float:
        """The logarithm of the typical chord."""
        lengths = ((self.points - self.ends) * self.normals)[which].sum(axis=1).clip(0)
        return float(np.log(lengths + 1e-3).mean()) if which.any() else 0.0

    def width(self, which: Bools, axes: tuple[int, ...] = (0, 1)) -> float:
        """The logarithm of how far these probes spread from their middle."""
        spread = self.points[which][:, axes].var(axis=0).sum() if which.any() else 0.0
        return float(np.log(spread + 1e-7) / 2)


@dataclass(frozen=True, eq=False)
class Survey:
    """`surface` is of welded triangles, in the canonical frame."""

    surface: Surface

    @property
    def mesh(self) -> Mesh:
        return self.surface.mesh

    @cached_property
    def probes(self) -> Samples:
        """Those that can be seen, with normals toward the viewer however the faces are wound."""
        spots = sample(self.mesh, PROBES)
        front, back = (
            exposure(self.surface.caster, spots.points, side, 2)
            for side in (spots.normals, -spots.normals)
        )
        normals = np.where((back > front)[:, None], -spots.normals, spots.normals)
        seen = front + back > 0
        return Samples(spots.points, normals, spots.faces, spots.areas)[seen | ~seen.any()]

    @cached_property
    def _far_sides(self) -> tuple[Floats, Ints]:
        inward = -self.probes.normals
        depths, faces = self.surface.caster.cast(self.probes.points + CLEARANCE * inward, inward)
        return depths + CLEARANCE, faces

    @property
    def depths(self) -> Floats:
        """(n,) how thick the material is under each probe; infinite under a mere sheet."""
        return self._far_sides[0]

    @cached_property
    def rest(self) -> Pose:
        depths = np.where(np.isfinite(self.depths), self.depths, 0)
        points, normals = self.probes.points, self.probes.normals
        return Pose(points, points - depths[:, None] * normals, normals)

    def posed(self, moves: Floats) -> Pose:
        """The probes, carried along when the vertices make `moves` (V, 3)."""
        near, far = self._carriers
        return Pose(
            self.rest.points + near @ moves, self.rest.ends + far @ moves, self.rest.normals
        )

    @cached_property
    def _carriers(self) -> tuple[sparse.csr_matrix, sparse.csr_matrix]:
        near, far = self.probes.faces, self._far_sides[1]
        far = np.where(far < 0, near, far)
        return carrier(self.mesh, near, self.rest.points), carrier(self.mesh, far, self.rest.ends)

    def between(self, axis: int, low: float, high: float) -> Bools:
        """(n,) the probes in a slab."""
        values = self.probes.points[:, axis]
        return (values >= low) & (values <= high)

    def outermost(self, which: Bools, axis: int, sign: int = 1) -> Bools:
        """(n,) the tenth of these probes that lies farthest along an axis."""
        values = sign * self.probes.points[:, axis]
        return which & (values >= np.quantile(values[which], 0.9)) if which.any() else which

    def middle(self, which: Bools) -> Floats:
        """(3,) of these probes' box; exactly on each mirror plane that it is near."""
        points = self.probes.points[which if which.any() else ~which]
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        return np.where(np.abs(middle) < (0.012, 0.012, 0), 0, middle)


def carrier(triangles: Mesh, faces: Ints, points: Floats) -> sparse.csr_matrix:
    """(n, V) takes values at the vertices to `points` (n, 3), which lie on `faces` (n,)."""
    corners = triangles.corners.reshape(-1, 3)[faces]
    spokes = triangles.vertices[corners] - points[:, None]
    shares = np.linalg.norm(np.cross(spokes[:, [1, 2, 0]], spokes[:, [2, 0, 1]]), axis=2) + TINY
    shares /= shares.sum(axis=1, keepdims=True)
    rows = np.arange(len(faces) + 1) * 3
    return sparse.csr_matrix(
        (shares.ravel(), corners.ravel(), rows), (len(faces), len(triangles.vertices))
    )
