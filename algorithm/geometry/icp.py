"""Iterative closest points, rigid or affine, from a few upright starts."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats
from .sampling import Samples, thin

UPRIGHT_TURNS = np.array(
    [
        np.diag([x, y, 1.0])[:, order]
        for order in ([0, 1, 2], [1, 0, 2])
        for x, y in ((1, 1), (-1, 1), (1, -1), (-1, -1))
    ]
)
"""(8, 3, 3) the quarter turns about Z and their mirror images, the identity first."""


@dataclass(frozen=True, eq=False)
class Match:
    """`points @ linear.T + shift` lays one surface on another.

    `gap` is the root mean square distance left, both ways; `tilt` is the mean of 1 - |n . n'|.
    """

    linear: Floats
    shift: Floats
    gap: float
    tilt: float


def icp(
    moving: Samples,
    fixed: Samples,
    affine: bool = False,
    turns: Floats = UPRIGHT_TURNS,
    steps: int = 3,
) -> Match:
    """Lay `moving` on `fixed`, refining the best of the starting `turns` (k, 3, 3)."""
    few = thin(len(moving), 64)
    centered = moving.points - moving.center
    starts = turns
    if affine:
        spreads = (centered @ turns.transpose(0, 2, 1)).std(axis=1) + 1e-4
        starts = turns * ((fixed.points.std(axis=0) + 1e-4) / spreads)[:, :, None]
    tries = centered[few] @ starts.transpose(0, 2, 1) + fixed.center
    linear = starts[np.argmin((fixed.tree.query(tries)[0] ** 2).mean(axis=1))]
    center = fixed.center
    for _ in range(steps):
        nearest = fixed.points[fixed.tree.query(centered[few] @ linear.T + center)[1]]
        linear = _best_map(centered[few], nearest, linear, affine)
        center = nearest.mean(axis=0) - centered[few].mean(axis=0) @ linear.T

    inverse = np.linalg.pinv(linear)
    moved = centered @ linear.T + center
    there, nearest_fixed = fixed.tree.query(moved)
    undone = (fixed.points - center) @ inverse.T + moving.center
    back = np.linalg.norm(fixed.points - moved[moving.tree.query(undone)[1]], axis=1)
    normals = moving.normals @ inverse
    agreement = np.abs((normals * fixed.normals[nearest_fixed]).sum(axis=1))
    return Match(
        linear,
        center - moving.center @ linear.T,
        float(np.sqrt(max((there**2).mean(), (back**2).mean()))),
        float(1 - (agreement / (np.linalg.norm(normals, axis=1) + 1e-9)).mean()),
    )


def _best_map(source: Floats, goal: Floats, previous: Floats, affine: bool) -> Floats:
    source, goal = source - source.mean(axis=0), goal - goal.mean(axis=0)
    # Leaning on the previous map keeps flat and thin parts from collapsing.
    lean = 0.01 * (source**2).sum() + 1e-12
    covariance = goal.T @ source + lean * previous
    if affine:
        return covariance @ np.linalg.inv(source.T @ source + lean * np.eye(3))
    left, _, right = np.linalg.svd(covariance)
    return left @ right
