"""Random chairs, tables, sofas, cabinets and beds, in meters."""

import numpy as np
from numpy.random import Generator

from ..algorithm.demo.modelling import mirrored, moved
from ..algorithm.geometry.arrays import Floats
from ..algorithm.geometry.mesh import Mesh
from .building import SQUARE, block, oval, sweep


def _maybe(random: Generator, chance: float, low: float, high: float) -> float:
    return random.uniform(low, high) * (random.random() < chance)


def _section(random: Generator, square: float = 0.6) -> Floats:
    return SQUARE if random.random() < square else oval(random.choice([2, 2, 4]))


def _legs(random: Generator, x: float, y: float, hip: float, half: float) -> list[Mesh]:
    """Four legs whose tops are at (x, y), and perhaps stretchers."""
    down = np.linspace(1, 0, 7)[:, None]
    lean = hip * np.array([_maybe(random, 0.25, 0.03, 0.2)] * 2) * (random.random() < 0.8, 1)
    knee = _maybe(random, 0.12, 0.02, 0.07) * hip * np.sin(2 * np.pi * down)
    path = np.c_[(x, y) + lean * down + knee, hip * (1 - down)]
    turning = np.exp(random.normal(0, _maybe(random, 0.15, 0.1, 0.3), down.shape))
    halves = half * (1 - _maybe(random, 0.35, 0.2, 0.55) * down) * turning
    parts = [mirrored(sweep(path, halves, _section(random)), "xy")]
    for axis, others in enumerate("yx"):
        if hip > 0.25 and random.random() < 0.3:
            end = path[random.integers(1, 4)]
            ends = [end, end * (1 - 2 * np.eye(3)[axis])]
            parts.append(mirrored(sweep(ends, half * random.uniform(0.4, 0.9), axis=axis), others))
    return parts


def _base(random: Generator, x: float, y: float, hip: float) -> list[Mesh]:
    """Whatever holds up a deck of these half sizes."""
    half, style = np.exp(random.uniform(-4.5, -3)), random.random()
    x, y = (each - half - _maybe(random, 0.6, 0, 0.2) * min(x, y) for each in (x, y))
    if style < 0.1:
        return [mirrored(block((x - half, -y, 0), (x + half / 2, y, hip)), "x")]
    if style < 0.22:
        reach, count = random.uniform(0.6, 1) * min(x, y), random.integers(3, 6)
        column = block((-1.5 * half, -1.5 * half, 0.04), (1.5 * half, 1.5 * half, hip), oval())
        if random.random() < 0.5:
            return [column, block((-reach, -reach, 0), (reach, reach, 0.04), _section(random, 0.3))]
        toe = sweep([(0, 0, random.uniform(0.05, 0.2)), (0, reach, 0.02)], 0.02, axis=1)
        return [column, *(moved(toe, (0, 0, 0), 360 * each / count) for each in range(count))]
    if style < 0.27:
        return [mirrored(sweep([(x, -y, 0), (x, y, hip)], (half, 1.4 * half)), "xy")]
    apron = _maybe(random, 0.55, 0.04, 0.12)
    rails = [block((-x, y - 0.01, hip - apron), (x, y + 0.01, hip))] if apron else []
    rails += [block((x - 0.01, -y, hip - apron), (x + 0.01, y, hip))] if apron else []
    shelf = [block((-x, -y, 0.3 * hip), (x, y, 0.3 * hip + 0.02))] if style > 0.92 else []
    return [*_legs(random, x, y, hip, half), *map(mirrored, rails, "yx"), *shelf]


def _decked(random: Generator, x: float, y: float, hip: float, deck: float) -> list[Mesh]:
    """A seat or a top on its base."""
    section = _section(random, 0.7)
    corner = section.sum(axis=1).max() / 2
    base = _base(random, corner * x, corner * y, hip)
    return [*base, block((-x, -y, hip), (x, y, deck), section)]


def _back(random: Generator, x: float, y: float, deck: float, height: float) -> list[Mesh]:
    half, lean = random.uniform(0.012, 0.035), _maybe(random, 0.6, 0.05, 0.25) * height

    def upright(at: float, low: float, high: float, wide: float, deep: float) -> Mesh:
        path = [(at, y - half + lean * each, deck + height * each) for each in (low, high)]
        return sweep(path, (wide, deep))

    parts, style = [mirrored(upright(x - half, 0, 1, half, half), "x")], random.random()
    if style < 0.4:
        return [*parts, upright(0, _maybe(random, 0.6, 0.1, 0.6), 1, x, random.uniform(0.01, 0.04))]
    parts.append(upright(0, random.uniform(0.7, 0.9), 1, x, 0.7 * half))
    if style < 0.7:
        rungs = np.linspace(0, 0.8, random.integers(3, 6))[1:-1]
        return parts + [upright(0, at, at + 0.1, x, 0.5 * half) for at in rungs]
    slats = np.linspace(-x, x, random.integers(3, 9))[1:-1]
    return parts + [upright(at, 0, 0.9, 0.2 * x / len(slats), 0.5 * half) for at in slats]


