"""How faces hang together: welding, loose parts, shared and open edges."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from .arrays import Bools, Floats, Ints, dots, marked, rows, runs
from .mesh import Mesh

WELD = 2e-6
"""Open vertices closer than this, in a mesh of unit size, are one."""
_TABLE_PER_LABEL = 32
"""Up to this many entries for each label, a table is quicker than sorting."""


def components(count: int, first: Ints, second: Ints) -> Ints:
    """(count,) a label for each node, equal where the links `first`-`second` connect them."""
    links = sparse.coo_array((np.ones(len(first)), (first, second)), (count, count))
    links.has_canonical_format = True  # Repeated links do no harm, and sorting them out is slow.
    return _labels(links.tocsr())


def _labels(links: sparse.csr_array) -> Ints:
    return csgraph.connected_components(links, directed=False)[1].astype(int)


def renumbered(labels: Ints) -> Ints:
    """The same grouping, numbered from zero without gaps."""
    if not len(labels) or labels.min() < 0 or labels.max() > _TABLE_PER_LABEL * len(labels):
        return np.unique(labels, return_inverse=True)[1]
    used = np.flatnonzero(marked(labels, labels.max() + 1))
    numbers = np.zeros(used[-1] + 1, dtype=int)
    numbers[used] = np.arange(len(used))
    return numbers[labels]


def grid_cells(points: Floats, size: float) -> Ints:
    """(n,) one number for the grid cell of each point within 2^20 cells of the origin."""
    cells = np.floor(points / size + 0.5).astype(np.int64)
    return (cells[:, 0] << 42) + (cells[:, 1] << 21) + cells[:, 2]


def pair_numbers(major: Ints, minor: Ints) -> Ints:
    """(n,) a number for each distinct pair, without gaps. `major` is an index, such as a vertex."""
    order, fresh = _sorted_pairs(major, minor)
    numbers = np.zeros(len(order), dtype=int)
    numbers[order] = np.cumsum(fresh) - 1
    return numbers


def _sorted_pairs(major: Ints, minor: Ints) -> tuple[Ints, Bools]:
    """(n,) the order that sorts the pairs, and (n,) which in that order differ from the last."""
    # A sparse matrix sorts by counting rows, and then only within each: several times quicker.
    minor = minor - minor.min(initial=0)
    shape = major.max(initial=0) + 1, minor.max(initial=0) + 1
    entries = sparse.coo_array((np.arange(len(major)), (major, minor)), shape)
    entries.has_canonical_format = True  # Or equal pairs would be added up.
    table = entries.tocsr()
    table.has_sorted_indices = False
    table.sort_indices()
    new_row = marked(table.indptr, len(major) + 1)[:-1]
    return table.data, new_row | (np.diff(table.indices, prepend=-1) != 0)


def _edges(mesh: Mesh) -> tuple[Ints, Ints]:
    ends = mesh.corners, mesh.corners[mesh.next_corners]
    return np.minimum(*ends), np.maximum(*ends)


def edge_numbers(mesh: Mesh) -> Ints:
    """(C,) the undirected edge that leaves each corner."""
    return pair_numbers(*_edges(mesh))


def unpaired(mesh: Mesh, among: Bools | None = None) -> Bools:
    """(C,) corners whose edge no face runs back along. `among` (F,) limits the faces counted."""
    direction = np.sign(mesh.corners[mesh.next_corners] - mesh.corners)
    if among is not None:
        direction = direction * among[mesh.corner_faces]
    edges = edge_numbers(mesh)
    return np.bincount(edges, direction)[edges] * direction > 0


def shared_edges(mesh: Mesh) -> tuple[Ints, Ints]:
    """The two corners of each edge that has exactly two faces."""
    order, fresh = _sorted_pairs(*_edges(mesh))
    starts = np.append(np.flatnonzero(fresh), len(order))
    pairs = starts[:-1][np.diff(starts) == 2]
    return order[pairs], order[pairs + 1]


def twins(mesh: Mesh) -> tuple[Ints, Ints]:
    """The two corners of each edge that has exactly two faces, wound alike."""
    first, second = shared_edges(mesh)
    opposed = mesh.corners[first] != mesh.corners[second]
    return first[opposed], second[opposed]


def face_keys(mesh: Mesh, names: Ints | None = None, directed: bool = False) -> Ints:
    """(F,) a hash of each face's edges. Vertices with equal `names` (V,) count as one."""
    codes = np.random.default_rng(0).integers(2**63, size=(2, len(mesh.vertices)))
    corners = mesh.corners if names is None else names[mesh.corners]
    edges = codes[0][corners] * codes[int(directed)][corners[mesh.next_corners]]
    return np.add.reduceat(edges, mesh.face_starts)


