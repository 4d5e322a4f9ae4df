"""The heights that a model's parts give it: where it is used, and where a leg meets its load."""

import numpy as np

from ..geometry.arrays import Bools
from .frame import Frame
from .labelling import Labelling
from .roles import DECKS

CARRIED = ("rail", "panel", "front", "seat", "top", "mattress", "cushion")
SNAP = 0.012
"""Samples find a height to within this."""


def working_height(labelling: Labelling, frame: Frame) -> float:
    """That of the seat, mattress or top; where a lamp's head or a blade begins; a vessel's top."""
    surface = labelling.cells.surface
    heights, top = surface.samples.points[:, 2], float(surface.size[2])
    if frame.category != "furniture":
        head = heights[labelling.has("shade", "bulb", "blade")]
        return snapped(labelling, float(np.quantile(head, 0.005))) if len(head) else top
    level = surface.samples.areas * surface.seen * (surface.samples.normals[:, 2] > 0.8)
    decks = [level * labelling.has(role) for role in DECKS]
    weights = max(decks, key=np.sum) if np.any(decks) else level * labelling.has("rail", "shelf")
    if not weights.any():
        return top
    # A bunk bed or a stepped desk has several, and the largest counts.
    bands = (heights / (4 * SNAP)).astype(int).clip(0)
    main = np.abs(bands - np.convolve(np.bincount(bands, weights), (1, 1.1, 1))[1:-1].argmax()) <= 1
    order = np.argsort(heights)
    passed = np.cumsum((weights * main)[order])
    return float(heights[order[np.searchsorted(passed, passed[-1] / 2)]])


def hip_height(labelling: Labelling, leg: Bools) -> float:
    """The lowest point at which the samples `leg` (n,) meet what they carry, or else their top."""
    surface = labelling.cells.surface
    heights = surface.samples.points[:, 2]
    top = float(heights[leg].max())
    met = heights[surface.near(leg) & labelling.has(*CARRIED)]
    # What only hangs beside it, near the floor, is not its load.
    met = met[met > 0.4 * top]
    return snapped(labelling, min(top, float(met.min(initial=top))))


def snapped(labelling: Labelling, height: float) -> float:
    """The largest of the model's own level planes that is near, or else the height itself."""
    levels, areas = labelling.cells.planes.levels[2], labelling.cells.planes.areas[2]
    near = np.flatnonzero((np.abs(levels - height) < SNAP) & (areas > areas.min(initial=1)))
    worths = areas[near] ** 0.25 * (1.2 * SNAP - np.abs(levels[near] - height))
    return float(levels[near[worths.argmax()]]) if len(near) else height
