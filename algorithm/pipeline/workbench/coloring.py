"""The colors of cells, as sRGB from 0 to 1, for the viewport and for pictures alike."""

import colorsys

import numpy as np

from ...geometry.arrays import Floats, Ints
from .views import NONE, THRESHOLD_SCORE, Segmentation

NEUTRAL = (0.62, 0.62, 0.62)
PICKED = (0.9, 0.38, 0.0)
# Viridis (van der Walt and Smith, CC0). Its lightness only rises, so it needs no color vision.
HEAT = np.array(
    [(68, 1, 84), (68, 57, 131), (49, 104, 142), (33, 145, 140), (53, 183, 121), (144, 215, 67),
     (253, 231, 37)]
) / 255  # fmt: skip
JUMP = 0.3
GOLDEN = 0.381966


def heat_colors(scores: Floats) -> Floats:
    """(n, 3) for scores (n,) from 0 to 1. They jump at the threshold, so what passes shines."""
    stops = np.linspace(0, 1, len(HEAT))
    places = (1 - JUMP) * scores + JUMP * (scores > THRESHOLD_SCORE)
    return np.stack([np.interp(places, stops, channel) for channel in HEAT.T], axis=1)


def element_colors(model: Segmentation, by_group: bool) -> Floats:
    """(n, 3) an element keeps its color from level to level, and those of one level differ most."""
    keys = model.groups if by_group else np.arange(len(model.groups))
    order = list(dict.fromkeys(keys[np.argsort(model.levels, kind="stable")].tolist()))
    return np.array([_color(order.index(key)) for key in keys.tolist()])


def _color(rank: int) -> tuple[float, float, float]:
    hue = 0.15 + 0.82 * ((0.52 + GOLDEN * rank) % 1)  # Orange is for what is picked.
    return colorsys.hsv_to_rgb(hue, (0.5, 0.65, 0.4)[rank % 3], 1 - rank % 2 / 6)


def cell_colors(owners: Ints, colors: Floats) -> Floats:
    """(K, 3) from each cell's element (K,) and the elements' `colors` (n, 3)."""
    return np.where(owners[:, None] == NONE, NEUTRAL, colors[owners])


def best_owners(model: Segmentation, scores: Floats) -> Ints:
    """(K,) of the elements that hold each cell, the one with the highest of `scores` (n,)."""
    held = np.where(model.members, scores[:, None], -1)
    return np.where(model.members.any(axis=0), held.argmax(axis=0), NONE)
