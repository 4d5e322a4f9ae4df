"""Keeping triangles from turning over when their vertices move."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.arrays import TINY, Bools, Floats, Ints, marked, sum_by
from ..geometry.mesh import Mesh

SPECK = 1e-7
"""A face of less area, in a model whose diagonal is one, faces no way that can be seen."""
REPAIRS = 60
MARGIN = 1.1

Restraint = Callable[[Floats, Ints], Ints]
"""Corrects moves (V, 3) in place, starting at these vertices; returns all that it looked at."""


@dataclass(frozen=True, eq=False)
class Folds:
    """Of a mesh of triangles."""

    mesh: Mesh

    def flipped(self, moves: Floats, both_ways: bool = True, faces: Ints | None = None) -> Ints:
        """The triangles, of all or of `faces`, that `moves` (V, 3) or their negative turn over."""
        which = slice(None) if faces is None else faces
        corners, frames, shown = self._frames
        corners, frames, shown = corners[:, which], frames[..., which], shown[which]
        own, first, second = moves.T.astype(np.float32).take(corners, axis=1).swapaxes(0, 1)
        # How the two sides change, in terms of themselves: the area is a parabola in the travel.
        (a, b), (c, d) = (np.einsum("kdn,dn->kn", frames, end - own) for end in (first, second))
        turned = shown & (1 + a * d - b * c <= (np.abs(a + d) if both_ways else -a - d))
        return np.flatnonzero(turned) if faces is None else faces[turned]

    def unfolded(self, moves: Floats, restrain: Restraint) -> tuple[Floats, bool]:
        """`moves`, changed where they would turn a triangle over; and whether none now does.

        That mostly befalls slivers, whose apex crosses their long side, so it is made to move with
        that side. Where this does not help, the three corners are drawn toward one move.
        """
        triangles, moves = self.mesh.corners.reshape(-1, 3), MARGIN * moves
        restrain(moves, np.arange(len(moves)))
        faces = self.flipped(moves)
        for repair in range(REPAIRS):
            if not len(faces):
                return moves / MARGIN, True
            if repair % 4 < 3:
                bad, shares = _slivers(self.mesh.vertices, triangles[faces])
                lead = np.einsum("nk,nkd->nd", shares, moves[bad]) / (shares**2).sum(1)[:, None]
                excess = shares[..., None] * lead[:, None]
            else:
                bad = triangles[faces]
                excess = (moves[bad] - moves[bad].mean(axis=1, keepdims=True)) / 2
            touched, which, counts = np.unique(bad.ravel(), return_inverse=True, return_counts=True)
            moves[touched] -= sum_by(which, excess.reshape(-1, 3), len(touched)) / counts[:, None]
            changed = marked(restrain(moves, touched), len(moves))[self.mesh.corners]
            faces = self.flipped(moves, faces=np.unique(np.flatnonzero(changed) // 3))
        return moves / MARGIN, not len(self.flipped(moves / MARGIN))

    @cached_property
    def _frames(self) -> tuple[Ints, Floats, Bools]:
        """Corners (3, T); the dual (2, 3, T) of each triangle's two sides; which are no specks."""
        corners = np.ascontiguousarray(self.mesh.corners.reshape(-1, 3).T)
        own, first, second = self.mesh.vertices.take(corners, axis=0)
        normals = self.mesh.face_normals / (2 * self.mesh.face_areas[:, None]).clip(SPECK)
        duals = np.array(
            [np.cross(second - own, normals).T, np.cross(normals, first - own).T], "f4"
        )
        return corners, duals, self.mesh.face_areas > SPECK


def _slivers(vertices: Floats, triangles: Ints) -> tuple[Ints, Floats]:
    """Corners (n, 3), the apex first, and weights (n, 3) that give it less its foot on the base."""
    points = vertices[triangles]
    apex = np.linalg.norm(points[:, [1, 2, 0]] - points[:, [2, 0, 1]], axis=2).argmax(axis=1)
    corners = np.take_along_axis(triangles, (apex[:, None] + np.arange(3)) % 3, axis=1)
    tip, start, end = vertices[corners.T]
    foot = ((tip - start) * (end - start)).sum(axis=1) / (((end - start) ** 2).sum(axis=1) + TINY)
    return corners, np.stack([np.ones(len(foot)), foot - 1, -foot], axis=1)
