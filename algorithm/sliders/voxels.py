"""A shape as the network sees it: points in a unit cube, and their voxels."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, sum_by
from ..geometry.sampling import box_of

SIDE = 32
CHANNELS = 7
MARGIN = 0.02
POINTS = {"mesh": 6144, "points": 6144, "scan": 1536}
"""The kinds of input, each with its own fine-tuned network, and the most points that it sees."""


@dataclass(frozen=True, eq=False)
class Cube:
    """The cube round a shape, which stands on its floor. `extent` (3,) is the shape's, in it."""

    corner: Floats
    edge: float
    extent: Floats

    @classmethod
    def around(cls, points: Floats) -> "Cube":
        low, high = box_of(points)
        edge = float((high - low).max()) / (1 - 2 * MARGIN)
        corner = np.r_[(low + high)[:2] / 2 - edge / 2, low[2] - MARGIN * edge]
        return cls(corner, edge, np.maximum((high - low) / edge, 0.01))

    def inside(self, points: Floats) -> Floats:
        """(n, 3) from 0 to 1."""
        return ((points - self.corner) / self.edge).astype(np.float32)


def voxelize(points: Floats, side: int = SIDE) -> Floats:
    """(side, side, side, 7) of points (n, 3) in the unit cube.

    A voxel holds whether it is occupied, and its points' mean and spread along each axis, since
    a leg is often thinner than one.
    """
    cells = np.clip((points * side).astype(int), 0, side - 1)
    offsets = 2 * (points * side - cells) - 1
    occupied, which = np.unique(cells @ (side * side, side, 1), return_inverse=True)
    means = sum_by(which, np.c_[offsets, offsets**2], len(occupied)) / np.bincount(which)[:, None]
    spreads = 2 * np.sqrt((means[:, 3:] - means[:, :3] ** 2).clip(0))
    voxels = np.zeros((side**3, CHANNELS), dtype=np.float32)
    voxels[occupied] = np.c_[np.ones(len(means)), means[:, :3], spreads]
    return voxels.reshape(side, side, side, CHANNELS)
