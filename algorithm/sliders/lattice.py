"""Free-form deformation by Bernstein polynomials (the supplement's section 5)."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, special

from ..geometry.arrays import Floats
from ..geometry.sampling import box_of

DEGREE = 23
SLACK = 2e-3
"""How loosely the lattice follows the wanted moves; more is smoother."""
CHUNK = 512
_ORDERS = np.arange(DEGREE + 1)
# Control points are taken to move much as their neighbors do, and partly all together.
_KINSHIP = 0.3 + np.exp(-np.abs(_ORDERS[:, None] - _ORDERS) / 2.0)


def bernstein(shares: Floats) -> Floats:
    """(..., DEGREE + 1) the basis of Eq. 5 at `shares` (...) from 0 to 1."""
    rising, falling = (
        np.vander(each.ravel(), DEGREE + 1, increasing)
        for each, increasing in ((shares, True), (1 - shares, False))
    )
    return (special.comb(DEGREE, _ORDERS) * rising * falling).reshape(*shares.shape, DEGREE + 1)


@dataclass(frozen=True, eq=False)
class Lattice:
    """Control points that fill `box` (2, 3), and their `controls` (24, 24, 24, ...), or moves."""

    box: Floats
    controls: Floats

    @classmethod
    def fit(cls, points: Floats, moves: Floats) -> "Lattice":
        """The smoothest lattice that gives `points` (n, 3) nearly these `moves` (n, ...).

        Sampling a flow at the control points would blur it by several voxels. There are fewer
        points than controls, so the least squares are solved in their dual form.
        """
        low, high = box_of(points)
        margin = 0.03 * (high - low).max()
        box = np.array([low - margin, high + margin])
        bases = _bases(box, points)
        x, y, z = kin = bases @ _KINSHIP
        gram = np.prod(kin @ bases.swapaxes(1, 2), axis=0) + SLACK * np.eye(len(points))
        pulls = linalg.solve(gram, moves.reshape(len(points), -1), assume_a="pos")
        plan = (x[:, :, None] * y[:, None]).reshape(len(points), -1)
        controls = plan.T @ (z[:, :, None] * pulls[:, None]).reshape(len(points), -1)
        return cls(box, controls.reshape(*(DEGREE + 1,) * 3, *moves.shape[1:]))

    def moves(self, points: Floats) -> Floats:
        """(n, ...) at `points` (n, 3), axis by axis. Outside the box they are those of its skin."""
        controls = self.controls.reshape((DEGREE + 1) ** 2, -1).astype(np.float32)
        found = []
        for chunk in np.array_split(points, len(points) // CHUNK + 1):
            # Far smaller terms would be denormal in single precision, which is slow.
            x, y, z = _bases(self.box, chunk).clip(1e-12).astype(np.float32)
            columns = (x[:, :, None] * y[:, None]).reshape(len(chunk), -1) @ controls
            found.append(z[:, None] @ columns.reshape(len(chunk), DEGREE + 1, -1))
        return np.concatenate(found).reshape(len(points), *self.controls.shape[3:]).astype(float)


def _bases(box: Floats, points: Floats) -> Floats:
    """(3, n, DEGREE + 1) along each axis."""
    return bernstein(((points - box[0]) / (box[1] - box[0])).clip(0, 1).T)
