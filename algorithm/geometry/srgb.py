"""Between linear light and the sRGB that images store."""

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats


def to_linear(colors: Floats) -> Floats:
    """sRGB or sRGBA (..., 3 or 4) to linear; alpha is linear already."""
    rgb = np.maximum(colors[..., :3], 0)
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return np.concatenate([linear, colors[..., 3:]], axis=-1)


def to_srgb(colors: Floats) -> Floats:
    """The inverse of `to_linear`, clipped to 0 to 1."""
    rgb = np.clip(colors[..., :3], 0, 1)
    encoded = np.where(rgb <= 0.0031308, rgb * 12.92, 1.055 * rgb ** (1 / 2.4) - 0.055)
    return np.concatenate([encoded, np.clip(colors[..., 3:], 0, 1)], axis=-1)


def to_bytes(colors: Floats) -> NDArray[np.uint8]:
    """Linear colors as 8-bit sRGB."""
    return np.rint(255 * to_srgb(colors)).astype(np.uint8)
