"""Other models from one: its sliders moved and its proportions changed, for the teacher to read.

A network that sees only the originals learns them by heart. Moving an original's flows along with
its points does not help, since a stouter or a leaning leg has other flows.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ..algorithm.analysis.orientation.heading import unit_sized
from ..algorithm.analysis.surface import Surface
from ..algorithm.geometry.arrays import Floats
from ..algorithm.geometry.mesh import Mesh
from ..algorithm.sliders.anatomy import ATTRIBUTES, Anatomy, Build
from ..algorithm.sliders.furniture import Furniture
from ..algorithm.sliders.survey import Survey
from ..algorithm.sliders.teacher import Teacher

STEPS = np.linspace(-1, 1, 5)
"""The five steps at which each attribute is sampled (the supplement's section 1)."""
MOVED = np.array([0.6, 0.4, 0.2, 0.15, 0.2])
"""How often each attribute is moved at all."""
SPANS = 4


def variations(teacher: Teacher, random: Generator) -> Iterator[Anatomy]:
    """Without end. The heights of the parts are carried along, which saves labelling them again."""
    anatomy, build = teacher.anatomy, teacher.anatomy.build
    mesh = teacher.shape.surface.mesh.triangulated()
    points = with_heights(mesh.vertices, build)
    flows = anatomy.flows(points)
    while True:
        steps = random.choice(STEPS, ATTRIBUTES) * (random.random(ATTRIBUTES) < MOVED)
        moved = points + np.einsum("k,nkd->nd", steps, flows)
        moved[:, 2] = moved[:, 2].clip(0)
        yield varied(type(anatomy), build, mesh, moved, random)


def with_heights(vertices: Floats, build: Build) -> Floats:
    """(V + 2, 3) with a point at the hip and one at the working height, to be moved along."""
    return np.r_[vertices, [(0, 0, build.hip), (0, 0, build.work)]]


def varied(
    kind: type[Anatomy], build: Build, mesh: Mesh, points: Floats, random: Generator
) -> Anatomy:
    """Of the `mesh` at the `points` (V + 2, 3) of `with_heights`, in other proportions."""
    points = _reproportioned(points, kind is Furniture, random)
    mesh, matrix = unit_sized(replace(mesh, vertices=points[:-2]), np.eye(3))
    hip, work = (points[-2:, 2] * matrix[2, 2] + matrix[2, 3]).clip(0).tolist()
    return kind(replace(build, hip=hip * (build.hip > 0), work=work), Survey(Surface(mesh)))


def _reproportioned(points: Floats, boxy: bool, random: Generator) -> Floats:
    """Each axis is stretched span by span, alike on both sides of the middle.

    What is not `boxy` may be round, so only its height is stretched unevenly.
    """
    columns = []
    for column, uneven in zip(points.T, (boxy, boxy, True), strict=True):
        knots = np.r_[0, np.sort(random.random(SPANS - 1)), 1] * np.abs(column).max()
        scales = np.exp(random.normal(0, 0.3 * uneven, SPANS) + random.normal(0, 0.1))
        places = np.r_[0, np.cumsum(np.diff(knots) * scales)]
        columns.append(np.sign(column) * np.interp(np.abs(column), knots, places))
    return np.stack(columns, axis=1)
