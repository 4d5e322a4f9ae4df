"""Neighboring parts that together make a box, a cylinder or a sphere (section 4)."""

import numpy as np

from ...geometry.arrays import Floats, box_of
from ...geometry.cutting import Region
from ...geometry.sampling import thin
from ...geometry.topology import components
from ..surface import Surface

NEIGHBORLY = 0.02
MISFIT = 0.12
"""The mean distance from a primitive that is allowed, over its least half-width."""
FILLED = 0.7
"""The least share of a primitive's area that its parts must have."""


def primitive_groups(surface: Surface, parts: list[Region]) -> list[Region]:
    """Planks that make a top, or rings that make a column. `parts` must be uncut."""
    masks = [surface.mask(part) for part in parts]
    points = [surface.samples.points[mask][thin(mask.sum(), 96)] for mask in masks]
    areas = [surface.samples.areas[mask].sum() for mask in masks]
    low, high = np.array([box_of(each) for each in points]).transpose(1, 0, 2)
    near = (low[:, None] < high + NEIGHBORLY).all(axis=2)
    first, second = np.nonzero(np.triu(near & near.T, 1))
    fits = np.array(
        [
            min(areas[a], areas[b]) > 0.2 * max(areas[a], areas[b])
            and _is_primitive(np.concatenate([points[a], points[b]]), areas[a] + areas[b])
            for a, b in zip(first, second, strict=True)
        ],
        dtype=bool,
    )
    groups = components(len(parts), first[fits], second[fits])
    return [
        Region.of_faces(np.any([parts[i].whole for i in np.flatnonzero(groups == group)], axis=0))
        for group in np.flatnonzero(np.bincount(groups) > 1)
    ]


def _is_primitive(points: Floats, area: float) -> bool:
    box = box_of(points)
    half = np.maximum((box[1] - box[0]) / 2, 1e-3)
    scaled = np.abs(points - box.mean(axis=0)) / half
    sides = 8 * half * np.roll(half, 1)
    shapes = [(((1 - scaled) * half).min(axis=1), sides.sum())]
    shapes.append(((1 - np.linalg.norm(scaled, axis=1)) * half.min(), np.pi / 6 * sides.sum()))
    for axis in range(3):
        wall = 1 - np.linalg.norm(np.delete(scaled, axis, axis=1), axis=1)
        depth = np.minimum(wall * np.delete(half, axis).min(), (1 - scaled[:, axis]) * half[axis])
        shapes.append((depth, np.pi / 4 * sides.sum()))
    return any(
        np.abs(depths).mean() < MISFIT * half.min() and area > FILLED * its_area
        for depths, its_area in shapes
    )
