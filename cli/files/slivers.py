"""A mesh without its faces of no area, and with no crack where they were."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import Bools, Floats, Ints, dots, marked, norms, runs

SPECK = 1e-12
"""No area to speak of, in the model's diagonals squared."""

Cracks = dict[tuple[int, int], Ints]
"""The vertices along a crack, by each of its edges as the face beside it has that."""
Ring = list[tuple[int, int]]
"""A face's vertices, each with the old corner that it is at, or along whose edge it lies."""


def without_area(mesh: Mesh) -> Bools:
    """(F,) which faces are mere lines or points."""
    from ...algorithm.geometry.topology import slivers  # SciPy, which reading does without.

    return slivers(mesh) | (mesh.face_areas <= SPECK * (np.ptp(mesh.bounds, axis=0) ** 2).sum())


def in_single_precision(mesh: Mesh) -> Mesh:
    """As most formats store it, which flattens some faces that were only thin."""
    return replace(mesh, vertices=mesh.vertices.astype(np.float32).astype(float))


def with_area(mesh: Mesh) -> tuple[Mesh, Ints, Ints]:
    """The faces with area; (F,) the face that each is from; (C,) the nearest old corners.

    Flat faces seal a crack whose two sides have different vertices. Each side takes over the
    other's.
    """
    thin = without_area(mesh)
    if not thin.any():
        return mesh, np.arange(mesh.face_count), np.arange(len(mesh.corners))
    cracks = _cracks(mesh, thin)
    ends = mesh.vertices_of(thin)[mesh.corners]
    beside = mesh.any_corner(ends & ends[mesh.next_corners]) & ~thin
    split = {face: _split(mesh, face, cracks) for face in np.flatnonzero(beside).tolist()}
    rings = [ring for some in split.values() for ring in some]
    rest = ~(thin | beside)
    kept = runs(mesh.face_starts[rest], mesh.face_sizes[rest])
    added = np.array([each for ring in rings for each in ring], dtype=int).reshape(-1, 2)
    vertices, starts = np.concatenate([np.c_[mesh.corners[kept], kept], added]).T
    sizes = np.append(mesh.face_sizes[rest], [len(ring) for ring in rings]).astype(int)
    parents = mesh.corner_faces[starts[np.cumsum(sizes) - sizes]]
    stops = mesh.next_corners[starts]
    along = _along(mesh.vertices[vertices], mesh.points[starts], mesh.points[stops])

    def carry(values: Floats) -> Floats:
        return values[starts] + along[:, None] * (values[stops] - values[starts])

    mended = mesh.rebuilt(mesh.vertices, vertices, sizes, parents, carry)
    faces = np.argsort(parents, kind="stable")
    if len(faces):
        faces = faces[~without_area(mended)[faces]]
    corners = runs(mended.face_starts[faces], sizes[faces])
    return mended.select(faces), parents[faces], np.where(along < 0.5, starts, stops)[corners]


def _cracks(mesh: Mesh, thin: Bools) -> Cracks:
    """Faces `thin` (F,) that share edges seal one crack."""
    from ...algorithm.geometry.topology import components, edge_numbers

    flat = mesh.bare().select(thin)
    long = norms(flat.points[flat.next_corners] - flat.points) > 0
    edges = flat.face_count + edge_numbers(flat)
    labels = components(edges.max() + 1, flat.corner_faces[long], edges[long])[flat.corner_faces]
    starts = mesh.corners[thin[mesh.corner_faces]]
    needed = marked(labels[mesh.vertices_of(~thin)[starts]], labels.max() + 1)[labels]
    sides = np.c_[starts[flat.next_corners], starts, labels][needed].tolist()
    lines: defaultdict[int, set[int]] = defaultdict(set)
    for _, vertex, label in sides:
        lines[label].add(vertex)
    listed = {label: np.array(sorted(each)) for label, each in lines.items()}
    return {(start, stop): listed[label] for start, stop, label in sides}


def _split(mesh: Mesh, face: int, cracks: Cracks) -> list[Ring]:
    """The face with the vertices of `cracks` that lie on its edges. Triangles stay triangles."""
    corners = range(mesh.face_starts[face], mesh.face_starts[face] + mesh.face_sizes[face])
    waiting, done = [[(int(mesh.corners[each]), each) for each in corners]], []
    while waiting:
        ring = waiting.pop()
        edges = [(ring[at - 1][0], ring[at][0]) for at in range(len(ring))]
        at = next((at for at, edge in enumerate(edges) if edge in cracks), None)
        if at is None:
            done.append(ring)
            continue
        start, stop = edges[at]
        inner = _between(mesh.vertices, start, stop, cracks.pop((start, stop)))
        if not len(inner):
            waiting.append(ring)
            continue
        half = len(inner) // 2
        vertex = int(inner[half])
        cracks[start, vertex], cracks[vertex, stop] = inner[:half], inner[half + 1 :]
        middle = (vertex, ring[at - 1][1])
        if len(ring) == 3:
            waiting += [[ring[at - 1], middle, ring[at - 2]], [middle, ring[at], ring[at - 2]]]
        else:
            waiting.append([*ring[:at], middle, *ring[at:]])
    return done


def _between(vertices: Floats, start: int, stop: int, among: Ints) -> Ints:
    """Those that lie on the edge between two vertices, in order."""
    edge = vertices[stop] - vertices[start]
    along = _along(vertices[among], vertices[start], vertices[stop])
    off = norms(vertices[among] - vertices[start] - along[:, None] * edge)
    inside = (along > 1e-6) & (along < 1 - 1e-6) & (off < 1e-3 * norms(edge))
    return among[inside][np.argsort(along[inside])]


def _along(points: Floats, starts: Floats, stops: Floats) -> Floats:
    """(n,) how far each point is from its start to its stop, from 0 to 1."""
    edges = stops - starts
    return np.clip(
        dots(points - starts, edges) / dots(edges, edges).clip(np.finfo(float).tiny), 0, 1
    )
