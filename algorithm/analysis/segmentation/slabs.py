"""Assemblies bounded by plane cuts: underframes, tops, backs, arms, stems and heads."""

from itertools import pairwise

import numpy as np

from ...geometry.arrays import Bools, Floats
from ...geometry.cutting import ON_PLANE, Region, slab
from ..surface import Surface
from .levels import Levels

OVERHANG = 0.02


def region_in(surface: Surface, box: Floats) -> Region:
    """What is in `box` (2, 3). A loose part that barely crosses a side is not cut by it."""
    low, high = surface.part_boxes
    # A cut near the model's end would otherwise cut nothing.
    to_end = np.abs(box[:, None] - surface.mesh.bounds).min(axis=(0, 1))
    slack = np.minimum(np.minimum(OVERHANG, 0.5 * to_end), 0.12 * (high - low)) - 2 * ON_PLANE
    inside = ((low + slack >= box[0]) & (high - slack <= box[1])).all(axis=1)
    outside = ((high - slack < box[0]) | (low + slack > box[1])).any(axis=1)
    return Region(inside[surface.parts], ~(inside | outside)[surface.parts], box)


def stacks(surface: Surface, levels: Levels) -> list[Region]:
    """Everything under each cut, and everything over it."""
    boxes = [box for cut in levels.cuts for box in (slab(high=cut), slab(low=cut))]
    return [region_in(surface, box) for box in boxes]


def layers(surface: Surface, levels: Levels, all_pairs: bool) -> list[Region]:
    """What lies between each cut and the working height, and with `all_pairs` the next cut too."""
    if not levels.cuts:
        return []
    main = min(levels.cuts, key=lambda cut: abs(cut - levels.work))
    spans = [(cut, main) for cut in levels.cuts if cut < main]
    spans += pairwise(levels.cuts) if all_pairs else []
    return [region_in(surface, slab(2, *span)) for span in dict.fromkeys(spans)]


def back_and_arms(surface: Surface, levels: Levels) -> list[Region]:
    """What rises over a seat or a bed, parted just in front of its back."""
    points, size = surface.samples.points, surface.size
    rise = size[2] - levels.work
    if rise < 0.1 * size[2] or not levels.cuts:
        return []
    behind = (np.abs(points[:, 0]) < 0.22 * size[0]) & (points[:, 1] > 0) & (surface.seen > 0)
    regions = []
    for share in (0.25, 0.6):
        tall = points[behind & (points[:, 2] > levels.work + share * rise), 1]
        if len(tall):
            front = np.percentile(tall, 1) - 0.004
            if _splits(surface, behind & (points[:, 2] > levels.work + 0.25 * rise), front):
                continue
            back, arms = slab(low=levels.cuts[-1]), slab(low=levels.cuts[-1])
            back[0, 1] = arms[1, 1] = front
            regions += [region_in(surface, back), region_in(surface, arms)]
    return regions


def _splits(surface: Surface, back: Bools, front: float) -> bool:
    """Whether a plane at y = `front` runs through the parts of a leaning `back` (n,)."""
    parts, before = (
        surface.parts[surface.samples.faces[back]],
        surface.samples.points[back, 1] < front,
    )
    return bool(np.isin(parts[before], parts[~before]).sum() > 0.15 * len(parts))
