"""Models that several test files share, each analyzed once."""

from dataclasses import replace

import numpy as np
import pytest
from shape_style.algorithm import Material, analyze
from shape_style.algorithm.demo import furniture_set
from shape_style.algorithm.demo.modelling import assembled, board, loft, turned

from . import solids

RED = Material("Red", (0.6, 0.1, 0.1, 1.0))
CHINA = Material("China", (0.9, 0.9, 0.85, 1.0))


@pytest.fixture(scope="session")
def models():
    beams = solids.chair()
    return {
        **furniture_set(),
        "Beam Chair": replace(beams, materials=(RED,) * len(beams.materials)),
        "Chest": solids.chest(),
        "Mug": vessel([(0, 4), (10, 4)], grip=2.5),
        "Jar": vessel([(0, 3), (1, 3.4), (3, 5), (5, 5.2), (8, 3.6), (10, 3.8)], grip=3.5),
        "Plain Lamp": lamp(np.full(2, 0.8), shade=(15, 10)),
        "Beaded Lamp": lamp(1.2 + 2.5 * np.abs(np.sin(np.linspace(0, 4 * np.pi, 33))), (17, 8)),
        "Plain Spoon": spoon(np.full(2, 0.45)),
        "Fancy Spoon": spoon(np.array([0.3, 1, 1.1, 0.7, 0.45, 0.7, 0.35, 0.3, 0.3])),
    }


@pytest.fixture(scope="session")
def shapes(models):
    class Shapes(dict):
        def __missing__(self, name):
            return self.setdefault(name, analyze(models[name]))

    return Shapes()


def lathe(profile, sides=20):
    heights, radii = np.array(profile, dtype=float).T
    return turned((0, 0, 0), (0, 0, 1), np.stack([heights, radii], axis=1), CHINA, sides)


def vessel(wall, grip):
    inside = [(max(z, 0.6), radius - 0.4) for z, radius in reversed(wall)]
    x = max(radius for _, radius in wall) + grip
    roots = [(np.interp(z, *np.transpose(wall)) - 0.25, z) for z in (2, 7.6)]
    bars = [board((root, -0.5, z), (x, 0.5, z + 0.7), CHINA, 0.1) for root, z in roots]
    return assembled([lathe(wall + inside), *bars, board((x, -0.5, 2), (x + 0.7, 0.5, 8.3), CHINA)])


def lamp(stem, shade):
    stem = zip(np.linspace(2, 30, len(stem)), stem, strict=True)
    low, high = shade
    hood = [(48, high), (29, low), (29, low - 0.4), (47.6, high - 0.4)]
    return assembled([lathe([(0, 9), (2, 9), *stem, (30, 0.8), (48, 0.8)]), lathe(hood)])


def spoon(handle):
    bowl = np.array([1.2, 1.9, 2, 1.5, 0.4])
    along = np.append(np.linspace(-13, -0.3, len(handle)), np.linspace(0.7, 6, len(bowl)))
    outline = np.array([(-1, 0.15), (0, 0.15), (1, 0.15), (1, -0.15), (0, -0.15), (-1, -0.15)])
    rings = [
        [(x * width, y, z - 0.3 * width * (y > 0) * (x == 0)) for x, z in outline]
        for y, width in zip(along, np.append(handle, bowl), strict=True)
    ]
    return loft(np.array(rings), CHINA)
