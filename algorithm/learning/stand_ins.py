"""Rough random lamps, vessels and other shapes of which there are few real examples."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from ..analysis.orientation.heading import about_z
from ..geometry.arrays import Floats, unit
from ..geometry.mesh import Mesh, join

STEPS = np.linspace(0, 1, 7)


def _skin(rings: Floats) -> Mesh:
    """Quads between consecutive closed rings (r, n, 3)."""
    grid = np.arange(rings[..., 0].size).reshape(rings.shape[:2])
    beside = np.roll(grid, -1, axis=1)
    quads = np.stack([grid[:-1], beside[:-1], beside[1:], grid[1:]], axis=-1)
    return Mesh.from_faces(rings.reshape(-1, 3), quads.reshape(-1, 4).tolist())


def _lathe(radii: ArrayLike, heights: ArrayLike, sides: int, at: ArrayLike = 0) -> Mesh:
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    x, y = np.asarray(radii)[:, None] * np.stack([np.cos(angles), np.sin(angles)])[:, None]
    z = np.broadcast_to(np.asarray(heights)[:, None], x.shape)
    return _skin(np.stack([x, y, z], axis=-1) + np.asarray(at))


def _rod(x: ArrayLike, z: ArrayLike, radius: float, angle: float = 0) -> Mesh:
    """A rod along a path in the XZ plane, turned about Z."""
    path = np.stack([np.asarray(x), np.zeros_like(x), np.asarray(z)], axis=1)
    out, side = np.cross(unit(np.gradient(path, axis=0)), [0, 1, 0]), np.array([0, 1, 0])
    rings = [path + radius * (np.cos(a) * out + np.sin(a) * side) for a in np.arange(6) * np.pi / 3]
    return _skin(np.stack(rings, axis=1) @ about_z(angle).T)


def _sides(random: Generator, square: float = 0.12) -> int:
    return 4 if random.random() < square else int(random.choice([6, 8, 12, 24, 24]))


def _spokes(random: Generator, count: int) -> Floats:
    return np.arange(count) * 2 * np.pi / count + random.integers(4) * np.pi / 2


def _disc(random: Generator, radius: float, start: float, end: float, sides: int) -> Mesh:
    """A foot or a ceiling rose, flat at `start`."""
    radii = np.array([0, 1, 1, random.uniform(0.2, 1), 0]) * radius
    return _lathe(radii, start + (end - start) * np.array([0, 0, 0.5, 1, 1]), sides)


def _stem(random: Generator, radius: float, low: float, high: float, sides: int) -> Mesh:
    swell = np.exp(random.normal(0, random.choice([0, 0.4]), len(STEPS)))
    return _lathe(radius * swell, low + (high - low) * STEPS, sides)


def _shade(random: Generator, radius: float, height: float, sides: int, at: ArrayLike) -> Mesh:
    """A drum, cone, dome or globe that rises from `at`."""
    cone = 1 - STEPS * random.uniform(0.2, 0.7)
    dome, globe = np.sqrt(1 - STEPS**2), np.sqrt(1 - (2 * STEPS - 1) ** 2)
    radii = [np.ones_like(STEPS), cone, cone, dome, globe][random.integers(5)]
    return _lathe(radii * radius, STEPS * height, sides, at)


def _standing(random: Generator) -> list[Mesh]:
    sides, radius = _sides(random), random.uniform(0.08, 0.42)
    height = min(radius * random.uniform(1, 2.4), 0.6)
    return [
        _disc(random, radius * random.uniform(0.45, 0.95), 0, random.uniform(0.02, 0.1), sides),
        _stem(random, radius * random.choice([0.06, 0.12, 0.25, 0.45]), 0, 1 - height * 0.7, sides),
        _shade(random, radius, height, sides, [0, 0, 1 - height]),
    ]


def _urn_lamp(random: Generator) -> list[Mesh]:
    sides, radius, neck = _sides(random), random.uniform(0.2, 0.45), random.uniform(0.35, 0.6)
    belly = 0.25 + np.sin(np.pi * (0.1 + 0.9 * STEPS) ** random.uniform(0.6, 1.5))
    body = np.r_[0, belly, 0.1] * radius * random.uniform(0.3, 0.7)
    return [
        _lathe(body, np.r_[0, STEPS * neck, 0.8], sides),
        _shade(random, radius, 1 - neck, sides, [0, 0, neck + random.uniform(-0.03, 0.06)]),
    ]


def _candlestick(random: Generator) -> list[Mesh]:
    radius, top = random.uniform(0.12, 0.3), random.uniform(0.5, 0.95)
    return [
        _disc(random, radius, 0, random.uniform(0.04, 0.15), 12),
        _stem(random, radius * 0.22, 0, top, 12),
        _disc(random, radius * random.uniform(0.3, 0.7), top, top - 0.05, 12),
        _disc(random, radius * 0.2, top, 1, 12),
    ]


def _pendant(random: Generator) -> list[Mesh]:
    sides, count = _sides(random), random.choice([1, 1, 1, 3, 4])
    radius = random.uniform(0.12, 0.5) / count**0.7
    height = min(radius * random.uniform(0.7, 2), 0.7)
    reach = (count > 1) * radius * random.uniform(1.3, 2)
    rose = reach * 1.2 + random.uniform(0.03, 0.16)
    parts = [_disc(random, rose, 1, 1 - random.uniform(0.02, 0.08), sides)]
    for angle in _spokes(random, count):
        low = random.uniform(0, 0.4) * (count > 1)
        parts.append(_rod([reach, reach], [low + height / 2, 1], random.uniform(4e-3, 0.02), angle))
        parts.append(_shade(random, radius, height, sides, about_z(angle) @ [reach, 0, low]))
    return parts


def _chandelier(random: Generator) -> list[Mesh]:
    reach, count, level = random.uniform(0.3, 0.8), random.choice(6) + 3, random.uniform(0.2, 0.4)
    radius, height = reach * random.uniform(0.05, 0.3), random.uniform(0.12, 0.25)
    parts = [_disc(random, random.uniform(0.05, 0.2), 1, 0.94, 12), _stem(random, 0.03, 0, 1, 8)]
    arm = level - np.sin(STEPS * np.pi) * random.uniform(0, 0.2)
    for angle in _spokes(random, count):
        parts.append(_rod(STEPS * reach, arm, 0.015, angle))
        parts.append(_shade(random, radius, height, 8, about_z(angle) @ [reach, 0, level]))
    return parts


def _flush(random: Generator) -> list[Mesh]:
    dome = np.sqrt(1 - STEPS ** random.uniform(2, 5)) * random.uniform(0.7, 1)
    heights = np.r_[0, 0, -0.2, -0.2 - STEPS] * random.uniform(0.2, 0.7)
    return [_lathe(np.r_[0, 1, 1, dome], heights, _sides(random, square=0))]


def _sconce(random: Generator) -> list[Mesh]:
    radius, height = random.uniform(0.2, 0.45), random.uniform(0.4, 0.8)
    wall, level = radius * random.uniform(1.1, 2.2), random.choice([-0.3, 0.2, height + 0.15])
    plate = _disc(random, random.uniform(0.12, 0.3), 0, 0.06, _sides(random, square=0.4))
    upright = np.array(
        [[1, 0, 0, 0], [0, 0, -1, wall], [0, random.uniform(1, 2), 0, level], [0, 0, 0, 1]]
    )
    return [
        _shade(random, radius, height, _sides(random), 0),
        _rod([0, 0, wall * 0.3, wall], [height / 2, level, level, level], 0.03, np.pi / 2),
        plate.transformed(upright),
    ]


def _vessel(random: Generator) -> list[Mesh]:
    lidded, sides = random.random() < 0.4, _sides(random, square=0)
    foot, mouth = random.uniform(0.5, 1), random.uniform(0.35, 0.8 if lidded else 1.3)
    radii = np.polyval(np.polyfit([0, random.uniform(0.35, 0.6), 1], [foot, 1, mouth], 2), STEPS)
    radii *= random.uniform(0.3, 0.9)
    inside = [radii[-1] * 0.6, 0.05, 0.1, 0] if lidded else [*radii[[-1, 1]] * 0.9, 0, 0]
    levels = [1.1, 1.13, 1.22, 1.26] if lidded else [1, *[random.choice([0.1, 0.1, 0.8])] * 3]
    hole = radii[0] * 0.9 * (random.random() < 0.15)  # artists leave out what is never seen
    parts = [_lathe(np.r_[hole, radii, inside], np.r_[0, STEPS, levels], sides)]
    handles, reach = random.choice([0, 1, 1, 1, 2]), random.uniform(0.25, 0.6)
    bow = 0.53 - np.cos(STEPS * np.pi) * random.uniform(0.2, 0.35)
    ear = np.interp(bow, STEPS, radii) + np.sin(STEPS * np.pi) * reach
    parts += [_rod(ear, bow, random.uniform(0.03, 0.07), np.pi * side) for side in range(handles)]
    if not lidded and random.random() < 0.2:  # a saucer
        parts.append(_lathe(np.array([0, 1, 2]) * radii.max(), [-0.02, -0.02, 0.15], sides))
    if lidded and handles == 1:
        parts.append(_rod(radii[2] + STEPS * reach * 1.3, 0.3 + 0.65 * STEPS**1.5, 0.08, np.pi))
    return parts


def _pedestal(random: Generator) -> list[Mesh]:
    sides, radius = _sides(random, square=0.2), np.exp(random.uniform(-1.4, 0.2))
    thickness, edge = random.choice([0.03, 0.05, 0.12, 0.3]), random.uniform(0.85, 1)
    top = np.array([0, 1, 1, edge, 0]) * radius, 1 - np.array([1, 1, 0.3, 0, 0]) * thickness
    return [
        _lathe(*top, sides),
        _stem(random, radius * random.uniform(0.07, 0.3), 0, 1 - thickness, sides),
        _disc(random, radius * random.uniform(0.4, 1), 0, random.uniform(0.02, 0.15), sides),
    ]


def _swivel(random: Generator) -> list[Mesh]:
    """A seat on a column, with a back that wraps round it."""
    radius, seat = random.uniform(0.17, 0.45), random.uniform(0.4, 0.75)
    shell = _lathe(np.array([1, 1.15, 1.05, 0.9]) * radius, [seat, 1, 1, seat], 16)
    return [
        _disc(random, radius * random.uniform(0.7, 1.1), 0, 0.04, 16),
        _stem(random, radius * 0.12, 0, seat, 8),
        _disc(random, radius, seat, seat - random.uniform(0.04, 0.15), 16),
        shell.select(shell.face_centers[:, 1] > radius * random.uniform(-0.4, 0.7)),
    ]


def _panel(random: Generator) -> list[Mesh]:
    """A bare board or sheet, lying or standing: nothing in particular."""
    size = random.permutation([1, np.exp(random.uniform(-3, 0)), random.choice([1e-6, 0.02])])
    return [_lathe([0, 1, 1, 0], [0, 0, 1, 1], 4).transformed(np.diag([*size, 1]))]


def _bench(random: Generator) -> list[Mesh]:
    """A thin seat on four legs, with rails for a back, which could pass for a headboard."""
    x, y, seat = random.uniform([0.55, 0.19, 0.44], [1.1, 0.3, 0.56])
    leg, rail, thickness = random.uniform([0.015, 0.05, 0.02], [0.035, 0.16, 0.1])

    def block(half: ArrayLike, at: ArrayLike) -> Mesh:
        cube = _lathe(np.array([0, 1, 1, 0]) * 2**0.5, [-1, -1, 1, 1], 4)
        return replace(cube, vertices=cube.vertices * np.asarray(half) + np.asarray(at))

    ends = [(-y, seat), (y, 1)]
    legs = [block((leg, leg, z / 2), (a, b, z / 2)) for a in (-x, x) for b, z in ends]
    heights = np.linspace(1 - rail / 2, seat, random.integers(1, 4), endpoint=False)
    rails = [block((x, leg / 2, rail / 2), (0, y, z)) for z in heights]
    return [*legs, *rails, block((x + leg, y + leg, thickness / 2), (0, 0, seat - thickness / 2))]


# Each maker, its class, and how many to make.
MAKERS: tuple[tuple[Callable[[Generator], list[Mesh]], str, int], ...] = (
    (_standing, "standing", 70),
    (_urn_lamp, "standing", 30),
    (_candlestick, "standing", 20),
    (_pendant, "ceiling", 50),
    (_chandelier, "ceiling", 40),
    (_flush, "ceiling", 15),
    (_sconce, "wall", 30),
    (_vessel, "vessel", 100),
    (_pedestal, "table", 70),
    (_swivel, "chair", 20),
    (_panel, "other", 30),
    (_bench, "sofa", 15),
)


def stand_ins(seed: int = 0) -> list[tuple[Mesh, str]]:
    """Models that face -Y, each with its class."""
    random = np.random.default_rng(seed)
    return [(join(make(random)), name) for make, name, count in MAKERS for _ in range(count)]
