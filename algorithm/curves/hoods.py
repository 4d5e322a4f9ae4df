"""The form of a lamp's shade: a hollow part round an axis, wherever it points."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, unit
from ..geometry.sampling import Samples, box_of

UPRIGHT = np.cos(np.radians(15))


@dataclass(frozen=True, eq=False)
class Hood:
    """`axes` (3, 3) has a shade's directions as rows, the last from its mouth to its crown."""

    center: Floats
    axes: Floats
    radius: float
    height: float

    @classmethod
    def of(cls, samples: Samples, up: float = 1) -> "Hood":
        """The crown is the end that is `up` (+1 or -1) along Z, or of a tilted one the narrower."""
        axis = _axis(samples)
        axis = axis * (np.sign(axis[2] * up) or 1)
        along = samples.points @ axis
        spread = np.linalg.norm(np.cross(samples.points - samples.center, axis), axis=1)
        upper = along > along.mean()
        if abs(axis[2]) < 1 and spread[upper].mean() > 1.12 * spread[~upper].mean():
            axis = -axis
        across = unit(np.cross(np.eye(3)[1], axis) + 1e-9 * np.eye(3)[0])
        axes = np.array([across, np.cross(axis, across), axis])
        box = box_of(samples.points @ axes.T)
        # A bracket on one side must not move the axis.
        center = np.append((axes @ samples.center)[:2], box[:, 2].mean())
        radius, height = np.abs(box - center)[:, :2].min(axis=0).max(), np.ptp(box[:, 2])
        return cls(center @ axes, axes, max(float(radius), 1e-4), max(float(height), 1e-4))

    def local(self, points: Floats) -> Floats:
        """(n, 3) from the middle, along `axes`."""
        return (points - self.center) @ self.axes.T


def _axis(samples: Samples) -> Floats:
    """(3,) the line that the normals come nearest to meeting; Z where that will do."""
    normals = samples.normals
    moments = np.cross(samples.points - samples.center, normals)
    moments -= normals @ np.linalg.lstsq(normals, moments, rcond=1e-3)[0]
    errors = moments.T @ moments / (((samples.points - samples.center) ** 2).sum() + 1e-12)
    values, vectors = np.linalg.eigh(errors)
    # A dome is as round about any axis as about Z.
    tilted = abs(vectors[2, 0]) < UPRIGHT and values[0] < 0.2 * (errors[2, 2] - 0.01)
    return vectors[:, 0] if tilted else np.eye(3)[2]
