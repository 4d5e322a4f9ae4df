"""Random cars, shoes and airplanes, and things that belong to no category."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from ..algorithm.demo.modelling import mirrored
from ..algorithm.geometry.mesh import Mesh
from .building import SQUARE, ball, block, oval, stack, sweep

STEPS = np.linspace(0, 1, 11)
BULB = np.sqrt(1.003 - (2 * STEPS - 1) ** 2)


def car(random: Generator) -> list[Mesh]:
    x, y, belt, wheel = random.uniform((0.8, 1.4, 0.65, 0.28), (1.15, 2.5, 1.2, 0.45))
    roof, floor, section = (
        belt + random.uniform(0.3, 0.9),
        0.6 * wheel,
        oval(random.uniform(4, 12), 16),
    )
    tops = belt * np.interp(
        STEPS, [0, 0.1, 0.35, 0.9, 1], [random.uniform(0.6, 0.95), 0.9, 1, 1, 0.9]
    )
    halves = stack(x * BULB ** random.uniform(0, 0.1), (tops - floor) / 2)
    body = sweep(stack(0, y * (2 * STEPS - 1), (tops + floor) / 2), halves, section, axis=1)
    front, back = y * random.uniform((-0.7, 0.3), (-0.25, 1))
    screen, rear = random.uniform((0.1, 0), (0.32, 0.3)) * (back - front)
    path = [(0, (front + back) / 2, 0.9 * belt), (0, (front + screen + back - rear) / 2, roof)]
    sizes = np.array([(0.95 * x, back - front), (0.8 * x, back - front - screen - rear)]) / (1, 2)
    axle, track = y * random.uniform(0.52, 0.68), x + random.uniform(-0.05, 0.08)
    tyre = block((track - 0.25, axle - wheel, 0), (track, axle + wheel, 2 * wheel), oval(), axis=0)
    return [body, sweep(path, sizes, section), mirrored(tyre, "xy")]


def shoe(random: Generator) -> list[Mesh]:
    """One, or a pair as it was put down: not quite level, and with its toes turned in or out."""
    parts = _one_shoe(random)
    if random.random() < 0.35:
        return parts
    tidy, pair = random.random() < 0.4, []
    for side in (1, -1):
        turn = Rotation.from_euler("z", 0 if tidy else side * random.normal(5, 10), degrees=True)
        turned = [turn.apply(part.vertices - (0, 0.5, 0)) for part in parts]
        gap, ahead = random.uniform((0, -0.1), (0.12, 0.1)) * (1, not tidy)
        offset = side * gap - side * min((side * each[:, 0]).min() for each in turned), ahead, 0
        pair += [replace(p, vertices=at + offset) for p, at in zip(parts, turned, strict=True)]
    return pair


def _one_shoe(random: Generator) -> list[Mesh]:
    """From the toe at y = 0 to the heel at 1: a shoe, a pump, a sandal or a boot."""
    wide, toe, collar, sole = random.uniform((0.14, 0.08, 0.18, 0.008), (0.24, 0.26, 0.42, 0.04))
    heel = random.choice([0.02, 0.05, 0.1, 0.3]) * random.uniform(0.6, 1.2)
    spring = random.uniform(0, 0.06) * np.interp(STEPS, [0, 0.25], [1, 0])
    soles = spring + heel * np.interp(STEPS, [0.3, 0.75], [0, 1])
    tops = soles + np.interp(STEPS, [0, 0.15, 0.6, 1], [0.6 * toe, toe, collar, collar])
    waist = 1 - random.uniform(0, 0.35) * np.interp(STEPS, [0.3, 0.6, 1], [0, 1, 0.8])
    widths = wide * BULB ** random.uniform(0.25, 0.8) * waist
    path, halves = stack(0, STEPS, (tops + soles) / 2), stack(widths, (tops - soles) / 2)
    style = random.choice(["closed", "open", "sandal", "boot"], p=[0.15, 0.4, 0.1, 0.35])
    rings = slice(2, 6) if style == "sandal" else slice(None)
    upper = sweep(path[rings], halves[rings], oval(random.uniform(2.2, 4)), axis=1)
    if style == "open":
        x, y, z = upper.vertices.T
        rim = np.interp(y, STEPS, soles + 0.9 * (tops - soles))
        sunk = (y > random.uniform(0.25, 0.6)) & (y < 1) & (z > rim)
        z = np.where(sunk, np.interp(y, STEPS, soles + 2 * sole), z)
        upper = replace(upper, vertices=stack(x, y, z))
    stub = wide * (0.6 if heel < 0.15 else random.uniform(0.12, 0.5))
    parts = [upper, sweep(stack(0, STEPS, soles + sole), stack(widths, sole), axis=1)]
    parts.append(block((-stub, 0.85 - stub, 0), (stub, 0.85 + stub, heel + sole), oval()))
    if style == "boot":
        top = heel + collar + random.uniform(0.1, 0.8)
        path = stack(0, 0.76, [heel + 0.1, top, top, random.choice([heel + 0.12, top - 0.01])])
        parts.append(sweep(path, np.outer([1, 1, 0.9, 0.9], (0.9 * wide, 0.24)), oval()))
    return parts


def airplane(random: Generator) -> list[Mesh]:
    radius, span, chord, root = random.uniform((0.035, 0.3, 0.07, 0.3), (0.11, 0.7, 0.2, 0.55))
    girth = radius * np.interp(
        STEPS, [0, 0.1, 0.25, 0.6, 1], [random.uniform(0.1, 0.7), 0.8, 1, 1, 0.25]
    )
    parts = [sweep(stack(0, STEPS, 0), girth[:, None], oval(), axis=1)]
    back, rise, narrowing = random.uniform((0, 0, 0.25), (0.7, 0.12, 1))

    def wings(y: float, z: float, reach: float, half: float) -> Mesh:
        path = [(0, y, z), (reach, y + back * reach, z + rise * reach)]
        halves = [(half, 0.012), (half * narrowing, 0.005)]
        return mirrored(sweep(path, halves, oval(2, 8), axis=0), "x")

    height = radius * random.uniform(-0.7, 0.9)
    parts += [wings(root, height, span, chord), wings(0.92, 0, 0.35 * span, 0.4 * chord)]
    fin = [(0, 0.88, 0), (0, 0.97, radius + random.uniform(0.06, 0.18))]
    parts.append(sweep(fin, [(0.008, 0.09), (0.005, 0.04)]))
    if random.random() < 0.12:
        parts.append(wings(root, height + 2 * radius, span, chord))
    if random.random() < 0.5:
        low = np.array([0.3 * span, root - chord, height - 0.06])
        parts.append(mirrored(block(low, low + np.array([0.06, 0.14, 0.06]), oval(), axis=1), "x"))
    return parts


def oddity(random: Generator) -> list[Mesh]:
    """A ball, a rock, a ring, a spring, a creature or a heap."""
    style, center = random.integers(7), np.zeros(3)
    if style < 2:
        lump = ball(center, np.exp(random.normal(0, 0.2 * style, 3)), oval(2, 16), 11)
        waves = (
            np.sin(lump.vertices @ random.normal(0, 2.5, (3, 3))) * style * random.uniform(0, 0.3)
        )
        return [replace(lump, vertices=lump.vertices + waves)]
    if style == 2:
        ring = sweep(stack(1, np.linspace(0, 1, 25), 0), random.uniform(0.1, 0.45), oval(), axis=1)
        turns, pitch = (1, 0) if random.random() < 0.75 else (2, random.uniform(1, 3))
        radius, share, z = ring.vertices.T
        angles = 2 * np.pi * turns * share
        points = stack(radius * np.cos(angles), radius * np.sin(angles), z + pitch * share)
        return [replace(ring, vertices=points[:, random.permutation(3)])]
    if style < 5:
        lumps = [
            ball(random.normal(0, 0.55, 3), random.uniform(0.12, 0.6, 3), oval())
            for _ in range(random.integers(2, 6))
        ]
        body = ball(center, random.uniform(0.5, 1, 3), oval())
        return [body, *(mirrored(lump, "x" * (style - 3)) for lump in lumps)]
    if style == 5:
        limbs = [[(0.1, 0, 0.9), (0.15, 0, 0)], [(0.2, 0, 1.4), (random.uniform(0.3, 0.8), 0, 0.9)]]
        trunk = [((0, 0, 1.15), (0.22, 0.14, 0.4)), ((0, 0, 1.65), (0.12, 0.12, 0.15))]
        figure = [mirrored(sweep(path, random.uniform(0.05, 0.1), oval()), "x") for path in limbs]
        return figure + [ball(np.array(at), np.array(radii), oval()) for at, radii in trunk]
    heap = []
    for _ in range(random.integers(2, 9)):
        piece = block(
            center, random.uniform(0.05, 1, 3), SQUARE if random.random() < 0.5 else oval()
        )
        turned = Rotation.from_quat(random.normal(size=4)).apply(piece.vertices)
        heap.append(replace(piece, vertices=turned + random.normal(0, 0.2, 3)))
    return heap
