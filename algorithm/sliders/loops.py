"""The edge loops that a mesh lacks for `curvy` to bend it."""

from dataclasses import replace

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints, dots, marked, norms, unit
from ..geometry.mesh import Mesh
from ..geometry.origins import Origins
from ..geometry.refining import Parallels, refined
from ..geometry.topology import loose_parts
from .anatomy import Anatomy
from .names import BENDING
from .rings import loop_cut, proper_quads
from .teacher import Teacher

SPANS = 8
"""Of one bend. An even number puts a loop on its middle, and so on a mirror plane."""
LONG = 1.6
SAG = 0.0015
"""An edge needs loops if it is `LONG` spans long, and would miss the curve by this."""
_PLACE, _SEAT = "\0place", "\0seat"
"""Passing color layers: a corner's position in the source, and in its face as a regular polygon."""


def looped(teacher: Teacher) -> tuple[Mesh, Origins] | None:
    """The source with the loops, or None if it needs none. Its vertices keep their numbers."""
    source, anatomy = teacher.shape.source, teacher.anatomy
    own = np.arange(len(source.corners)) - source.face_starts[source.corner_faces]
    layers = {_PLACE: source.points, _SEAT: _seats(own, source.face_sizes[source.corner_faces])}
    # Cutting the welded mesh treats both sides of a seam alike.
    mesh = replace(
        source,
        vertices=teacher.mesh.vertices,
        corners=teacher.merged[source.corners],
        colors={**source.colors, **layers},
        face_tags=np.arange(source.face_count),
    )
    solid = ~marked(teacher.shape.shadows, source.face_count)
    for axis, low, high in anatomy.bends:
        mesh = _cut(mesh, Parallels(axis, np.linspace(low, high, SPANS + 1)), anatomy, solid)
    return _unwelded(mesh, source) if len(mesh.corners) > len(source.corners) else None


def _cut(mesh: Mesh, knives: Parallels, anatomy: Anatomy, solid: Bools) -> Mesh:
    """A part gets loop cuts if all its long faces are quads, and else is cut by planes."""
    long = _too_long(mesh, knives, anatomy) & solid[mesh.face_tags][mesh.corner_faces]
    if not long.any():
        return mesh
    parts, faces = loose_parts(mesh), mesh.any_corner(long)
    tangled = marked(parts[faces & ~proper_quads(mesh)], parts.max() + 1)[parts]
    planed = marked(np.asarray(mesh.face_tags)[tangled & faces], len(solid))
    mesh = loop_cut(mesh, knives, long & ~tangled[mesh.corner_faces])
    return refined(mesh, knives, planed[mesh.face_tags])[0]


def _too_long(mesh: Mesh, knives: Parallels, anatomy: Anatomy) -> Bools:
    """(C,) the corners whose edges cannot follow the bend between the first and last knife."""
    levels, along = knives.levels, mesh.points[:, knives.axis]
    within = np.array([along, along[mesh.next_corners]]).clip(levels[0], levels[-1])
    long = np.ptp(within, axis=0) > LONG * (levels[1] - levels[0])
    starts, sides = mesh.points[long], mesh.sides[long]
    shares = (within[:, long].mean(axis=0) - along[long])[:, None] / sides[:, [knives.axis]]
    start, middle, end = (
        anatomy.flow_of(BENDING, starts + each * sides) for each in (0, shares, 1)
    )
    missed, ways = middle - start - shares * (end - start), unit(sides)
    long[long] = norms(missed - dots(missed, ways)[:, None] * ways) > SAG
    return long


def _seats(corners: Ints, sizes: Ints) -> Floats:
    """(..., 2) where these corners of regular polygons are."""
    angles = 2 * np.pi * corners / sizes
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def _origins(mesh: Mesh, source: Mesh) -> Origins:
    """Each corner's seat lies in one triangle of the fan round its polygon's first corner."""
    parents = np.asarray(mesh.face_tags)
    faces, seats = parents[mesh.corner_faces], mesh.colors[_SEAT]
    sizes = source.face_sizes[faces, None]
    turned = np.arctan2(1 - seats[:, :1], seats[:, 1:])
    second = (turned * sizes / np.pi).astype(int).clip(1, sizes - 2)
    tile = np.c_[0 * second, second, second + 1]
    ends = np.insert(_seats(tile, sizes), 2, 1, axis=2).swapaxes(1, 2)
    weights = np.linalg.solve(ends, np.insert(seats, 2, 1, axis=1)[..., None])[..., 0]
    weights[weights < 1e-6] = 0
    order = np.argsort(-weights, axis=1)
    return Origins(
        parents,
        source.face_starts[faces, None] + np.take_along_axis(tile, order, 1),
        np.take_along_axis(weights / weights.sum(axis=1, keepdims=True), order, 1),
    )


def _unwelded(mesh: Mesh, source: Mesh) -> tuple[Mesh, Origins]:
    """Faces share a new vertex only if they shared the edge that it is on."""
    origins, colors = _origins(mesh, source), dict(mesh.colors)
    places, _ = colors.pop(_PLACE), colors.pop(_SEAT)
    corners, new = source.corners[origins.corners[:, 0]], origins.weights[:, 1] > 0
    edges = np.sort(source.corners[origins.corners[:, :2]], axis=1)
    homes = np.where(origins.weights[:, 2:] > 0, origins.faces[mesh.corner_faces, None], edges)
    keys = np.c_[mesh.corners, homes][new]
    _, firsts, numbers = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    corners[new] = len(source.vertices) + numbers.ravel()
    return replace(
        mesh,
        vertices=np.r_[source.vertices, places[new][firsts]],
        corners=corners,
        normals=None if mesh.normals is None else unit(mesh.normals),
        colors=colors,
        face_tags=None if source.face_tags is None else source.face_tags[origins.faces],
    ), origins
