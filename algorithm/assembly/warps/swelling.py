"""The warp that makes a curved member stouter."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.polylines import interpolated
from .basic import PointWarp


@dataclass(frozen=True, eq=False)
class Swell(PointWarp):
    """Scales each level about its own middle, which is `middles` (k, 2) at the `heights` (k,)."""

    heights: Floats
    middles: Floats
    factor: float

    def move(self, points: Floats) -> Floats:
        middles = interpolated(points[:, 2], self.heights, self.middles)
        return np.c_[middles + self.factor * (points[:, :2] - middles), points[:, 2]]
