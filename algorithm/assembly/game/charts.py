"""Faces laid flat in charts, and the charts packed into a square."""

import numpy as np

from ...geometry.arrays import TINY, Bools, Floats, Ints, boxes_by, rows, sum_by
from ...geometry.mesh import Mesh
from .linking import alike, islands, welded
from .overlap import collapsed, overlapping, uv_areas

AS_GIVEN, PROJECTED, ALONE, ROUND = range(4)
"""How a face is laid flat: on its old island, with its neighbors along an axis, by itself, or
as a regular polygon, if it is so twisted that it lies on itself or on edge."""
GUTTER = 1 / 128
"""Between charts: two texels of a small lightmap, unless there are too many charts for that."""
MOST_TRIES = 5
WIDTHS = (1.0, 1.06, 1.12, 1.2, 1.3)


def laid_out(mesh: Mesh, uvs: Floats, usable: Bools) -> Floats:
    """(C, 2) in the unit square, at one scale and without overlap. The faces whose `uvs` (C, 2)
    are `usable` (F,) keep their islands."""
    ways, everything = np.where(usable, AS_GIVEN, PROJECTED), np.ones(mesh.face_count, dtype=bool)
    vertices = welded(mesh)[mesh.corners]
    for _ in range(MOST_TRIES):
        packed = _packed(mesh, *_charts(mesh, vertices, uvs, ways))
        clashing = overlapping(mesh, packed, everything) | collapsed(mesh, packed)
        clashing &= ways < ROUND
        if not clashing.any():
            break
        ways = ways + clashing
    return packed


def _charts(mesh: Mesh, vertices: Ints, uvs: Floats, ways: Ints) -> tuple[Ints, Floats]:
    """(F,) each face's chart, and (C, 2) the corners in it, at the scale of the mesh."""
    faces, normals = mesh.corner_faces, mesh.face_normals
    axes = np.abs(normals * (1.002, 1.001, 1)).argmax(axis=1)
    is_back = normals[np.arange(len(axes)), axes] < 0
    across = (axes[:, None] + np.where(is_back[:, None], (2, 1), (1, 2))) % 3
    given = (ways == AS_GIVEN)[faces, None]
    flat = np.where(given, uvs, np.take_along_axis(mesh.points, rows(across, faces), axis=1))
    turns = np.arange(len(faces)) / mesh.face_sizes[faces]
    if (round_ := (ways == ROUND)[faces]).any():
        flat[round_] = _pairs(np.exp(2j * np.pi * turns[round_]))
    kinds = np.choose(ways.clip(max=ALONE), [-1, 2 * axes + is_back, 6 + np.arange(len(ways))])
    charts = islands(mesh, alike(np.column_stack([vertices, kinds[faces], uvs * given]), 1e-5))
    real, laid = (np.bincount(charts, each) for each in (mesh.face_areas, uv_areas(mesh, flat)))
    return charts, flat * np.sqrt(real / laid.clip(TINY**2))[charts[faces], None]


def _packed(mesh: Mesh, charts: Ints, flat: Floats) -> Floats:
    owners = charts[mesh.corner_faces]
    flat, sizes = _lying(owners, flat)
    side = np.sqrt(sizes.prod(axis=1).sum())
    gutter = side * min(1.4 * GUTTER, 0.3 / np.sqrt(len(sizes))) + TINY
    places, side = _shelved(sizes + gutter)
    return (flat + rows(places, owners) + gutter / 2) / side


def _lying(owners: Ints, flat: Floats) -> tuple[Floats, Floats]:
    """The corners (C, 2) with each chart at the origin, long side down, and their sizes (n, 2)."""
    count = owners.max() + 1
    middles = sum_by(owners, flat, count) / np.bincount(owners)[:, None]
    points = (flat - rows(middles, owners)) @ (1, 1j)
    doubled = sum_by(owners, _pairs(points**2), count) @ (1, 1j)
    turns = np.array([np.ones(count), np.exp(-0.5j * np.angle(doubled))])
    sizes = np.array([np.ptp(boxes_by(owners, _pairs(points * e[owners])), axis=0) for e in turns])
    best = (sizes.prod(axis=2) * [[0.95], [1]]).argmin(axis=0), np.arange(count)
    turn = turns[best] * np.where(sizes[best][:, 1] > sizes[best][:, 0], 1j, 1)
    turned = _pairs(points * turn[owners])
    low, high = boxes_by(owners, turned)
    return turned - rows(low, owners), high - low


def _pairs(points: np.ndarray) -> Floats:
    return np.column_stack([points.real, points.imag])


def _shelved(sizes: Floats) -> tuple[Floats, float]:
    """Places (n, 2) for boxes of these `sizes`, and the side of the square that holds them."""
    order = np.argsort(-sizes[:, 1], kind="stable")
    least = max(np.sqrt(sizes.prod(axis=1).sum()), sizes[:, 0].max())
    tries = [_rows_of(sizes[order], least * each) for each in WIDTHS]
    places = min(tries, key=lambda each: (each + sizes[order]).max())[np.argsort(order)]
    return places, float((places + sizes).max())


def _rows_of(sizes: Floats, width: float) -> Floats:
    """The tallest come first."""
    edges = np.append(0, np.cumsum(sizes[:, 0]))
    places, first, height = np.zeros_like(sizes), 0, 0.0
    while first < len(sizes):
        last = max(int(np.searchsorted(edges, edges[first] + width, "right")) - 1, first + 1)
        places[first:last, 0], places[first:last, 1] = edges[first:last] - edges[first], height
        first, height = last, height + sizes[first, 1]
    return places
