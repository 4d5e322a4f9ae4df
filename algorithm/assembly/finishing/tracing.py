"""Trace a result's corners back to the target mesh."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.spatial import cKDTree

from ...analysis.repair.proxy import Proxy
from ...geometry.arrays import Floats, Ints, dots, marked, rows, runs
from ...geometry.mesh import UNTAGGED, Mesh
from ...geometry.origins import Origins
from ...geometry.sampling import sample
from ...geometry.topology import grid_cells, is_first
from ...parts.element import Element
from ...parts.shape import Shape

START = "\0start"
"""A passing color layer: it takes each corner's first position through every cut and warp."""
MOST_TILES = 64
"""A larger n-gon is not searched triangle by triangle, which would take quadratic time."""
SPOTS = 20_000
SPACING = 0.004
"""Points that are nearer together lie by the same face, as well as the spots can tell."""
BLOCK = 2**15
"""Corners are weighted so many at a time, since all at once take 300 bytes each."""

Places = tuple[Ints, Floats]
"""For each corner, a face of the target's source (C,) and a canonical point near it (C, 3)."""


def traceable(shape: Shape, tags: Ints) -> Shape:
    """The shape, whose extracts remember where they were, and bear these `tags` (F,)."""
    colors = {**shape.mesh.colors, START: shape.mesh.points}
    return replace(shape, mesh=replace(shape.mesh, face_tags=tags, colors=colors))


def untraced(mesh: Mesh) -> tuple[Mesh, Floats]:
    """What came from a `traceable` shape, and (C, 3) where its corners were."""
    colors = dict(mesh.colors)
    starts = colors.pop(START)[:, :3]
    return replace(mesh, colors=colors), starts


def mesh_faces(target: Shape) -> Ints:
    """For each face of the target's source, the face of its mesh that it is."""
    faces = np.zeros(target.source.face_count, dtype=int)
    sources, firsts = np.unique(target.source_faces, return_index=True)
    faces[sources] = firsts
    return faces


def own_places(remains: Mesh, target: Shape) -> tuple[Mesh, Places]:
    """What came from the `traceable` target, now with the caller's tags, and where it was."""
    (remains, starts), faces = untraced(remains), np.asarray(remains.face_tags)
    made = faces == UNTAGGED
    places = faces[remains.corner_faces], starts.copy()
    if made.any():
        corners = made[remains.corner_faces]
        [near] = nearest_places([remains.select(made)], target, [])
        places[0][corners], places[1][corners] = near
    tags = target.source.face_tags
    tags = None if tags is None else tags[places[0][remains.face_starts]]
    return replace(remains, face_tags=tags), places


def nearest_places(
    pieces: Iterable[Mesh], target: Shape, replaced: Sequence[Element]
) -> Iterator[Places]:
    """On the elements that the pieces replaced, or anywhere on the target if there are none."""
    faces, tree = _spots(target.mesh, target.proxy, tuple(replaced))
    for piece in pieces:
        cells = grid_cells(piece.vertices, SPACING)
        _, firsts, alike = np.unique(cells, return_index=True, return_inverse=True)
        nearest = tree.query(rows(piece.vertices, firsts), eps=0.1)[1]
        yield target.source_faces[faces[nearest]][alike][piece.corners], piece.points


@lru_cache(maxsize=4)
def _spots(mesh: Mesh, proxy: Proxy, elements: tuple[Element, ...]) -> tuple[Ints, cKDTree]:
    """Points on the elements, and their faces. One part after another is tried in their place."""
    within = np.zeros(mesh.face_count, dtype=bool)
    for element in elements:
        within |= proxy.lifted(element.region).reach(mesh)
    spots = sample(mesh, SPOTS, within.astype(float) if within.any() else None)
    spots = spots[is_first(grid_cells(spots.points, SPACING))]
    return spots.faces, cKDTree(spots.points, leafsize=32, balanced_tree=False)


