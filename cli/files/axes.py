"""From a file's axes to those in memory, where Z is up."""

import numpy as np

from ...algorithm.geometry.arrays import Floats

_UPRIGHT = {
    "x": ("-z", "y", "x"),
    "-x": ("z", "y", "-x"),
    "y": ("x", "-z", "y"),
    "-y": ("x", "z", "-y"),
    "z": ("x", "y", "z"),
    "-z": ("x", "-y", "-z"),
}
"""By a file's up axis, those of its axes that become X, Y and Z."""

AXES = tuple(_UPRIGHT)


def to_z_up(up: str) -> Floats:
    """(4, 4), a rotation, so its transpose is the way back."""
    matrix = np.eye(4)
    matrix[:3, :3] = [_direction(axis) for axis in _UPRIGHT[up]]
    return matrix


def upright_axis(axis: str, up: str) -> str:
    """What a file's `axis` is called in memory, such as "-Y"."""
    turned = to_z_up(up)[:3, :3] @ _direction(axis)
    return ("+" if turned.sum() > 0 else "-") + "XYZ"[int(np.abs(turned).argmax())]


def _direction(axis: str) -> Floats:
    return np.eye(3)["xyz".index(axis[-1])] * (-1 if axis.startswith("-") else 1)