def chair(random: Generator) -> list[Mesh]:
    x = random.uniform(0.5, 0.9) if random.random() < 0.12 else random.uniform(0.18, 0.3)
    y, hip = random.uniform(0.18, 0.28), random.uniform(0.3, 0.48) + _maybe(random, 0.15, 0.1, 0.3)
    deck = hip + random.uniform(0.02, 0.1)
    parts = _decked(random, x, y, hip, deck)
    if random.random() < 0.8:
        parts += _back(random, x, y, deck, random.uniform(0.28, 0.7))
        if random.random() < 0.25:
            arm = block((x - 0.04, -y, deck + 0.2), (x + 0.01, y, deck + 0.23))
            post = block((x - 0.035, -y, deck), (x, 0.035 - y, deck + 0.2))
            parts += [mirrored(arm, "x"), mirrored(post, "x")]
    return parts


def table(random: Generator) -> list[Mesh]:
    y, hip = random.uniform(0.2, 0.55), random.choice([0.4, 0.72, 0.72]) * random.uniform(0.8, 1.1)
    x, thick = y * (1 + _maybe(random, 0.7, 0.2, 1.4)), random.uniform(0.015, 0.09)
    parts = _decked(random, x, y, hip, hip + thick)
    if x > 0.5 and random.random() < 0.25:
        drawers = block(
            (0.4 * x, -0.9 * y, _maybe(random, 0.5, 0.1, 0.7) * hip), (0.95 * x, y, hip)
        )
        parts.append(mirrored(drawers, "x" * random.integers(2)))
    return parts


def _feet(random: Generator, x: float, y: float, high: float) -> tuple[float, list[Mesh]]:
    hip, half = _maybe(random, 0.7, 0.03, high), random.uniform(0.015, 0.05)
    inset = half + random.uniform(0, 0.05)
    return hip, _legs(random, x - inset, y - inset, hip, half) if hip else []


def sofa(random: Generator) -> list[Mesh]:
    seats, y, deck = random.integers(1, 4), random.uniform(0.35, 0.5), random.uniform(0.36, 0.5)
    arm, top = _maybe(random, 0.85, 0.06, 0.25), deck + random.uniform(0.25, 0.6)
    x, section = seats * random.uniform(0.26, 0.36) + arm, _section(random, 0.4)
    hip, parts = _feet(random, x, y, 0.22)
    thick, lean = random.uniform(0.05, 0.14), _maybe(random, 0.5, 0.03, 0.15)
    parts.append(block((-x, -y, hip), (x, y, deck - 0.1)))
    parts.append(sweep([(0, y - thick, deck - 0.1), (0, y - thick + lean, top)], (x, thick)))
    edges = np.linspace(arm - x, x - arm, seats + 1)
    for left, right in zip(edges[:-1] + 0.005, edges[1:] - 0.005, strict=True):
        parts.append(block((left, -y, deck - 0.11), (right, y - thick, deck), section, axis=0))
    if arm:
        rest = block((x - arm, -y, hip), (x, y, deck + random.uniform(0.1, 0.28)), section, axis=1)
        parts.append(mirrored(rest, "x"))
    return parts


def cabinet(random: Generator) -> list[Mesh]:
    x, y = random.uniform(0.2, 0.8), random.uniform(0.15, 0.3)
    hip, parts = _feet(random, x, y, 0.3)
    top, wall = hip + np.exp(random.uniform(-1.1, 0.7)), random.uniform(0.015, 0.05)
    levels, lip = (
        np.linspace(hip, top - wall, random.integers(2, 7)),
        _maybe(random, 0.5, 0.01, 0.04),
    )
    parts.append(block((-x - lip, -y - lip, top - wall), (x + lip, y, top)))
    if random.random() < 0.35:
        parts += [block((wall - x, -y, at), (x - wall, y, at + wall)) for at in levels[:-1]]
        parts += [block((-x, y - 0.01, hip), (x, y, top))] * (random.random() < 0.7)
        return [*parts, mirrored(block((x - wall, -y, hip), (x, y, top - wall)), "x")]
    for low, high in zip(levels[:-1] + wall, levels[1:], strict=True):
        parts.append(block((wall - x, -y - 0.015, low), (x - wall, -y, high)))
        parts.append(
            block((-0.05, -y - 0.04, (low + high) / 2), (0.05, -y, (low + high) / 2 + 0.02))
        )
    return [*parts, block((-x, -y, hip), (x, y, top - wall))]


def bed(random: Generator) -> list[Mesh]:
    x, y = random.uniform(0.45, 0.95), random.uniform(0.95, 1.1)
    hip, parts = _feet(random, x, y, 0.3)
    frame = hip + random.uniform(0.08, 0.25)
    deck = frame + random.uniform(0.1, 0.25)
    parts += [
        block((-x, -y, hip), (x, y, frame)),
        *_back(random, x, y, hip, random.uniform(0.6, 1.1)),
    ]
    parts.append(block((0.04 - x, 0.04 - y, frame), (x - 0.04, y - 0.05, deck)))
    parts.append(block((-0.7 * x, y - 0.5, deck), (0.7 * x, y - 0.1, deck + 0.1), oval(), axis=0))
    return parts + [block((-x, -y - 0.04, hip), (x, -y, deck + 0.1))] * (random.random() < 0.4)
