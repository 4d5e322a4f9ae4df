"""Takes a board's edge to another curve, by ARAP on a volumetric graph (section 7)."""

from dataclasses import dataclass, replace

import numpy as np

from ...curves.boards import EDGE, Board
from ...geometry.arap import arap
from ...geometry.arrays import Floats
from ...geometry.mesh import Mesh
from ...geometry.polylines import arc_shares, interpolated
from ...geometry.refining import Parallels, face_ranges, refined
from ...geometry.shading import reshaped
from .basic import PointWarp

LAYERS = 4
SPECK = 5e-6
"""An area too small to see."""


@dataclass(frozen=True, eq=False)
class Bend(PointWarp):
    """A lattice fills the `board`, with a column at each of the `stations` (n,) along it.

    `shifts` (n, LAYERS, 3) move its nodes, from the innermost layer out to the edge.
    """

    board: Board
    stations: Floats
    shifts: Floats

    @classmethod
    def onto(cls, board: Board, curve: Floats) -> "Bend":
        """The edge goes to `curve` (n, 2), along and outward, which has the same two ends.

        Points correspond by arc length. The board's ends and its innermost layer stay.
        """
        stations = curve[0, 0] + arc_shares(curve) * np.ptp(curve[:, 0])
        layers = np.linspace(-board.room, 0, LAYERS)
        rest = np.stack(np.meshgrid(stations, board.box[:, 1], layers, indexing="ij"), axis=-1)
        goals = rest.copy()
        goals[:, :, -1, 0], goals[:, :, -1, 2] = curve[:, :1], curve[:, 1:]
        held = np.ones(rest.shape[:3], dtype=bool)
        held[1:-1, :, 1:-1] = False
        nodes = np.arange(held.size).reshape(held.shape)
        rows = [np.moveaxis(nodes, axis, 0) for axis in range(3)]
        links = np.concatenate([np.c_[row[:-1].ravel(), row[1:].ravel()] for row in rows])
        places = arap(rest.reshape(-1, 3), links, held.ravel(), goals[held]).reshape(rest.shape)
        return cls(board, stations, (places - rest).mean(axis=1))

    def folds(self, mesh: Mesh) -> bool:
        """Whether it would turn any of a mesh's faces over."""
        before = self._refined(mesh)
        after = replace(before, vertices=self.move(before.vertices))
        first, second, third = after.vertices[after.triangles].transpose(1, 0, 2)
        vectors = np.cross(second - first, third - first) / 2
        agreement = (vectors * before.face_normals[after.triangle_faces]).sum(axis=1)
        return bool(agreement.min() < -SPECK)

    def move(self, points: Floats) -> Floats:
        local = self.board.local(points)
        low, high = self.board.box
        inside = ((local > low) & (local < high + np.array([0, 0, EDGE]))).all(axis=1)
        local = local[inside]
        columns = interpolated(local[:, 0], self.stations, self.shifts.reshape(-1, 3 * LAYERS))
        layers = (1 + local[:, 2:].clip(max=0) / self.board.room) * (LAYERS - 1)
        weights = np.maximum(1 - np.abs(layers - np.arange(LAYERS)), 0)
        shifts = np.einsum("nk,nkd->nd", weights, columns.reshape(-1, LAYERS, 3))
        moved = points.copy()
        moved[inside] = self.board.placed(local + shifts)
        return moved

    def apply(self, mesh: Mesh) -> Mesh:
        mesh = self._refined(mesh)
        return reshaped(mesh, self.move(mesh.vertices))

    def _refined(self, mesh: Mesh) -> Mesh:
        low, high = face_ranges(mesh, self.board.local(mesh.points))
        near = ((high > self.board.box[0]) & (low < self.board.box[1] + EDGE)).all(axis=1)
        return refined(mesh, Parallels(self.board.axis, self.stations), near)[0]
