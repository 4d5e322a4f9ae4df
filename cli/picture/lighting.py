"""The studio: a soft key light over the camera's left shoulder, an even sky and a pale floor."""

import numpy as np
from scipy import ndimage

from ...algorithm.geometry.arrays import Floats, unit
from ...algorithm.geometry.rays import Caster
from ...algorithm.geometry.srgb import to_linear
from .surface import DITHER, LIFT, Surface, dither

BACKDROP_SRGB = (246, 244, 240)
BACKDROP = to_linear(np.array(BACKDROP_SRGB, dtype=np.float32) / 255)
KEY_COLOR = np.array([1.0, 0.96, 0.9])
KEY_SPREAD = 0.22
RAYS_PER_PIXEL = 2
FLOOR_CELLS = 160
FLOOR_REACH = 0.95
FLOOR_RAYS = 12


def shade(caster: Caster, surface: Surface, views: Floats, axes: Floats) -> Floats:
    """(n, 3) linear color. `views` (n, 3) point at the camera, whose axes are `axes`."""
    normals, key = surface.normals, _key(axes)
    lit, sky = _denoised(surface, _visibility(caster, surface, key)).T[:, :, None]
    metallic, roughness = surface.metallic[:, None], np.clip(surface.roughness, 0.2, 1)[:, None]

    direct = KEY_COLOR * lit * np.maximum(normals @ key, 0)[:, None]
    ambient = (0.25 + 0.75 * sky) * (0.5 + 0.08 * normals[:, 2:] + 0.1 * (normals @ axes[2:].T))
    diffuse = surface.color * (1 - metallic) * (0.8 * direct + 0.85 * ambient)

    facing = np.clip((normals * views).sum(axis=1, keepdims=True), 0, 1)
    reflectance = 0.04 * (1 - metallic) + surface.color * metallic
    reflectance += (1 - reflectance) * (1 - roughness) ** 2 * (1 - facing) ** 5
    mirrored = 2 * facing * normals - views
    surroundings = (0.3 + 0.7 * sky) * (0.5 + 0.3 * np.tanh(mirrored[:, 2:] / roughness))
    halfway = (normals * unit(views + key)).sum(axis=1, keepdims=True)
    highlight = roughness**4 / (halfway**2 * (roughness**4 - 1) + 1) ** 2 / 4
    return _soft_clip(diffuse + reflectance * (surroundings + highlight * direct))


def floor_shadow(caster: Caster, eye: Floats, rays: Floats, axes: Floats, size: int) -> Floats:
    """(n,) the floor's darkness where `rays` (n, 3) meet it, 0 to 1, in a picture `size` high."""
    level = caster.mesh.bounds[0, 2] - LIFT
    if eye[2] <= level:
        return np.zeros(len(rays))
    reach = np.float32(level - eye[2]) / np.minimum(rays[:, 2:], -1e-6)
    places = (eye[:2] + reach * rays[:, :2]) / FLOOR_REACH
    count = min(max(size // 3, 16), FLOOR_CELLS)
    cells = (places.T + 1) / 2 * (count - 1)
    return ndimage.map_coordinates(_shadow_map(caster, level, _key(axes), count), cells, order=1)


def _shadow_map(caster: Caster, level: float, key: Floats, count: int) -> Floats:
    """The darkness of a square of floor round the model, as a grid."""
    steps = np.linspace(-FLOOR_REACH, FLOOR_REACH, count)
    grid = np.stack(np.meshgrid(steps, steps, level, indexing="ij"), axis=-1).reshape(-1, 3)
    ranks = dither(np.arange(len(grid)), (count, count))
    up = np.array([0, 0, 1.0])
    darkness = np.zeros(len(grid))
    for spread in _spreads(FLOOR_RAYS):
        darkness += 0.62 * caster.blocked(grid, unit(up + spread)[ranks])
        darkness += 0.16 * caster.blocked(grid, unit(key + up + 2 * KEY_SPREAD * spread)[ranks])
    # The shadow is kept near the model, to fade out inside the picture.
    footprint = 1.25 * np.abs(caster.mesh.bounds[:, :2]).max(axis=0) + 0.1
    fade = np.exp(-(np.linalg.norm(grid[:, :2] / footprint, axis=1) ** 4))
    shadow = (darkness / FLOOR_RAYS * fade).reshape(count, count)
    return ndimage.gaussian_filter(shadow, 1.7)


def _key(axes: Floats) -> Floats:
    return unit(np.array([-0.65, 0.6, 0.6]) @ axes)


def _spreads(count: int) -> Floats:
    """(count, 16, 3) even directions; each pixel of a block takes its own `count` of them."""
    number = np.arange(count * DITHER.size)
    height = 1 - (2 * number + 1) / len(number)
    turn, radius = number * np.pi * (3 - np.sqrt(5)), np.sqrt(1 - height**2)
    sphere = np.stack([radius * np.cos(turn), radius * np.sin(turn), height], axis=1)
    return sphere.reshape(count, DITHER.size, 3)


def _visibility(caster: Caster, surface: Surface, key: Floats) -> Floats:
    """(n, 2) how much of the key light and of the sky a few rays from each pixel reach."""
    ranks = dither(surface.pixels, surface.shape)
    blocked = np.zeros((len(ranks), 2))
    for spread in _spreads(RAYS_PER_PIXEL):
        blocked[:, 0] += caster.blocked(surface.points, unit(key + KEY_SPREAD * spread)[ranks])
        blocked[:, 1] += caster.blocked(surface.points, unit(surface.normals + spread[ranks]))
    return 1 - blocked / RAYS_PER_PIXEL


def _denoised(surface: Surface, values: Floats) -> Floats:
    """`values` (n, d) averaged over a block of pixels, as far as they show the same surface."""
    height, width = surface.shape
    own = np.arange(len(values))
    shown = np.full(height * width, -1)
    shown[surface.pixels] = own
    features = np.hstack([surface.points / 0.015, surface.normals / 0.5]).astype(np.float32)
    total, weights = np.zeros_like(values), np.zeros(len(values))
    for row, column in np.ndindex(DITHER.shape):
        other = shown.take(surface.pixels + (row - 2) * width + column - 2, mode="clip")
        gaps = features.take(other, axis=0) - features
        alike = (other >= 0) & (np.einsum("nd,nd->n", gaps, gaps) < 1)
        total += alike[:, None] * values.take(other, axis=0)
        weights += alike
    return total / weights[:, None]


def _soft_clip(color: Floats) -> Floats:
    """Highlights roll off below the backdrop, so that a white model keeps its outline."""
    knee, top = 0.55, 0.9
    return np.minimum(color, knee) + (top - knee) * np.tanh(
        np.maximum(color - knee, 0) / (top - knee)
    )
