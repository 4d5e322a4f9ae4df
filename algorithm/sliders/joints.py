"""Where loose parts touch, and the corrections that keep them touching."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import SuperLU, splu

from ..analysis.surface import Surface
from ..geometry.arrays import Bools, Floats, Ints
from ..geometry.contact import touch_cells
from ..parts.slots import MOUNT_BAND

JOINT = 0.024
"""The size of the cells in which parts count as joined."""
OPEN = 0.005


@dataclass(frozen=True, eq=False)
class Joints:
    """A node is one part's samples in one cell; a joint is two nodes in the same cell.

    A long face stays straight where a flow bends, and so *lags* behind what is fixed to it. Only
    a lag across the face opens a joint: along it, the parts merely slide.
    """

    surface: Surface

    @cached_property
    def count(self) -> int:
        return int(self.surface.parts.max()) + 1

    @cached_property
    def sample_parts(self) -> Ints:
        return self.surface.parts[self.surface.samples.faces]

    @cached_property
    def vertex_parts(self) -> Ints:
        mesh = self.surface.mesh
        owners = np.zeros(len(mesh.vertices), dtype=int)
        owners[mesh.corners] = self.surface.parts[mesh.corner_faces]
        return owners

    def closing(self, lags: Floats) -> Floats:
        """(V, 3) an affine correction for each part, from the samples' `lags` (n, 3)."""
        pulls = self._apart.T @ (self._weights * self._gaps(lags))
        terms = [solver.solve(-pull) for solver, pull in zip(self._solvers, pulls.T, strict=True)]
        return self._at_vertices @ np.stack(terms, axis=1)

    def opened(self, lags: Floats) -> Bools:
        """(parts,) which have come away from a neighbor."""
        wide = (np.abs(self._gaps(lags)) * (self._weights > 0.5)).max(axis=1, initial=0) > OPEN
        parts = self._sides.ravel()
        return np.bincount(parts, np.tile(wide, 2), self.count) > np.maximum(
            0.02 * np.bincount(parts, minlength=self.count), 2
        )

    @cached_property
    def _nodes(self) -> tuple[Ints, Ints, Ints]:
        """A sample of each node; each sample's two nodes (2n,); each joint's nodes (2, j)."""
        points = self.surface.samples.points
        keys = touch_cells(points, JOINT).T.ravel() * self.count + np.tile(self.sample_parts, 2)
        keys, members, nodes = np.unique(keys, return_index=True, return_inverse=True)
        first = np.flatnonzero(np.diff(keys // self.count) == 0)
        return members % len(points), nodes, np.stack([first, first + 1])

    @cached_property
    def _sides(self) -> Ints:
        """(2, j) each joint's parts."""
        members, _, pairs = self._nodes
        return self.sample_parts[members[pairs]]

    def _summed(self, values: Floats) -> Floats:
        """(2, j, 3) over each joint's nodes, of samples' `values` (n, 3) across their faces."""
        _, nodes, pairs = self._nodes
        across = np.tile(self.surface.samples.normals**2 * values, (2, 1))
        return np.stack([np.bincount(nodes, each)[pairs] for each in across.T], axis=-1)

    @cached_property
    def _facing(self) -> Floats:
        return self._summed(np.ones(3))

    @cached_property
    def _weights(self) -> Floats:
        """(j, 3) a joint holds best along an axis that both its parts face."""
        return 0.05 + self._facing.min(axis=0).clip(max=1)

    def _gaps(self, lags: Floats) -> Floats:
        one, other = self._summed(lags) / (self._facing + 0.05)
        return one - other

    @cached_property
    def _apart(self) -> sparse.csr_matrix:
        members, _, pairs = self._nodes
        places = self.surface.samples.points[members[pairs[0]]]
        return self._affine(places, self._sides[0]) - self._affine(places, self._sides[1])

    @cached_property
    def _at_vertices(self) -> sparse.csr_matrix:
        return self._affine(self.surface.mesh.vertices, self.vertex_parts)

    @cached_property
    def _solvers(self) -> list[SuperLU]:
        """One for each axis. Large parts move least, and feet stay on the floor."""
        everywhere = self._affine(self.surface.samples.points, self.sample_parts)
        inertia = 2e-3 * everywhere.T @ everywhere + 1e-6 * sparse.identity(4 * self.count)
        feet = self._at_vertices[self.surface.mesh.vertices[:, 2] < MOUNT_BAND]
        holds = [inertia, inertia, inertia + 1e3 * feet.T @ feet]
        return [
            splu((self._apart.T @ self._apart.multiply(weights[:, None]) + hold).tocsc())
            for weights, hold in zip(self._weights.T, holds, strict=True)
        ]

    def _affine(self, points: Floats, parts: Ints) -> sparse.csr_matrix:
        return by_part(np.c_[points, np.ones(len(points))], parts, self.count)


def by_part(terms: Floats, parts: Ints, count: int) -> sparse.csr_matrix:
    """(n, k * count) puts each row of `terms` (n, k) in its part's columns."""
    rows, width = terms.shape
    columns = width * parts[:, None] + np.arange(width)
    starts = width * np.arange(rows + 1)
    return sparse.csr_matrix((terms.ravel(), columns.ravel(), starts), (rows, width * count))
