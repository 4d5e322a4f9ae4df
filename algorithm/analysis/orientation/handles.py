"""Which way a vessel's handle points."""

import numpy as np

from ...geometry.arrays import TINY, Floats
from ...geometry.mesh import Mesh
from ...geometry.rays import Caster
from ...geometry.sampling import sample
from .heading import QUARTER, about_z
from .views import SAMPLES, unit_sized

LEVELS = 16
PIXELS = 64


def handle_turn(mesh: Mesh) -> float:
    """The turn that takes the handle to +X and the spout to -X; zero if nothing sticks out.

    The mesh is near unit size, stands on z = 0, and has its mirror plane along an axis.
    """
    overhangs = _overhangs(sample(mesh, SAMPLES).points)
    if overhangs.max() < 0.12:
        return 0.0
    quarters = int(np.argmax(overhangs)) % 2
    side = _loop_side(unit_sized(mesh, about_z(quarters * QUARTER))[0])
    if side is None:
        return quarters * QUARTER
    # With a handle overhead, or one on each side, what sticks out farthest is the spout.
    spout_at_plus_x = overhangs[quarters] > 1.3 * overhangs[quarters + 2]
    backward = spout_at_plus_x if abs(side) < 0.6 else side < 0
    return (quarters + 2 * backward) * QUARTER


def _foot(points: Floats) -> Floats:
    """(3,) the middle of the base, which is on the body's axis."""
    return points[points[:, 2] <= points[:, 2].min() + 0.08 * np.ptp(points[:, 2])].mean(axis=0)


def _overhangs(points: Floats) -> Floats:
    """(4,) how far something sticks out of the body toward +X after each quarter turn, 0 to 1."""
    levels = np.minimum(points[:, 2] / (points[:, 2].max() + TINY) * LEVELS, LEVELS - 1).astype(int)
    points = points - _foot(points)
    reaches = np.zeros((4, LEVELS))
    for quarters, reach in enumerate(reaches):
        np.maximum.at(reach, levels, points @ about_z(quarters * QUARTER)[0])
    body = (np.roll(reaches, 1, axis=0) + np.roll(reaches, -1, axis=0)) / 2
    body[body < 0.15 * body.max()] = body.max()  # a handle overhead does not stick out
    return (reaches - body).max(axis=1) / (reaches.max() + TINY)


def _loop_side(mesh: Mesh) -> float | None:
    """On which side in X, -1 to 1, the outline has room for fingers; None if it has none.

    That is a gap with something above it and on both sides. The gap at a spout is open above.
    """
    x, _, z = np.linspace(mesh.bounds[0], mesh.bounds[1], PIXELS).T
    solid = np.isfinite(Caster(mesh).depths(1, 1, x, z))
    left = np.maximum.accumulate(solid, axis=0)
    right = np.maximum.accumulate(solid[::-1], axis=0)[::-1]
    above = np.maximum.accumulate(solid[:, ::-1], axis=1)[:, ::-1]
    columns, _ = np.nonzero(left & right & above & ~solid)
    axis = _foot(sample(mesh, SAMPLES).points)[0]
    return float(np.sign(x[columns] - axis).mean()) if len(columns) > PIXELS / 4 else None
