"""Quiet colors that suit an exemplar, for the finishes that it lacks."""

import numpy as np

from ..geometry.arrays import TINY, Floats
from .finish import Finish

LINEN, SLATE = np.array([0.52, 0.45, 0.35]), np.array([0.2, 0.215, 0.23])
BRASS, IRON = np.array([0.55, 0.4, 0.17]), np.array([0.045, 0.043, 0.04])
UMBER = np.array([0.075, 0.045, 0.028])
PALE = 0.62
"""Beside a finish that is lighter than this, something dark is called for."""


def quiet(name: str, beside: Finish) -> Finish:
    """The finish `name`, for an exemplar that has mostly `beside`."""
    pale = beside.lightness > PALE
    if name == "soft":
        return Finish.plain("Quiet Fabric", _toward(SLATE if pale else LINEN, beside), 0.9)
    if name == "metal":
        return Finish.plain("Quiet Metal", IRON if beside.lightness > 0.4 else BRASS, 0.4, 1.0)
    if name == "surface":  # Paint in the tone of a metal frame.
        return Finish.plain("Quiet Surface", beside.color.clip(0.02, 0.7), 0.55)
    return Finish.plain("Quiet Frame", _toward(UMBER, beside), 0.5)


def _toward(color: Floats, beside: Finish) -> Floats:
    """With a trace of the other's hue."""
    hue = np.sqrt(beside.color) / (np.sqrt(beside.color).mean() + TINY)
    return color * (0.94 + 0.06 * hue)
