"""Which faces of a UV map lie on others, found along scanlines."""

import numpy as np

from ...geometry.arrays import TINY, Bools, Floats, Ints, marked, norms, rows, runs
from ...geometry.mesh import Mesh

LINES = 1024
"""Across the map. What overlaps only between two of them shares no texel of a lightmap."""
GRAZING = 1e-6
MOST_SPANS = 4_000_000
"""Only a map with layer upon layer has more, and fewer lines find those."""


def uv_areas(mesh: Mesh, uvs: Floats) -> Floats:
    """(F,) for `uvs` (C, 2)."""
    return np.bincount(mesh.triangle_faces, _doubled_areas(mesh, uvs), mesh.face_count) / 2


def collapsed(mesh: Mesh, uvs: Floats) -> Bools:
    """(F,) the faces of which a triangle has no area in the map, for its share of the surface.

    A bent face may have some area and yet stand partly on edge.
    """
    real = norms(mesh.triangle_vectors)
    flat = _doubled_areas(mesh, uvs) < 2e-5 * real / (real.sum() + TINY)
    return np.bincount(mesh.triangle_faces, flat * real, mesh.face_count) > 0.01 * mesh.face_areas


def _doubled_areas(mesh: Mesh, uvs: Floats) -> Floats:
    first, second, third = (rows(uvs, each) for each in mesh.triangle_corners.T)
    one, other = second - first, third - first
    return np.abs(one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0])


def overlapping(mesh: Mesh, uvs: Floats, among: Bools) -> Bools:
    """(F,) faces `among` (F,) that begin on another of them. The rest are clear of each other."""
    faces, lines, starts, stops = spans(mesh, uvs, among, LINES)
    width = 2 * np.abs(uvs).max() + 1
    starts, stops = starts + lines * width, stops + lines * width
    order = np.argsort(starts)
    faces, starts, stops = faces[order], starts[order], stops[order]
    reach = np.minimum(np.maximum.accumulate(stops)[:-1], stops[1:])
    return marked(faces[1:][starts[1:] < reach - GRAZING], mesh.face_count)


def spans(mesh: Mesh, uvs: Floats, among: Bools, count: int) -> tuple[Ints, Ints, Floats, Floats]:
    """Where `count` level lines per unit cross the faces `among` (F,): (n,) each of the face, the
    line's number, and the lowest and highest u."""
    triangles = np.flatnonzero(among[mesh.triangle_faces])
    corners = rows(mesh.triangle_corners, triangles)
    corners = np.take_along_axis(corners, np.argsort(uvs[:, 1][corners], axis=1), axis=1).T
    us, vs = uvs[:, 0][corners], uvs[:, 1][corners]
    vs = vs * min(count, MOST_SPANS / max((vs[2] - vs[0]).sum(), 1)) - 0.4871  # Off any grid.
    lines = np.ceil(vs).astype(int)
    slopes = (us[[2, 1, 2]] - us[[0, 0, 1]]) / (vs[[2, 1, 2]] - vs[[0, 0, 1]]).clip(1e-9)
    bases = us[[0, 0, 1]] - slopes * vs[[0, 0, 1]]
    # The lower halves of all triangles, and then their upper halves.
    counts = np.diff(lines, axis=0).ravel()
    at = runs(lines[:2].ravel(), counts)
    long = np.tile(bases[0], 2).repeat(counts) + np.tile(slopes[0], 2).repeat(counts) * at
    short = bases[1:].ravel().repeat(counts) + slopes[1:].ravel().repeat(counts) * at
    faces = np.tile(mesh.triangle_faces[triangles], 2).repeat(counts)
    return faces, at, np.minimum(long, short), np.maximum(long, short)
