"""Faces that neither artist made: blocks that fill what a part leaves open, and swept bars."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.mesh import Mesh
from ..finishing.filler import dressed, with_faces
from .basic import Slots
from .struts import BAR_FACES

_CORNERS = np.array([(x, y, z) for z in (0, 1) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))])


@dataclass(frozen=True, eq=False)
class Block:
    """Adds the box (2, 3)."""

    box: Floats

    def apply(self, mesh: Mesh) -> Mesh:
        return with_faces(mesh, Mesh.from_faces(self.box[_CORNERS, range(3)], BAR_FACES))

    def carry(self, slots: Slots) -> Slots:
        return slots


@dataclass(frozen=True, eq=False)
class Remade:
    """Puts the faces `made` in the place of all that a piece had."""

    made: Mesh

    def apply(self, mesh: Mesh) -> Mesh:
        return dressed(self.made, mesh.select(np.array([0])))

    def carry(self, slots: Slots) -> Slots:
        return ()
