"""From labelled models to what the network is shown, and should answer."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.spatial import cKDTree

from ...algorithm.analysis.mended import Mended
from ...algorithm.analysis.orientation.heading import unit_sizing
from ...algorithm.analysis.surface import FROM_BELOW
from ...algorithm.geometry.arrays import Floats, Ints
from ...algorithm.geometry.material import Material
from ...algorithm.geometry.sampling import exposure
from ...algorithm.parts.clues import Clues, find_clues
from ...algorithm.parts.network import OUTPUTS
from ...algorithm.parts.roles import KINDS, unpack
from ...algorithm.sliders.survey import carrier
from .labels import Labelled

HIDDEN_WEIGHT = 0.06
"""What nobody sees must still leave with its part."""
SMALL_ROLE_BOOST = 0.35
"""A role's weight grows by this power of its rarity in a model: knobs and feet matter too."""


@dataclass(frozen=True, eq=False)
class Example:
    """`votes` (K, v) weigh each cell's role, assembly and softness, laid out as in `OUTPUTS`.

    `meters` is the diagonal, or NaN if the model has no real size.
    """

    clues: Clues
    kind: int
    votes: Floats
    meters: float


def example_of(model: Labelled, seen_from_below: bool = False) -> Example:
    mended = Mended.of(model.mesh, unit_sizing(model.mesh, np.eye(3)), seen_from_below)
    samples, seen = located(model, mended)
    roles = unpack(model.labels)[0]
    weights = seen + HIDDEN_WEIGHT
    weights *= np.bincount(roles, weights)[roles] ** -SMALL_ROLE_BOOST
    votes = np.zeros((mended.cells.count, OUTPUTS["soft"].stop), np.float32)
    for name, answers in zip(("role", "assembly", "soft"), unpack(model.labels), strict=True):
        places = mended.cells.owners[samples], OUTPUTS[name].start + answers
        np.add.at(votes, places, weights / weights.sum())
    meters = float(np.linalg.norm(np.ptp(model.mesh.bounds, axis=0))) if model.in_meters else np.nan
    return Example(find_clues(mended.cells), KINDS.index(model.kind), votes, meters)


def located(model: Labelled, mended: Mended) -> tuple[Ints, Floats]:
    """(n,) the surface's sample at each labelled point, and how much of that point is seen."""
    surface, patches = mended.surface, mended.cells.patches
    points = model.points.points @ mended.matrix[:3, :3].T + mended.matrix[:3, 3]
    faces = np.full(model.mesh.face_count, -1)
    faces[mended.source_faces[::-1]] = np.arange(len(mended.source_faces))[::-1]
    faces = faces[model.points.faces]
    normals = mended.mesh.face_normals[faces]
    standing = faces if mended.proxy.nearest is None else mended.proxy.nearest[faces]

    def places(spots: Floats, on: Ints) -> Floats:
        codes = 0.02 * np.sin(patches[on, None] * np.array([1.3, 2.9, 4.7]))
        return np.hstack([spots, codes, 0.01 * surface.mesh.face_normals[on]])

    tree = cKDTree(places(surface.samples.points, surface.samples.faces), balanced_tree=False)
    # A face that mending dropped is the double of one that it kept.
    seen = (faces >= 0) * exposure(surface.caster, points + 3e-4 * normals, normals, 4, FROM_BELOW)
    return tree.query(places(points, standing))[1], seen


def varied(model: Labelled, random: Generator) -> Labelled:
    """In other proportions, and perhaps without its materials. The mesh must be triangles."""
    bounds = model.mesh.bounds
    knots = np.linspace(bounds[0], bounds[1], 5)
    steps = np.exp(random.normal(0, 0.16, (4, 3)) + random.normal(0, 0.13, 3))
    steps[:, :2] = steps[[0, 1, 1, 0], :2]
    if abs(np.ptp(bounds[:, 0]) - np.ptp(bounds[:, 1])) < 0.1 * np.ptp(bounds[:, 0]):
        steps[:, 1] = steps[:, 0] = steps[:, 0].mean()
    moved = np.vstack([np.zeros(3), steps.cumsum(axis=0)]) * (knots[1] - knots[0])

    def warp(points: Floats) -> Floats:
        columns = zip(points.T, knots.T, moved.T, strict=True)
        return np.stack([np.interp(*each) for each in columns], axis=1)

    mesh = replace(model.mesh, vertices=warp(model.mesh.vertices), normals=None)
    if random.random() < 0.45:
        mesh = replace(mesh.bare(), materials=(Material(),), face_materials=0 * mesh.face_materials)
    places = carrier(model.mesh, model.points.faces, model.points.points) @ mesh.vertices
    return replace(model, mesh=mesh, points=replace(model.points, points=places))
