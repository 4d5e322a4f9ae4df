"""Solids from which generated shapes are put together."""

import numpy as np
from numpy.typing import ArrayLike

from ..algorithm.demo.modelling import loft
from ..algorithm.geometry.arrays import Floats
from ..algorithm.geometry.material import Material
from ..algorithm.geometry.mesh import Mesh

SQUARE = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)], dtype=float)


def oval(power: float = 2, sides: int = 12) -> Floats:
    """(sides, 2) a circle, which a higher `power` makes squarer."""
    angles = np.arange(sides) * 2 * np.pi / sides
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=1).round(9)
    return np.sign(circle) * np.abs(circle) ** (2 / power)


def sweep(path: ArrayLike, halves: ArrayLike, section: Floats = SQUARE, axis: int = 2) -> Mesh:
    """A `section` across `axis` at each point of `path` (n, 3), scaled by `halves` (n, 2)."""
    centers = np.asarray(path, dtype=float)
    scales = np.broadcast_to(np.asarray(halves, dtype=float), (len(centers), 2))
    rings = np.insert(scales[:, None] * section, axis, 0, axis=2)
    return loft(centers[:, None] + rings, Material()).bare()


def block(low: ArrayLike, high: ArrayLike, section: Floats = SQUARE, axis: int = 2) -> Mesh:
    """A prism that fills a box."""
    middle, half = np.add(low, high) / 2, np.abs(np.subtract(high, low)) / 2
    reach = half * np.eye(3)[axis]
    return sweep([middle - reach, middle + reach], np.delete(half, axis), section, axis)
