"""Stretch a piece where it is plain, so that its detail keeps its proportions."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import ndimage

from ...geometry.arrays import Bools, Floats
from ...geometry.sampling import Samples
from ..assembly import Piece
from .basic import Stretch

BANDS = 48
DISTORTION_PRICE = 0.9


@dataclass(frozen=True, eq=False)
class Goal:
    """The `box` (2, 3) to fill, and the scale that `detail` should have if there is room.

    Axes marked `even` (3,) scale evenly. `pin` is a height, and where that height must go.
    A `stem` may repeat along its height, which would look wrong on a leg.
    """

    box: Floats
    detail: float
    even: Bools
    pin: tuple[float, float] | None
    stem: bool


def detail_along(samples: Samples, axis: int, low: float, high: float) -> Floats:
    """(BANDS,) how much each band across `axis` would suffer from stretching, from 0 up.

    A band counts the faces that look along the axis, and what it holds beyond the usual: the
    second keeps a square leg's inside as stiff as its sides.
    """
    bands, _ = np.histogram(samples.points[:, axis], BANDS, (low, high), weights=samples.areas)
    facing = samples.areas * samples.normals[:, axis] ** 2
    facing, _ = np.histogram(samples.points[:, axis], BANDS, (low, high), weights=facing)
    held = ndimage.uniform_filter1d(bands, 3)
    detail = ndimage.maximum_filter1d(facing, 3) + 0.5 * np.maximum(held - np.median(held), 0)
    return ndimage.gaussian_filter1d(detail, 1.0) / (held.mean() + 1e-12)


def band_scales(detail: Floats, overall: float, wanted: float) -> Floats:
    """(BANDS,) scales with the mean `overall`, as near `wanted` as can be where detail is."""
    give = (np.minimum(detail, 0.6) + 0.03) ** -1.5
    give /= give.max()
    # The scale is wanted * exp(t * give): positive always, and monotone in t.
    trials = np.linspace(-3, 3, 121)
    means = wanted * np.exp(trials[:, None] * give).mean(axis=1)
    scales = wanted * np.exp(np.interp(overall, means, trials) * give)
    scales = np.maximum(scales, 0.4 * min(overall, wanted))
    return scales * overall / scales.mean()


def stretch_into(piece: Piece, goal: Goal) -> Piece:
    """The piece in the goal's box, charged for the distortion."""
    before, after = zip(*(_knots(piece, goal, axis) for axis in range(3)), strict=True)
    stretch = Stretch(before, after, goal.pin[0] if goal.pin else None)
    distortion = _distortion(piece, stretch)
    # Even a plain box is no longer itself once its proportions are quite different.
    overall = (np.ptp(goal.box, axis=0) + 0.02) / (np.ptp(piece.sketch.bounds, axis=0) + 0.02)
    distortion += 0.25 * max(np.ptp(np.log(overall)) - 1, 0)
    return piece.then(stretch, float(np.exp(-DISTORTION_PRICE * distortion)))


def _knots(piece: Piece, goal: Goal, axis: int) -> tuple[Floats, Floats]:
    ends = np.array([piece.sketch.bounds[:, axis], goal.box[:, axis]]).T
    ends[1] = np.maximum(ends[1], ends[0] + 1e-6)
    if axis == 2 and goal.pin and ((ends[0] < goal.pin) & (goal.pin < ends[1])).all():
        ends = np.insert(ends, 1, goal.pin, axis=0)
    before, after = [ends[:1, 0]], [ends[:1, 1]]
    for (low, new_low), (high, new_high) in pairwise(ends):
        scales = np.full(BANDS, (new_high - new_low) / (high - low))
        if not goal.even[axis]:
            detail = detail_along(piece.samples, axis, low, high)
            detail = np.maximum(detail, detail[::-1]) if piece.symmetric[axis] else detail
            scales = band_scales(detail, scales[0], goal.detail)
        before.append(np.linspace(low, high, BANDS + 1)[1:])
        after.append(new_low + np.cumsum(scales) * (high - low) / BANDS)
    return np.concatenate(before), np.concatenate(after)


def _distortion(piece: Piece, stretch: Stretch) -> float:
    """How far the local scales are from even, along the axes that the surface faces.

    A plain bar may grow along its length for nothing, since none of its faces look that way.
    """
    points, facing = piece.facing
    logs = np.log(stretch.scales(points))
    weights = facing * np.roll(facing, 1, axis=1)
    return float((weights * np.abs(logs - np.roll(logs, 1, axis=1))).sum() / (weights.sum() + 1e-9))