def origins(result: Mesh, places: Sequence[Places], target: Shape) -> Origins:
    """From the `places` of its corners, part after part."""
    source = target.source
    faces, points = (np.concatenate(each) for each in zip(*places, strict=True))
    canonical = source.vertices @ target.frame.matrix[:3, :3].T + target.frame.matrix[:3, 3]
    # The corners round a borrowed vertex are all at one place, which is weighted once.
    leaders = np.zeros(len(result.vertices), dtype=int)
    leaders[result.corners] = np.arange(len(faces))
    leaders = leaders[result.corners]
    apart = (faces != faces[leaders]) | ((points != rows(points, leaders)) @ np.ones(3, bool))
    leaders[apart] = np.flatnonzero(apart)
    leading = marked(leaders, len(faces))
    blends = _blends(source, canonical, faces[leading], rows(points, leading))
    numbers = (np.cumsum(leading) - 1)[leaders]
    return Origins(faces[result.face_starts], *(rows(each, numbers) for each in blends))


def _blends(source: Mesh, vertices: Floats, faces: Ints, points: Floats) -> tuple[Ints, Floats]:
    """For each place, three corners (n, 3) and their weights (n, 3), the heaviest first."""
    owners, tiles = _candidates(source, vertices, faces, points)
    corners = rows(source.triangle_corners, tiles)
    weights, misses = np.zeros(corners.shape), np.zeros(len(corners))
    for some in (np.s_[start : start + BLOCK] for start in range(0, len(owners), BLOCK)):
        ends = [rows(vertices, source.corners[column]) for column in corners[some].T]
        weights[some], misses[some] = _weights(rows(points, owners[some]), *ends)
    if len(owners) > len(faces):
        starts = np.searchsorted(owners, np.arange(len(faces)))
        least = np.flatnonzero(misses == np.minimum.reduceat(misses, starts)[owners])
        best = least[np.searchsorted(least, starts)]
        corners, weights = rows(corners, best), rows(weights, best)
    order = np.argsort(-weights, axis=1) + 3 * np.arange(len(faces))[:, None]
    return corners.take(order).astype(np.int32), weights.take(order).astype(np.float32)


def _candidates(source: Mesh, vertices: Floats, faces: Ints, points: Floats) -> tuple[Ints, Ints]:
    """Pairs of a place, in ascending order, and a triangle of its face that may hold it."""
    by_face = np.argsort(source.triangle_faces, kind="stable")
    counts = np.bincount(source.triangle_faces, minlength=source.face_count)
    firsts, lengths = (np.cumsum(counts) - counts)[faces], counts[faces]
    if (large := lengths > MOST_TILES).any():
        listed = np.flatnonzero(counts[source.triangle_faces[by_face]] > MOST_TILES)
        ends = vertices[source.triangles[by_face[listed]]].reshape(-1, 3)
        tree = cKDTree(np.column_stack([ends, source.triangle_faces[by_face[listed]].repeat(3)]))
        firsts[large] = listed[tree.query(np.column_stack([points[large], faces[large]]))[1] // 3]
    lengths = np.where(large, 1, lengths.clip(1))
    tiles = by_face[runs(firsts, lengths).clip(max=len(by_face) - 1)]
    return np.repeat(np.arange(len(faces)), lengths), tiles


def _weights(points: Floats, first: Floats, second: Floats, third: Floats) -> tuple[Floats, Floats]:
    """(n, 3) barycentric weights, held inside each triangle, and (n,) the squared miss."""
    one, other, offset = second - first, third - first, points - first
    a, b, c = dots(one, one), dots(one, other), dots(other, other)
    d, e = dots(offset, one), dots(offset, other)
    area = np.maximum(a * c - b * b, 1e-30)
    v, w = (c * d - b * e) / area, (a * e - b * d) / area
    weights = np.stack([1 - v - w, v, w], axis=1)
    weights[weights < 1e-5] = 0  # Rounding must not give a vertex a trace of its neighbor.
    weights /= (weights @ np.ones(3))[:, None]
    miss = offset - weights[:, 1:2] * one - weights[:, 2:] * other
    return weights, dots(miss, miss)