def first_alike(keys: Ints) -> Ints:
    """(n,) for each key, the index of the first that equals it."""
    _, firsts, same = np.unique(keys, return_index=True, return_inverse=True)
    return firsts[same]


def is_first(keys: Ints) -> Bools:
    """(n,) false for a key that came before."""
    return first_alike(keys) == np.arange(len(keys))


def slivers(mesh: Mesh) -> Bools:
    """(F,) the faces that are mere lines or points."""
    sides = mesh.sides
    return mesh.face_areas <= 1e-6 * np.add.reduceat(dots(sides, sides), mesh.face_starts)


def loose_parts(mesh: Mesh) -> Ints:
    """(F,) a label for each face, equal where shared vertices connect them."""
    # The vertices, then the faces, are nodes. The corners are a sparse matrix of links as they are.
    count = len(mesh.vertices) + mesh.face_count
    starts = np.concatenate(
        [np.zeros(len(mesh.vertices), int), mesh.face_starts, [len(mesh.corners)]]
    )
    links = sparse.csr_array((np.ones(len(mesh.corners)), mesh.corners, starts), (count, count))
    return renumbered(_labels(links)[len(mesh.vertices) :])


def separated(mesh: Mesh, parts: Ints) -> Iterator[Mesh]:
    """Each of the `loose_parts` (F,) as a bare mesh; `select` is too slow for thousands."""
    owners = np.full(len(mesh.vertices), parts.max() + 1)
    owners[mesh.corners] = parts[mesh.corner_faces]
    face_groups, vertex_groups = (
        np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels)))
        for labels in (parts, owners)
    )
    numbers = np.zeros_like(owners)
    for faces, vertices in zip(face_groups[:-1], vertex_groups, strict=False):
        numbers[vertices] = np.arange(len(vertices))
        sizes = mesh.face_sizes[faces]
        corners = numbers[mesh.corners[runs(mesh.face_starts[faces], sizes)]]
        points = rows(mesh.vertices, vertices)
        yield Mesh(points, corners, sizes, mesh.face_materials[faces], mesh.materials)


def weld(mesh: Mesh) -> Mesh:
    """Close the seams of a unit-sized mesh. Closed parts that only touch stay apart."""
    # Neither the winding nor a doubled face says anything about whether an edge is open.
    edges = edge_numbers(mesh)
    counts = np.bincount(edges, is_first(face_keys(mesh))[mesh.corner_faces]).astype(int)
    rim = np.flatnonzero((counts & 1)[edges])
    ends = mesh.corners[np.append(rim, mesh.next_corners[rim])]
    seam = np.flatnonzero(marked(ends, len(mesh.vertices)))
    merged = np.arange(len(mesh.vertices))
    merged[seam] = seam[first_alike(grid_cells(rows(mesh.vertices, seam), WELD))]
    corners = merged[mesh.corners]
    distinct = corners != corners[mesh.next_corners]
    sizes = np.bincount(mesh.corner_faces[distinct], minlength=mesh.face_count)
    kept = np.flatnonzero(distinct & (sizes >= 3)[mesh.corner_faces])
    return replace(mesh, corners=corners).from_corners(kept, sizes[sizes >= 3])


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
