"""Loop cuts, as an artist makes them: each runs on through its ring of quads, and leaves quads."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints, runs
from ..geometry.mesh import Mesh
from ..geometry.refining import Parallels
from ..geometry.topology import components, edge_numbers

NEAR = 0.25
"""No loop is cut within this share of a step of an edge's end."""
_CELL = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def proper_quads(mesh: Mesh) -> Bools:
    """(F,) those that are convex, with four distinct corners."""
    collapsed = mesh.any_corner(mesh.corners == mesh.corners[mesh.next_corners])
    return (mesh.face_sizes == 4) & ~collapsed & ~mesh.concave


def loop_cut(mesh: Mesh, knives: Parallels, wanting: Bools) -> Mesh:
    """With loops across the edges that leave the corners `wanting` (C,), near the knives.

    A face that is no quad ends a loop, and only gains a corner.
    """
    if not wanting.any():
        return mesh
    rings = _Rings(mesh, knives, wanting)
    vertices, sources, weights = (
        np.concatenate(each) for each in zip(rings.grids(), rings.outlines(), strict=True)
    )

    def carry(values: Floats) -> Floats:
        return np.einsum("ck,ckd->cd", weights, values[sources])

    points = np.zeros((vertices.max() + 1, 3))
    points[vertices] = carry(mesh.points)
    others = np.flatnonzero(~rings.quads)
    cells = np.repeat(np.flatnonzero(rings.quads), rings.grid_sizes.prod(axis=0))
    sizes = np.r_[np.full(len(cells), 4), np.add.reduceat(rings.spans, mesh.face_starts)[others]]
    return mesh.rebuilt(points, vertices, sizes, np.r_[cells, others], carry)


@dataclass(frozen=True, eq=False)
class _Rings:
    """New corners are given as vertices (n,), and as blends (n, 4) of old corners (n, 4)."""

    mesh: Mesh
    knives: Parallels
    wanting: Bools

    @cached_property
    def quads(self) -> Bools:
        return proper_quads(self.mesh)

    @cached_property
    def spans(self) -> Ints:
        """(C,) into how many each corner's edge is cut."""
        return self._cuts[0][self._ways[0].clip(max=self._ways[1])]

    @cached_property
    def grid_sizes(self) -> Ints:
        """(2, quads)"""
        return self.spans[self.mesh.face_starts[self.quads] + np.arange(2)[:, None]]

    def outlines(self) -> tuple[Ints, Ints, Floats]:
        """The corners of the faces that are no quads."""
        own = np.flatnonzero(~self.quads[self.mesh.corner_faces])
        corners, steps = np.repeat(own, self.spans[own]), runs(0 * own, self.spans[own])
        shares, following = self._share(corners, steps), self.mesh.next_corners[corners]
        weights = np.c_[1 - shares, shares, 0 * shares, 0 * shares]
        return self._vertex(corners, steps), np.c_[corners, following, corners, corners], weights

    def grids(self) -> tuple[Ints, Ints, Floats]:
        """The corners of each quad's cells."""
        cells, inner = self.grid_sizes.prod(axis=0), (self.grid_sizes - 1).prod(axis=0)
        quads = np.repeat(np.arange(len(cells)), 4 * cells)
        (wide, high), first = self.grid_sizes[:, quads], self.mesh.face_starts[self.quads][quads]
        cell, corner = np.divmod(runs(0 * cells, 4 * cells), 4)
        across, up = np.array(np.divmod(cell, high)) + _CELL[corner].T
        inside = self._firsts[-1] + (np.cumsum(inner) - inner)[quads]
        vertices = np.select(
            [up == 0, across == wide, up == high, across == 0],
            [
                self._vertex(first + n, at)
                for n, at in enumerate((across, up, wide - across, high - up))
            ],
            inside + (across - 1) * (high - 1) + up - 1,
        )
        s, t = self._share(first, across), self._share(first + 1, up)
        weights = np.c_[(1 - s) * (1 - t), s * (1 - t), s * t, (1 - s) * t]
        return vertices, first[:, None] + np.arange(4), weights

    def _share(self, corners: Ints, steps: Ints) -> Floats:
        """(n,) how far along each corner's edge the cut is that lies so many `steps` from it."""
        own, opposite = self._ways[:, corners]
        shares, back = self._cuts[1], self.spans[corners] - steps
        return np.where(own <= opposite, shares[own, steps], 1 - shares[opposite, back])

    def _vertex(self, corners: Ints, steps: Ints) -> Ints:
        mesh, spans = self.mesh, self.spans[corners]
        start, end = mesh.corners[corners], mesh.corners[mesh.next_corners[corners]]
        added = self._firsts[self._edges[corners]] + np.where(start < end, steps, spans - steps) - 1
        return np.select([steps == 0, steps == spans], [start, end], added)

    @cached_property
    def _edges(self) -> Ints:
        return edge_numbers(self.mesh)

    @cached_property
    def _firsts(self) -> Ints:
        """(E + 1,) the first new vertex on each edge, and the first after them all."""
        added = np.zeros(self._edges.max() + 2, dtype=int)
        added[self._edges + 1] = self.spans - 1
        return len(self.mesh.vertices) + np.cumsum(added)

    @cached_property
    def _ways(self) -> Ints:
        """(2, C) a label that is equal for edges that run the same way in one ring: for each
        corner's edge, and for it reversed. The lower of the two names the ring."""
        mesh = self.mesh
        nodes = 2 * self._edges + (mesh.corners > mesh.corners[mesh.next_corners])
        own = np.flatnonzero(self.quads[mesh.corner_faces])
        one, facing = nodes[own], nodes[mesh.next_corners[mesh.next_corners[own]]]
        labels = components(2 * self._edges.max() + 2, one, facing ^ 1)
        return labels[np.array([nodes, nodes ^ 1])]

    @cached_property
    def _cuts(self) -> tuple[Ints, Floats]:
        """Each ring's spans, and their ends as shares: where its longest edge meets the knives."""
        mesh, levels, wanting = self.mesh, self.knives.levels, np.flatnonzero(self.wanting)
        ends = mesh.points[np.array([wanting, mesh.next_corners[wanting]]), self.knives.axis]
        own, opposite = self._ways[:, wanting]
        ends, order = np.where(own <= opposite, ends, ends[::-1]), np.argsort(-np.ptp(ends, axis=0))
        rings, longest = np.unique(np.minimum(own, opposite)[order], return_index=True)
        start, end = ends[:, order[longest], None]
        found = (levels - start) / (end - start)
        inside = np.minimum(found, 1 - found) * np.abs(end - start) > NEAR * (levels[1] - levels[0])
        shares = np.ones((self._ways.max() + 1, len(levels) + 2))
        shares[:, 0], shares[rings, 1:-1] = 0, np.sort(np.where(inside, found, 1), axis=1)
        return (shares < 1).sum(axis=1), shares
