"""The 13 descriptors of an element and the 13 of an edge (section 5.1 and the appendix).

Each is a short vector and each distance is Euclidean, which keeps the kernel positive definite.
"""

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.sampling import box_of

WIDTHS = {
    "centroid": 3,
    "ground_position": 2,
    "highest": 1,
    "lowest": 1,
    "height": 1,
    "size_x": 1,
    "size_y": 1,
    "size_z": 1,
    "spread_x": 1,
    "spread_y": 1,
    "spread_z": 1,
    "orientation": 9,
    "histogram": 64,
}
NAMES = tuple(WIDTHS)
_ENDS = np.cumsum(list(WIDTHS.values()))
COLUMNS = {name: slice(end - WIDTHS[name], end) for name, end in zip(NAMES, _ENDS, strict=True)}
"""Where each descriptor lies in a row of features."""

WORK_LEVEL = 0.7
"""Where the working height lies on the scale of heights, whatever rises above it."""


def in_context(points: Floats, size: Floats, work: float) -> Floats:
    """Points (n, 3) relative to their model's markers, so that a seat and a top are level."""
    stops = [0, max(work, 0.05 * size[2]), max(size[2], 1.5 * work)]
    heights = np.interp(points[:, 2], stops, [0, WORK_LEVEL, 1.2])
    return np.column_stack([points[:, :2] / np.maximum(size[:2], 1e-3), heights])


def describe(points: Floats, size: Floats, work: float, two_sided: bool) -> Floats:
    """The features of the element with these samples (n, 3), in a model of this `size` (3,).

    If `two_sided`, left and right do the same job, so all is described as if on the right.
    """
    placed = in_context(points, size, work)
    if two_sided and placed[:, 0].mean() < 0:
        placed[:, 0] *= -1
    center, box = placed.mean(axis=0), box_of(placed)
    bins = ((placed - box[0]) / (box[1] - box[0] + 1e-6) * 4).astype(int) @ (16, 4, 1)
    # The covariance, squared to favor its major axis: no sign, and no jump for a round plate.
    major = np.linalg.matrix_power(np.cov(points.T, bias=True) + 1e-9 * np.eye(3), 2)
    return np.concatenate(
        [
            center,
            np.abs(center[:2]),
            [box[1, 2], box[0, 2], center[2]],
            np.log(box[1] - box[0] + 0.05),
            np.log(placed.std(axis=0) + 0.02),
            np.abs(major / np.linalg.norm(major)).ravel(),
            np.bincount(bins, minlength=64) / len(bins),
        ]
    )


def describe_edges(own: Floats, neighbor: Floats) -> Floats:
    """The features (m, d) of each neighbor, relative to the element that the edge leaves."""
    relative = neighbor - own
    relative[:, COLUMNS["histogram"]] = np.abs(relative[:, COLUMNS["histogram"]])
    turn = COLUMNS["orientation"]
    cosines = np.sqrt(np.clip((own[:, turn] * neighbor[:, turn]).sum(axis=1), 0, 1))
    relative[:, turn] = 0
    relative[:, turn.start] = np.arccos(cosines)
    return relative
