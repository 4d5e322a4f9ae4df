"""Materials whose images tile: wood, cloth and paint. Their grain runs along U."""

from dataclasses import dataclass, replace

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.material import REPEATING, Map, Material
from ..geometry.srgb import to_bytes
from ..style.texels import THUMBNAIL, encoded

Color = tuple[float, float, float]

SIDE = 512
"""An image's pixels each way."""


@dataclass(frozen=True, eq=False)
class Tiling(Material):
    width: float = 0.64
    """The meters after which its image repeats."""


def wood(name: str, light: Color, dark: Color, roughness: float) -> Material:
    """Growth rings that wander, over streaks and pores."""
    _, v = _places()
    rings = (22 * v + 0.5 * _noise(1, 1, 4) + 0.05 * _noise(2, 6, 30)) % 1
    late = rings**2 * np.minimum(8 * (1 - rings), 1)
    shade = 0.25 + 0.45 * late + 0.12 * _noise(3, 1, 20) + 0.1 * _noise(4, 12, 200)
    return _material(name, light, dark, shade, roughness)


def tweed(name: str, light: Color, dark: Color) -> Material:
    """A plain weave of uneven threads."""
    u, v = _places()
    over = np.sin(np.pi * SIDE / 2 * u) * np.sin(np.pi * SIDE / 2 * v)
    threads = np.where(over > 0, _noise(1, 16, 200), _noise(2, 200, 16))
    return _material(name, light, dark, 0.5 + 0.25 * over + 0.22 * threads, 0.9)


def brocade(name: str, ground: Color, figure: Color) -> Material:
    """A trellis with a flower in each opening."""
    u, v = (2 * each for each in _places())
    x, y = (u + v) % 1 - 0.5, (u - v) % 1 - 0.5
    trellis = np.maximum(np.abs(x), np.abs(y)) - 0.45
    flower = 0.17 + 0.08 * np.cos(4 * np.arctan2(y, x)) - np.hypot(x, y)
    shade = 0.8 * (25 * np.maximum(trellis, flower)).clip(0, 1) + 0.05 * _noise(1, 40, 80)
    return replace(_material(name, ground, figure, shade + 0.06, 0.75), width=0.2)


def paint(name: str, light: Color, dark: Color, roughness: float) -> Material:
    """Laid on with a brush."""
    shade = 0.5 + 0.1 * _noise(1, 3, 8) + 0.16 * _noise(2, 5, 120)
    return _material(name, light, dark, shade, roughness)


def _places() -> tuple[Floats, Floats]:
    """(SIDE, SIDE) each pixel's u, and its v."""
    v, u = (np.indices((SIDE, SIDE)) + 0.5) / SIDE
    return u, v


def _noise(seed: int, along: float, across: float) -> Floats:
    """(SIDE, SIDE) with a deviation of one, and up to about so many waves each way."""
    white = np.fft.rfft2(np.random.default_rng(seed).standard_normal((SIDE, SIDE)))
    waves = np.fft.rfftfreq(SIDE, along / SIDE), np.fft.fftfreq(SIDE, across / SIDE)[:, None]
    noise = np.fft.irfft2(white * np.exp(-(waves[0] ** 2) - waves[1] ** 2))
    return (noise - noise.mean()) / noise.std()


def _material(name: str, first: Color, second: Color, shade: Floats, roughness: float) -> Tiling:
    """`shade` (SIDE, SIDE) goes from the first linear color at 0 to the second at 1."""
    colors = first + shade.clip(0, 1)[..., None] * np.subtract(second, first)
    step, mean = SIDE // THUMBNAIL, colors.mean(axis=(0, 1))
    thumbnail = colors.reshape(THUMBNAIL, step, THUMBNAIL, step, 3).mean(axis=(1, 3))
    red, green, blue = mean.tolist()
    return Tiling(
        name,
        (red, green, blue, 1.0),
        roughness=roughness,
        texture=thumbnail / mean,
        maps={"color": Map({REPEATING: encoded(to_bytes(colors))}, srgb=True)},
    )
