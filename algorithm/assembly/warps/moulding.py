"""The warp that gives a top another edge profile and another outline."""

from dataclasses import dataclass

import numpy as np

from ...curves.tops import LEVEL, Rim, deck_faces, reach
from ...geometry.arrays import Bools, Floats
from ...geometry.mesh import Mesh
from ...geometry.refining import Parallels, Spokes, face_ranges, refined
from ...geometry.shading import reshaped
from .basic import Slots


@dataclass(frozen=True, eq=False)
class Mould:
    """Takes the rim `before` to the rim `after`, with an edge loop at each knot of its profile.

    Each level of the slab is scaled as a whole, so faces stay flat and corners come out mitered.
    The new rim may be thicker. What the slab is fused to stays.
    """

    before: Rim
    after: Rim

    def apply(self, mesh: Mesh) -> Mesh:
        bottom, top = self.before.profile[[0, -1], 0]
        own = deck_faces(mesh, top)
        knots = self.after.profile[:, 0]
        levels = np.interp(knots[:-1], knots[[0, -1]], (bottom, top))
        mesh, parents = refined(mesh, Parallels(2, levels), own & self._rises(mesh, levels[0]))
        own = own[parents]
        if self.after.outline is not self.before.outline:
            spokes = self.after.outline - self._center
            knives = Spokes(self._center, np.arctan2(spokes[:, 1], spokes[:, 0]))
            sides = own & self._rises(mesh, levels[0]) & (np.abs(mesh.face_normals[:, 2]) < 0.999)
            mesh, parents = refined(mesh, knives, sides)
            own = own[parents]
        below = face_ranges(mesh, mesh.points[:, 2])[0] < bottom - LEVEL / 2
        moving = np.zeros(len(mesh.vertices), dtype=bool)
        moving[mesh.corners[own[mesh.corner_faces]]] = True
        moving[mesh.corners[below[mesh.corner_faces]]] = False
        vertices = mesh.vertices.copy()
        vertices[moving] = self._moved(vertices[moving])
        return reshaped(mesh, vertices)

    def carry(self, slots: Slots) -> Slots:
        return slots

    @property
    def _center(self) -> Floats:
        return self.before.box.mean(axis=0)

    def _rises(self, mesh: Mesh, height: float) -> Bools:
        return mesh.any_corner(mesh.points[:, 2] > height + LEVEL / 2)

    def _moved(self, points: Floats) -> Floats:
        half = np.ptp(self.before.box, axis=0) / 2
        ends = self.before.profile[[0, -1], 0], self.after.profile[[0, -1], 0]
        heights = np.interp(points[:, 2], *ends)
        old = 1 - np.interp(points[:, 2], *self.before.profile.T)[:, None] / half
        new = 1 - np.interp(heights, *self.after.profile.T)[:, None] / half
        spokes = (points[:, :2] - self._center) / old
        was, now = (
            reach(rim.outline, self._center, self._center + spokes)
            for rim in (self.before, self.after)
        )
        spokes *= ((was + 1e-9) / (now + 1e-9))[:, None]
        return np.column_stack([self._center + spokes * new, heights])
