"""Plain models in centimeters, none of which the labeller was trained on."""

import numpy as np
from shape_style.algorithm import Mesh
from shape_style.algorithm.analysis.orientation.heading import about_z
from shape_style.algorithm.geometry.mesh import join
from shape_style.training.building import oval, sweep


def lathe(profile, sides=16, at=(0, 0, 0), scale=(1, 1, 1), phase=0.0):
    angles = (np.arange(sides) + phase) * 2 * np.pi / sides
    points = [(r * np.cos(a), r * np.sin(a), z) for r, z in profile for a in angles]
    ring = [(k, (k + 1) % sides) for k in range(sides)]
    starts = range(0, len(points) - sides, sides)
    faces = [(s + a, s + b, s + b + sides, s + a + sides) for s in starts for a, b in ring]
    return Mesh.from_faces(np.array(points) * scale + at, faces)


def post(radius, low, high, **options):
    return lathe([(0, low), (radius, low), (radius, high), (0, high)], **options)


def box(size, at):
    return post(0.5**0.5, 0, 1, sides=4, phase=0.5, scale=size, at=at)


def chair():
    legs = [box((4, 4, 42), (x, y, 0)) for x in (-19, 19) for y in (-19, 19)]
    return join([*legs, box((44, 44, 4), (0, 0, 42)), box((44, 4, 45), (0, 20, 46))])


def stool(legs):
    feet = [about_z(k * 2 * np.pi / legs) @ [0, 13, 0] for k in range(legs)]
    return join([post(18, 42, 46), *(post(2, 0, 42, at=foot) for foot in feet)])


def pedestal_table(sides):
    return join([post(45, 70, 74, sides=sides), post(4, 0, 70), post(24, 0, 3)])


def table_lamp():
    return join([post(9, 0, 2), post(1, 0, 38), lathe([(16, 28), (9, 48)])])


def pendant():
    return join([post(5, 77, 80), post(0.5, 18, 78), lathe([(22, 0), (16, 12), (2, 20)])])


def mug():
    body = lathe([(0, 0), (4, 0), (4, 10), (3.6, 10), (3.6, 0.5), (0, 0.5)])
    bars = [box((3, 1, 0.8), (5.3, 0, z)) for z in (2, 7.5)]
    return join([body, *bars, box((0.8, 1, 6), (6.6, 0, 2))])


def kettle():
    body = lathe([(0, 0), (8, 0), (9, 4), (7, 10), (3, 12), (0, 12.5)])
    bail = [box((0.8, 1, 8), (x, 0, 10)) for x in (-6, 6)] + [box((12, 1, 0.8), (0, 0, 17.2))]
    path = [(-8, 0, 4), (-11, 0, 5.5), (-13, 0, 8.5), (-15, 0, 11)]
    return join([body, *bail, sweep(path, np.c_[[2, 1.6, 1.1, 0.7]], oval(2, 12))])


def knife():
    return join([box((1.6, 10, 1), (0, -5, -0.5)), box((2, 12, 0.15), (0.2, 6, 0))])


def spoon():
    bowl = lathe([(0, -1), (1.2, -0.7), (2, 0)], at=(0, 3, 0), scale=(1, 1.5, 1))
    return join([box((1, 13, 0.3), (0, -6.4, -0.2)), bowl])


def fused_chair():
    """One skin of cube faces, in which a rear leg runs on into the back."""
    solid = np.zeros((10, 10, 20), dtype=bool)
    solid[:, :, 8] = solid[:, -1, 15:] = solid[::9, -1] = solid[::9, 0, :8] = True
    faces, padded = [], np.pad(solid, 1)
    for axis, sign in np.ndindex(3, 2):
        u, v = np.eye(3)[(axis + 1) % 3], np.eye(3)[(axis + 2) % 3]
        square = np.array([0 * u, u, u + v, v])[:: 2 * sign - 1] + sign * np.eye(3)[axis]
        faces += [c + square for c in np.argwhere(padded & ~np.roll(padded, 1 - 2 * sign, axis))]
    return Mesh.from_faces(np.concatenate(faces), np.arange(4 * len(faces)).reshape(-1, 4))


def fused_table():
    """Two slabs and a top in one piece. Its front and its rear are each a single face."""
    outline = [(-50, 0), (-45, 0), (-45, 40), (45, 40), (45, 0), (50, 0), (50, 45), (-50, 45)]
    vertices = [(x, y, z) for y in (-28, 28) for x, z in outline]
    walls = [(k, k + 8, (k + 1) % 8 + 8, (k + 1) % 8) for k in range(8)]
    return Mesh.from_faces(vertices, [*walls, range(8), range(15, 7, -1)])


def chest():
    drawers = [box((74, 2, 23), (0, -23, z)) for z in (5, 30, 55)]
    pulls = [box((12, 2, 2), (0, -25, z)) for z in (16, 41, 66)]
    return join([box((80, 44, 80), (0, 0, 0)), box((84, 48, 3), (0, 0, 80)), *drawers, *pulls])
