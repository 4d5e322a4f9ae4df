"""Elements of the target that the artist wants exactly as they are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Bools, Floats
from ...geometry.cutting import split
from ...geometry.mesh import Mesh
from ...geometry.rays import Caster
from ...parts.element import Element
from ...parts.shape import Shape
from ..assembly import Assembly, warped
from .tracing import Places, mesh_faces

STILL = 1e-4
"""What moves less than this, in a model of unit size, has not moved."""


@dataclass(frozen=True)
class Locks:
    """The target's elements that keep their `shape`, those that keep their `finish` even if they
    are replaced, and the exemplar's `bans`, which lend neither."""

    shape: tuple[Element, ...] = ()
    finish: tuple[Element, ...] = ()
    bans: tuple[Element, ...] = ()

    def bans_on(self, exemplar: Shape) -> tuple[Element, ...]:
        return tuple(each for each in self.bans if each.surface is exemplar.surface)


NO_LOCKS = Locks()


def lies_on(caster: Caster, points: Floats, normals: Floats) -> Bools:
    """(n,) which points (n, 3) are on the caster's surface."""
    return caster.cast(points + STILL * normals, -normals)[0] < 2 * STILL


def faces_on(caster: Caster, mesh: Mesh) -> Bools:
    """(F,) which faces have the middle of every one of their triangles on the caster's surface."""
    middles = mesh.vertices[mesh.triangles].mean(axis=1)
    off = ~lies_on(caster, middles, mesh.face_normals[mesh.triangle_faces])
    return np.bincount(mesh.triangle_faces[off], minlength=mesh.face_count) == 0


def is_untouched(assembly: Assembly, locked: Element) -> bool:
    """Whether all that shows of `locked` is still there, and in its place."""
    surface = assembly.target.surface
    shown = locked.mask & (surface.seen > 0)
    if not assembly.kept[shown].all():
        return False
    before = locked.sketch.vertices
    after = warped(locked.sketch, assembly.adaptations).vertices[: len(before)]
    if after.shape != before.shape or np.abs(after - before).max() > STILL:
        return False
    # A face that is only partly locked tilts when its far end moves.
    spots = surface.samples[shown]
    return bool(lies_on(Caster(assembly.remains), spots.points, spots.normals).mean() > 0.995)


def cut_at(remains: Mesh, locked: Sequence[Element]) -> Mesh:
    """`remains`, before any warp, with an edge wherever a lock ends within a face."""
    for plane in dict.fromkeys(plane for each in locked for plane in each.region.planes):
        remains = split(remains, plane, np.ones(remains.face_count, dtype=bool))[0]
    return remains


def within(places: Places, remains: Mesh, target: Shape, locked: Sequence[Element]) -> Bools:
    """(F,) which faces of `remains`, whose corners were at `places`, were part of the `locked`."""
    inside = np.zeros(remains.face_count, dtype=bool)
    if locked and remains.face_count:
        faces = mesh_faces(target)[places[0][remains.face_starts]]
        centers, normals = remains.face_means(places[1]), target.mesh.face_normals[faces]
        for each in locked:
            inside |= target.proxy.lifted(each.region).holds(faces, centers, normals)
    return inside
