"""Pillows and table dressing: things that lie on a model, and neither travel nor are replaced."""

import numpy as np

from ...geometry.arrays import Bools
from ..orientation.frame import Frame
from ..surface import Surface
from .levels import Levels

PLUMP = 0.025


def find_clutter(surface: Surface, levels: Levels, frame: Frame) -> Bools:
    """(F,) the plump loose parts that rest on the deck, clear of its edges.

    Cushions that together span a seat's back belong to that back, so they do not count.
    """
    (low, high), size = surface.part_boxes, surface.size
    resting = (np.abs(low[:, 2] - levels.work) < 0.045) & (high[:, 2] > levels.work + 0.02)
    clear = (np.maximum(-low, high)[:, :2] < 0.47 * size[:2]).all(axis=1)
    lying = resting & clear & (high - low > PLUMP).all(axis=1) & (frame.category == "furniture")
    lying &= (high - low).min(axis=1) > 0.2 * (high - low).max(axis=1)
    lying &= np.bincount(surface.parts, surface.mesh.face_areas) > 0.006
    if frame.kind in ("chair", "sofa"):
        lying &= ((high - low)[lying, 0].sum() < 0.55 * size[0]) & (
            np.abs(low + high)[:, 0] < size[0] * 0.7
        )
    return lying[surface.parts]
