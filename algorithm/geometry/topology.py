"""How faces hang together: welding, loose parts, shared and open edges."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from .arrays import Bools, Floats, Ints
from .mesh import Mesh

WELD = 2e-6
"""Open vertices closer than this, in a mesh of unit size, are one."""


def components(count: int, first: Ints, second: Ints) -> Ints:
    """(count,) a label for each node, equal where the links `first`-`second` connect them."""
    links = sparse.coo_matrix((np.ones(len(first), dtype=bool), (first, second)), (count, count))
    return csgraph.connected_components(links, directed=False)[1].astype(int)


def renumbered(labels: Ints) -> Ints:
    """The same grouping, numbered from zero without gaps."""
    return np.unique(labels, return_inverse=True)[1]


def grid_cells(points: Floats, size: float) -> Ints:
    """(n,) one number for the grid cell of each point within 2^20 cells of the origin."""
    cells = np.floor(points / size + 0.5).astype(np.int64)
    return (cells[:, 0] << 42) + (cells[:, 1] << 21) + cells[:, 2]


def edge_numbers(mesh: Mesh) -> Ints:
    """(C,) the undirected edge that leaves each corner."""
    start, end = mesh.corners.astype(np.int64), mesh.corners[mesh.next_corners]
    return renumbered(np.minimum(start, end) * len(mesh.vertices) + np.maximum(start, end))


def unpaired(mesh: Mesh, among: Bools | None = None) -> Bools:
    """(C,) corners whose edge no face runs back along. `among` (F,) limits the faces counted."""
    edges = edge_numbers(mesh)
    direction = np.sign(mesh.corners[mesh.next_corners] - mesh.corners)
    if among is not None:
        direction = direction * among[mesh.corner_faces]
    return np.bincount(edges, direction)[edges] * direction > 0


def twins(mesh: Mesh) -> tuple[Ints, Ints]:
    """The two corners of each edge that has exactly two faces, wound alike."""
    edges = edge_numbers(mesh)
    shared = np.flatnonzero(np.bincount(edges)[edges] == 2)
    first, second = shared[np.argsort(edges[shared], kind="stable")].reshape(-1, 2).T
    opposed = mesh.corners[first] != mesh.corners[second]
    return first[opposed], second[opposed]


def loose_parts(mesh: Mesh) -> Ints:
    """(F,) a label for each face, equal where shared vertices connect them."""
    labels = components(len(mesh.vertices), mesh.corners, mesh.corners[mesh.next_corners])
    return renumbered(labels[mesh.corners[mesh.face_starts]])


def weld(mesh: Mesh) -> Mesh:
    """Close the seams of a unit-sized mesh. Closed parts that only touch stay apart."""
    seam = np.unique(mesh.corners[unpaired(mesh)])
    cells = grid_cells(mesh.vertices[seam], WELD)
    _, firsts, same = np.unique(cells, return_index=True, return_inverse=True)
    merged = np.arange(len(mesh.vertices))
    merged[seam] = seam[firsts][same]
    welded = replace(mesh, corners=merged[mesh.corners])
    distinct = welded.corners != welded.corners[mesh.next_corners]
    sizes = np.bincount(mesh.corner_faces[distinct], minlength=mesh.face_count)
    kept = np.flatnonzero(distinct & (sizes >= 3)[mesh.corner_faces])
    return welded.from_corners(kept, sizes[sizes >= 3])


def chains(mesh: Mesh, corners: Ints) -> list[Ints]:
    """The edges that leave `corners`, strung together. Each chain lists a corner per vertex."""
    starts = mesh.corners[corners].tolist()
    ends = mesh.corners[mesh.next_corners[corners]].tolist()
    leaving: dict[int, list[int]] = {}
    for edge, vertex in enumerate(starts):
        leaving.setdefault(vertex, []).append(edge)
    found = []
    for vertex in sorted(set(starts) - set(ends)) + starts:
        path: list[int] = []
        reached: dict[int, int] = {}
        while leaving.get(vertex):
            reached[vertex] = len(path)
            path.append(leaving[vertex].pop())
            vertex = ends[path[-1]]
            if vertex in reached:  # Loops that share a vertex come apart here.
                loop = path[reached[vertex] :]
                del path[reached[vertex] :]
                for edge in loop:
                    del reached[starts[edge]]
                found.append(corners[loop])
        if path:
            found.append(np.append(corners[path], mesh.next_corners[corners[path[-1]]]))
    return [chain for chain in found if len(chain) >= 3]
