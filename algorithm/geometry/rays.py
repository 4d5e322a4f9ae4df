"""Ray casting against a mesh."""

import numpy as np
from embreex import mesh_construction, rtcore, rtcore_scene

from .arrays import Bools, Floats, Ints
from .mesh import Mesh

# Every scene would otherwise start a device, and its threads, of its own.
_DEVICE = rtcore.EmbreeDevice()


class Caster:
    """Casts rays at both sides of a mesh's faces, in single precision: keep it near unit size."""

    def __init__(self, mesh: Mesh) -> None:
        self.mesh = mesh
        self._scene = rtcore_scene.EmbreeScene(_DEVICE, robust=True)
        mesh_construction.TriangleMesh(
            self._scene, mesh.vertices.astype(np.float32), mesh.triangles.astype(np.int32)
        )

    def cast(self, origins: Floats, directions: Floats) -> tuple[Floats, Ints]:
        """Distance (n,) to the first face hit, and that face (n,); inf and -1 for a miss.

        `origins` is (n, 3); `directions` is (n, 3) or (3,), of length one.
        """
        hits = self._scene.run(*_rays(origins, directions), output=1)
        hit = hits["primID"] >= 0
        faces = np.where(hit, self.mesh.triangle_faces.take(hits["primID"]), -1)
        return np.where(hit, hits["tfar"], np.inf).astype(float), faces

    def blocked(self, origins: Floats, directions: Floats) -> Bools:
        """(n,) which rays hit anything."""
        return self._scene.run(*_rays(origins, directions), query="OCCLUDED") != -1

    def depths(self, axis: int, sign: int, across: Floats, along: Floats) -> Floats:
        """Where parallel rays that travel along `sign * axis` first meet the mesh; NaN if never.

        The rays pass through the grid of the two other axes' values, in ascending axis order.
        Returns that axis's coordinate, (len(across), len(along)).
        """
        start = self.mesh.bounds[0 if sign > 0 else 1, axis] - sign * 0.01
        grid = np.stack(np.meshgrid(across, along, indexing="ij"), axis=-1).reshape(-1, 2)
        distances, _ = self.cast(np.insert(grid, axis, start, axis=1), sign * np.eye(3)[axis])
        met = np.where(np.isfinite(distances), start + sign * distances, np.nan)
        return met.reshape(len(across), len(along))


def _rays(origins: Floats, directions: Floats) -> tuple[Floats, Floats]:
    rays = np.zeros((2, len(origins), 3), dtype=np.float32)
    rays[0], rays[1] = origins, directions
    return rays[0], rays[1]
