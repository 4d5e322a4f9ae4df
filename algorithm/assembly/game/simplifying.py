"""A mesh with fewer triangles, and its silhouette, UVs, colors and materials."""

from dataclasses import dataclass, replace

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, dots, marked, rows, runs, sum_by, unit
from ...geometry.mesh import Mesh
from .collapsing import Triangles, collapsed
from .linking import SAME_PLACE, alike, fans_of, size_of

CREASE = np.cos(np.radians(55))
"""New faces that meet at more than this are shaded apart."""


@dataclass(frozen=True, eq=False)
class Simplified:
    """`faces` (F,) are the old faces that the `mesh`'s come from, in ascending order. Its corners
    are about where the old `corners` (C,) were."""

    mesh: Mesh
    faces: Ints
    corners: Ints


def simplified(
    mesh: Mesh,
    wanted: int,
    tolerance: float = np.inf,
    free: Bools | None = None,
    parts: Ints | None = None,
) -> Simplified:
    """With `wanted` triangles or a few less, as far as the `tolerance` of `collapsed` allows; that
    is in the mesh's size squared. Only faces that are `free` (F,) change, and different `parts`
    (F,) are never joined. A polygon that does not change stays one."""
    free = np.ones(mesh.face_count, dtype=bool) if free is None else free
    parts = np.zeros(mesh.face_count, dtype=int) if parts is None else parts
    points = (mesh.points - mesh.bounds.mean(axis=0)) / size_of(mesh)
    places = alike(np.column_stack([points, parts[mesh.corner_faces]]), SAME_PLACE)
    firsts, vertices = np.unique(places, return_inverse=True)
    tiles = mesh.triangle_corners
    ends = vertices[tiles]
    numbers = np.flatnonzero(free[mesh.triangle_faces] & (ends != ends[:, [1, 2, 0]]).all(axis=1))
    if not len(numbers):
        return Simplified(mesh, np.arange(mesh.face_count), np.arange(len(mesh.corners)))
    fixed = marked(vertices[~free[mesh.corner_faces]], len(firsts))
    wanted -= int((mesh.face_sizes[~free] - 2).sum())
    whole = Triangles(ends[numbers], _wedges(mesh, vertices)[tiles[numbers]], numbers)
    settled, left = collapsed(points[firsts], whole, fixed, wanted, tolerance)
    moves = (settled - points[firsts]) * size_of(mesh)
    return _rebuilt(mesh, left, places, firsts[left.vertices], free, moves[vertices])


def _wedges(mesh: Mesh, vertices: Ints) -> Ints:
    """(C,) the first corner at the same vertex with the same look."""
    slots = mesh.face_materials[mesh.corner_faces]
    return alike(
        np.column_stack([vertices, slots, *mesh.uvs.values(), *mesh.colors.values()]), 1e-4
    )


def _rebuilt(
    mesh: Mesh, left: Triangles, places: Ints, ends: Ints, free: Bools, moves: Floats
) -> Simplified:
    """`places` (C,) and the triangles' `ends` (T, 3) are the first corners at their vertices.
    Each corner `moves` (C, 3)."""
    parents = mesh.triangle_faces[left.numbers]
    unmoved = (ends == places[mesh.triangle_corners[left.numbers]]).all(axis=1)
    intact = ~free | (np.bincount(parents, unmoved, mesh.face_count) == mesh.face_sizes - 2)
    new, kept = ~intact[parents], np.flatnonzero(intact[mesh.corner_faces])
    faces = np.append(np.flatnonzero(intact), parents[new])
    sizes = np.append(mesh.face_sizes[intact], np.full(new.sum(), 3))
    order = np.argsort(faces, kind="stable")
    picked = runs((np.cumsum(sizes) - sizes)[order], sizes[order])
    faces, sizes = faces[order], sizes[order]
    corners, looks = (np.append(kept, each[new])[picked] for each in (ends, left.wedges))
    # Where faces are free, seams are closed, so that new faces and old ones share vertices.
    owners = np.where(free[faces].repeat(sizes), places[corners], corners)
    _, firsts, numbers = np.unique(mesh.corners[owners], return_index=True, return_inverse=True)
    points = (mesh.points + moves)[owners[firsts]]
    light = mesh.rebuilt(points, numbers, sizes, faces, lambda all_: rows(all_, looks))
    if mesh.normals is not None:
        anew = _normals(light, ~intact[faces], _is_flat(mesh)[faces])
        normals = np.where(free[faces].repeat(sizes)[:, None], anew, light.corner_normals)
        light = replace(light, normals=normals)
    return Simplified(light, faces, corners)


def _is_flat(mesh: Mesh) -> Bools:
    bent = dots(mesh.corner_normals, rows(mesh.face_normals, mesh.corner_faces)) < 0.9999
    return ~mesh.any_corner(bent)


def _normals(mesh: Mesh, changed: Bools, flat: Bools) -> Floats:
    """(C, 3) anew round the `changed` faces, or a face would be shaded like the bevel that it has
    swallowed. A fan of faces that all were `flat` stays so."""
    faces, normals = mesh.corner_faces, mesh.face_normals

    def is_smooth(one: Ints, other: Ints) -> Bools:
        return (dots(normals[one], normals[other]) > CREASE) & ~(flat[one] & flat[other])

    fans = fans_of(mesh, is_smooth)
    means = unit(sum_by(fans, rows(mesh.face_vectors, faces), fans.max() + 1))[fans]
    renewed = (np.bincount(fans, changed[faces]) > 0)[fans] & means.any(axis=1)
    return np.where(renewed[:, None], means, mesh.corner_normals)
