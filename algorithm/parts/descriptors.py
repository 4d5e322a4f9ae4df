"""The descriptors of an element and of an edge: the paper's 13 (section 5.1), and its roles.

Each is a short vector and each distance is Euclidean, which keeps the kernel positive definite.
"""

import numpy as np

from ..geometry.arrays import Floats, box_of
from .roles import ROLES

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
    "roles": len(ROLES),
}
NAMES = tuple(WIDTHS)
_ENDS = np.cumsum(list(WIDTHS.values()))
COLUMNS = {name: slice(end - WIDTHS[name], end) for name, end in zip(NAMES, _ENDS, strict=True)}
"""Where each descriptor lies in a row of features."""
LONGEST_WALK = 5
"""The most edges in a row whose descriptors the kernel compares."""

LEG_LEVEL, WORK_LEVEL, TOP_LEVEL = 0.45, 0.7, 1.2
"""Where the legs end, the working height lies and the model ends, on one scale for all models."""
_LAYERS = (0.6 * LEG_LEVEL, (LEG_LEVEL + WORK_LEVEL) / 2, WORK_LEVEL + 0.1, TOP_LEVEL)
"""The middles of the histogram's four layers."""


def in_context(points: Floats, size: Floats, work: float, clearance: float | None) -> Floats:
    """Points (n, 3) relative to their model's markers.

    A seat and a top come out level, and a cabinet's feet as long as a table's legs.
    """
    work = max(work, 0.05 * size[2], 1e-6)
    legs = work * LEG_LEVEL / WORK_LEVEL if clearance is None else min(clearance, 0.98 * work)
    stops = [0, legs, work, max(size[2], 1.5 * work)]
    # What sits right on the floor has no legs to stretch.
    levels = [0, LEG_LEVEL * min(legs / (0.06 * work), 1), WORK_LEVEL, TOP_LEVEL]
    heights = np.interp(points[:, 2], stops, levels)
    return np.array([*(points[:, a] / max(size[a], 1e-3) for a in (0, 1)), heights]).T


def describe(
    points: Floats,
    roles: Floats,
    size: Floats,
    work: float,
    two_sided: bool,
    clearance: float | None = None,
) -> Floats:
    """The features of the element with these samples (n, 3), in a model of this `size` (3,).

    `roles` are its mean chances of each. If `two_sided`, left and right do the same job, so all is
    described as if on the right. Only furniture has a `clearance`.
    """
    placed = in_context(points, size, work, clearance)
    if two_sided and placed[:, 0].mean() < 0:
        placed[:, 0] *= -1
    center, box = placed.mean(axis=0), box_of(placed)
    offsets = points - points.mean(axis=0)
    covariance = offsets.T @ offsets / len(points) + 1e-9 * np.eye(3)
    # The covariance, squared to favor its major axis: no sign, and no jump for a round plate.
    major = covariance @ covariance
    return np.concatenate(
        [
            center,
            np.abs(center[:2]),
            [box[1, 2], box[0, 2], center[2]],
            np.log(box[1] - box[0] + 0.1),
            np.log(placed.std(axis=0) + 0.04),
            np.abs(major / np.linalg.norm(major)).ravel(),
            _histogram(placed, two_sided),
            np.sqrt(roles),
        ]
    )


def _histogram(placed: Floats, two_sided: bool) -> Floats:
    """(64,) where in the model the samples lie, each shared among the nearest bins.

    A grid over the element's own box would describe its form, which is just what the matched
    pairs were chosen by, and learning would come to rely on that and not on function.
    """
    x, y, z = placed.T
    places = [2 * np.abs(x) if two_sided else x + 0.5, y + 0.5, np.interp(z, _LAYERS, range(4)) / 3]
    shares = np.maximum(1 - np.abs(3 * np.clip(places, 0, 1)[:, :, None] - np.arange(4)), 0)
    columns = (shares[0, :, :, None] * shares[1, :, None, :]).reshape(-1, 16)
    return 0.3 * np.sqrt((columns.T @ shares[2]).ravel() / len(placed))


def describe_edges(own: Floats, neighbor: Floats) -> Floats:
    """The features (m, d) of each neighbor, relative to the element that the edge leaves.

    An edge's reverse differs only in signs, which the kernel relies on.
    """
    relative = neighbor - own
    for name in ("histogram", "roles"):
        relative[:, COLUMNS[name]] = np.abs(relative[:, COLUMNS[name]])
    turn = COLUMNS["orientation"]
    cosines = np.sqrt(np.clip((own[:, turn] * neighbor[:, turn]).sum(axis=1), 0, 1))
    relative[:, turn] = 0
    relative[:, turn.start] = np.arccos(cosines)
    return relative
