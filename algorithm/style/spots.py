"""Points on a mesh that know its corner attributes, and how its UVs lie."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, Ints, crosses, dots, norms, rows, unit
from ..geometry.mesh import Mesh
from ..geometry.sampling import pick, spread


@dataclass(frozen=True, eq=False)
class Spots:
    """Each is in one of the mesh's `triangles` (n,), with `weights` (n, 3) for its corners."""

    mesh: Mesh
    triangles: Ints
    weights: Floats

    @classmethod
    def on(cls, mesh: Mesh, density: Floats, count: int) -> "Spots":
        """By area times each face's `density` (F,)."""
        triangles = pick(norms(mesh.triangle_vectors) * density[mesh.triangle_faces], count)
        shares = spread(count)
        shares = np.where(shares.sum(axis=1, keepdims=True) > 1, 1 - shares, shares)
        return cls(mesh, triangles, np.column_stack([1 - shares.sum(axis=1), shares]))

    def __len__(self) -> int:
        return len(self.triangles)

    def __getitem__(self, which: Ints | Bools) -> "Spots":
        return Spots(self.mesh, self.triangles[which], self.weights[which])

    @cached_property
    def faces(self) -> Ints:
        return self.mesh.triangle_faces[self.triangles]

    @property
    def normals(self) -> Floats:
        return unit(self.mesh.triangle_vectors[self.triangles])

    def blend(self, values: Floats) -> Floats:
        """(n, d) from values at the mesh's corners (C, d)."""
        corners = self.mesh.triangle_corners[self.triangles]
        return np.einsum("nk,nkd->nd", self.weights, values[corners])


def gradients(mesh: Mesh, uvs: Floats, triangles: Ints) -> Floats:
    """(n, 2, 3) how u and v of `uvs` (C, 2) change per length in each of these triangles (n,)."""
    first, second, third = rows(mesh.triangle_corners, triangles).T
    start, *ends = (rows(mesh.vertices, mesh.corners[each]) for each in (first, second, third))
    one, other = (end - start for end in ends)
    normal = crosses(one, other)
    normal /= np.maximum(dots(normal, normal), TINY**2)[:, None]
    steps = (rows(uvs, end) - rows(uvs, first) for end in (second, third))
    duals = crosses(other, normal), crosses(normal, one)
    along_one, along_other = (s[:, :, None] * d[:, None] for s, d in zip(steps, duals, strict=True))
    return along_one + along_other


def least_density(slopes: Floats) -> Floats:
    """(n,) UV length per length, in the direction in which `gradients` stretch an image most."""
    u, v = slopes[:, 0], slopes[:, 1]
    a, b, c = dots(u, u), dots(u, v), dots(v, v)
    return np.sqrt(np.maximum((a + c) / 2 - np.hypot((a - c) / 2, b), 0))
