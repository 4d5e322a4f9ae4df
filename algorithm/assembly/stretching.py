"""Stretch a piece where it is plain, so that its detail keeps its proportions."""

import numpy as np
from scipy import ndimage

from ..geometry.arrays import Bools, Floats
from ..geometry.sampling import Samples
from .warps import Stretch

BANDS = 48
MARGIN = 0.05
"""Knots reach this far past the piece, so that slot points just outside it move with it."""


def stiffness(samples: Samples, box: Floats, axis: int, symmetric: bool) -> Floats:
    """(BANDS,) how much each band across `axis` would suffer from stretching; the mean is one.

    A band is stiff for the faces that look along the axis, and for holding more than the
    emptiest bands do: the second keeps a square leg's inside as stiff as its sides.
    """
    length = max(box[1, axis] - box[0, axis], 1e-9)
    bands = ((samples.points[:, axis] - box[0, axis]) / length * BANDS).astype(int)
    bands = np.clip(bands, 0, BANDS - 1)
    facing = np.bincount(bands, samples.areas * samples.normals[:, axis] ** 2, BANDS)
    held = ndimage.uniform_filter1d(np.bincount(bands, samples.areas, BANDS), 3)
    detail = ndimage.maximum_filter1d(facing, 3) + 0.5 * np.maximum(held - np.median(held), 0)
    detail = ndimage.gaussian_filter1d(detail, 1.0) / held.mean()
    if symmetric:
        detail = np.maximum(detail, detail[::-1])
    stiff = np.minimum(detail, 0.6) + 0.02
    return stiff / stiff.mean()


def band_scales(stiff: Floats, overall: float, detail: float) -> Floats:
    """(BANDS,) scales with the mean `overall`, as near `detail` as can be in the stiff bands."""
    give = stiff**-1.5 / (stiff**-1.5).max()
    # The scale is detail * exp(t * give): positive always, and monotone in t.
    trials = np.linspace(-4, 5, 181)
    means = detail * np.exp(trials[:, None] * give).mean(axis=1)
    scales = detail * np.exp(np.interp(overall, means, trials) * give)
    scales = np.clip(scales, 0.3 * overall, None)
    return scales * overall / scales.mean()


def stretch_into(
    samples: Samples, box: Floats, goal: Floats, detail: float, even: Bools, symmetric: Bools
) -> tuple[Stretch, float]:
    """The warp that takes `box` to `goal`, both (2, 3), and the distortion that it causes.

    Detail is scaled by `detail` as far as there is room. Axes marked `even` (3,) scale evenly,
    and those marked `symmetric` (3,) alike from both ends.
    """
    sizes = np.maximum(box[1] - box[0], 1e-9)
    before, after, local = [], [], []
    for axis in range(3):
        overall = max(goal[1, axis] - goal[0, axis], 1e-9) / sizes[axis]
        scales = np.full(BANDS, overall)
        if not even[axis]:
            scales = band_scales(stiffness(samples, box, axis, symmetric[axis]), overall, detail)
        knots = box[0, axis] + np.linspace(0, sizes[axis], BANDS + 1)
        moved = goal[0, axis] + np.append(0, np.cumsum(scales)) * sizes[axis] / BANDS
        before.append([knots[0] - MARGIN, *knots, knots[-1] + MARGIN])
        after.append([moved[0] - MARGIN * detail, *moved, moved[-1] + MARGIN * detail])
        local.append(np.interp(samples.points[:, axis], (knots[1:] + knots[:-1]) / 2, scales))
    return Stretch(np.array(before), np.array(after)), distortion(samples, np.transpose(local))


def distortion(samples: Samples, scales: Floats) -> float:
    """How far the local `scales` (n, 3) are from even, along the axes that the surface faces.

    A plain bar may grow along its length for nothing, since none of its faces look that way.
    """
    few = samples.tree.query(samples.points[::4], k=min(12, len(samples)))[1]
    facing = np.sqrt((samples.normals[few] ** 2).mean(axis=1))
    logs = np.log(scales[::4])
    weights = facing * np.roll(facing, 1, axis=1)
    return float((weights * np.abs(logs - np.roll(logs, 1, axis=1))).sum() / (weights.sum() + 1e-9))
