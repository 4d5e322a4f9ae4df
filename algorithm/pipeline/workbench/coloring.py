"""The colors of cells, as sRGB from 0 to 1, for the viewport and for pictures alike."""

import colorsys
from collections import defaultdict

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
# Roles that meet in one model differ most. None is orange, which is for what is picked.
ROLE_COLORS = {
    "leg": "3f7fe0", "pedestal": "5a54d6", "plinth": "31508f", "runner": "8fb8f0", "slab": "6f8fc4",
    "post": "9a5fd0", "rail": "3fb56b", "stretcher": "35c4d0", "infill": "b9d44a",
    "crest": "d6455d", "top": "ecd04e", "shelf": "a5d98a", "seat": "f2df86", "panel": "3a9c98",
    "front": "d873b8", "pane": "bfeaf5", "cushion": "f09aa8", "mattress": "c9b8f0",
    "handle": "c2283c", "ornament": "e23fd0", "stem": "2f8f52", "mount": "2850c0",
    "shade": "f7f2a8", "bulb": "ff6f9f", "wall": "5aa9e0", "spout": "62c462", "lid": "cfae3a",
    "blade": "7fd0d6", "loose": "8c7a66", "shadow": "3c3c46", "unknown": "8a8f99",
}  # fmt: skip
SHADES = 0.25
"""How far toward black or white the parts that share a role may be."""


def heat_colors(scores: Floats) -> Floats:
    """(n, 3) for scores (n,) from 0 to 1. They jump at the threshold, so what passes shines."""
    stops = np.linspace(0, 1, len(HEAT))
    places = (1 - JUMP) * scores + JUMP * (scores > THRESHOLD_SCORE)
    return np.stack([np.interp(places, stops, channel) for channel in HEAT.T], axis=1)


def element_colors(model: Segmentation, by_group: bool) -> Floats:
    """(n, 3) a shade of its role's color for each part, and a pale color for each assembly."""
    keys = (model.groups if by_group else np.arange(len(model.groups))).tolist()
    ranks: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for index in np.argsort(model.levels, kind="stable"):
        alike = ranks[model.roles[index]]
        alike.setdefault(keys[index], len(alike))
    owned = zip(model.roles, keys, strict=True)
    return np.array([_color(role, ranks[role][key]) for role, key in owned])


def role_color(role: str) -> Floats:
    """(3,) the same in every model."""
    return np.array(list(bytes.fromhex(ROLE_COLORS[role]))) / 255


def _color(role: str, rank: int) -> Floats:
    """Each rank is far from the one before it."""
    place = (0.5 + GOLDEN * rank) % 1
    if not role:
        return np.array(colorsys.hsv_to_rgb(0.15 + 0.82 * place, 0.3, 0.95 - rank % 2 / 6))
    color, shade = role_color(role), SHADES * (2 * place - 1)
    return color + shade * (1 - color if shade > 0 else color)


def cell_colors(owners: Ints, colors: Floats) -> Floats:
    """(K, 3) from each cell's element (K,) and the elements' `colors` (n, 3)."""
    return np.where(owners[:, None] == NONE, NEUTRAL, colors[owners])


def best_owners(model: Segmentation, scores: Floats) -> Ints:
    """(K,) of the elements that hold each cell, the one with the highest of `scores` (n,)."""
    held = np.where(model.members, scores[:, None], -1)
    return np.where(model.members.any(axis=0), held.argmax(axis=0), NONE)
