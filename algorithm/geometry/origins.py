"""Where each corner of a result came from, so that any data of the target can follow it."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints
from .mesh import Mesh


@dataclass(frozen=True, eq=False)
class Origins:
    """Each of a result's C corners, as a blend of three corners of the target mesh.

    `corners` and `weights` are (C, 3), the heaviest first; a corner that the target had is
    (1, 0, 0), wherever it has moved. A borrowed corner is the nearest place on what it replaced.
    `faces` (F,) is the target's face that each face is, is cut from, or is nearest to.
    """

    faces: Ints
    corners: Ints
    weights: Floats

    def blend(self, values: Floats) -> Floats:
        """(C, ...) from values at the target's corners. Per vertex, give `values[mesh.corners]`."""
        return np.einsum("ck,ck...->c...", self.weights, values.take(self.corners, axis=0))


@dataclass(frozen=True, eq=False)
class Loan:
    """Where a borrowed part came from: `lender` is its exemplar's place among the exemplars.

    All is in the result's coordinates, and nothing counts the result's faces or corners.
    `pivot` (3,) is at its foot or joint. A part may be the image of an earlier loan's, its `twin`,
    by a `matrix` (4, 4) that only moves, turns or mirrors.
    Any other has its whole `surface`, bare, whose tags are the exemplar's faces that it is cut
    from. `starts` (C, 3) are where the corners of those were, in the exemplar's coordinates.
    """

    lender: int
    pivot: Floats | None = None
    twin: int | None = None
    matrix: Floats | None = None
    surface: Mesh | None = None
    starts: Floats | None = None
