"""Thin bars that hold a borrowed shade."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats, unit
from ...geometry.mesh import Mesh
from ..finishing.filler import with_faces
from .basic import Slots

BAR_FACES = [(0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7), (3, 2, 1, 0), (4, 5, 6, 7)]


@dataclass(frozen=True, eq=False)
class Struts:
    """Adds a square bar from `hub` (3,) to each of `ends` (n, 3)."""

    hub: Floats
    ends: Floats
    radius: float

    def apply(self, mesh: Mesh) -> Mesh:
        for end in self.ends:
            along = unit(end - self.hub)
            first = unit(np.cross(along, np.eye(3)[np.abs(along).argmin()]))
            second = np.cross(along, first)
            ring = self.radius * np.array([first, second, -first, -second])
            mesh = with_faces(
                mesh, Mesh.from_faces(np.vstack([self.hub + ring, end + ring]), BAR_FACES)
            )
        return mesh

    def carry(self, slots: Slots) -> Slots:
        return slots
