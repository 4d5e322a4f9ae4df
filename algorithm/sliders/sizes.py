"""Width, depth and height: a mesh stretches where it is plain, as a borrowed part does."""

import numpy as np

from ..assembly.assembly import Piece
from ..assembly.warps.stretching import BANDS, band_scales, detail_along
from ..geometry.arrays import Floats
from ..parts.shape import Shape

TRAVEL = 0.3
"""The share by which a size grows at 1, and shrinks at -1."""


def resizing(shape: Shape, points: Floats) -> list[Floats]:
    """(n, 3) for each axis, the moves of `points` at 1: from the middle, or up from the floor."""
    even = _is_round(shape)
    return [_stretched(shape, axis, even and axis < 2, points) for axis in range(3)]


def _stretched(shape: Shape, axis: int, even: bool, points: Floats) -> Floats:
    low, high = shape.surface.mesh.bounds[:, axis]
    # A shape key is linear, so it is planned for shrinking, where no band may pass through zero.
    scales = np.full(BANDS, 1 - TRAVEL)
    if not even:
        detail = detail_along(shape.surface.samples, axis, low, max(high, low + 1e-6))
        detail = np.maximum(detail, detail[::-1]) if axis in shape.mirrors else detail
        scales = band_scales(detail, 1 - TRAVEL, wanted=1.0)
    growth = np.r_[0, np.cumsum(1 - scales)] * (high - low) / BANDS
    growth -= growth[-1] / 2 * (axis < 2)
    moves = np.interp(points[:, axis], np.linspace(low, high, BANDS + 1), growth)
    return moves[:, None] * np.eye(3)[axis]


def _is_round(shape: Shape) -> bool:
    """Then it scales evenly across, or its circles would get flat sides."""
    return shape.frame.category in ("lamp", "vessel") or Piece.of(shape.elements[0]).is_round
