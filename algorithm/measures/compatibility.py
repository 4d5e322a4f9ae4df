"""Functional compatibility by graph kernels (section 5.1, Eqs. 1 to 8)."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse

from ..assembly.assembly import Assembly
from ..geometry.arrays import Bools, Floats, Ints
from ..geometry.sampling import pick
from ..parts.descriptors import COLUMNS, LONGEST_WALK
from ..parts.graph import Graph
from ..parts.grouping import LEAST_SAMPLES
from ..parts.shape import Shape
from ..parts.table import row
from .parameters import KernelParameters

CERTAIN = 0.8
"""The labeller is seldom wrong above this chance."""


def squared_distances(one: Floats, other: Floats) -> Floats:
    """(14, n, m) float32, between two sets of features (n, d) and (m, d), by descriptor."""
    one, other = (np.ascontiguousarray(each.T, dtype=np.float32) for each in (one, other))
    squares = np.zeros((len(COLUMNS), one.shape[1], other.shape[1]), dtype=np.float32)
    for table, columns in zip(squares, COLUMNS.values(), strict=True):
        mine, theirs = one[columns], other[columns]
        if len(mine) == 1:
            np.square(mine.T - theirs, out=table)
        else:
            lengths = (mine * mine).sum(axis=0)[:, None] + (theirs * theirs).sum(axis=0)
            np.maximum(lengths - 2 * (mine.T @ theirs), 0, out=table)
    return squares


def radial_bases(squares: Floats, sigmas: Floats) -> Floats:
    """The terms of Eqs. 2 and 3 before they are weighted, from `squares` (14, k)."""
    exponents = squares * (-0.5 / sigmas**2).astype(np.float32)[:, None]
    # Far below this, results are denormal, and arithmetic on them is many times slower.
    return np.exp(np.maximum(exponents, -20, out=exponents), out=exponents)


def base_kernel(one: Floats, other: Floats, weights: Floats, sigmas: Floats) -> Floats:
    """Eqs. 2 and 3: (n, m) weighted radial basis functions between two sets of features."""
    bases = radial_bases(squared_distances(one, other).reshape(len(COLUMNS), -1), sigmas)
    return (weights.astype(np.float32) @ bases).reshape(len(one), len(other))


def walk_shares(one: Graph, other: Graph) -> Floats:
    """(6, n, m) what each length's term is multiplied by: one over both nodes' numbers of walks.

    Without it, well-connected nodes would swamp the rest. Being a product of one factor per node,
    it keeps the kernel definite.
    """
    return 1 / (one.walk_counts[:, :, None] * other.walk_counts[:, None, :])


def kernel(one: Graph, other: Graph, parameters: KernelParameters) -> Floats:
    """Eqs. 1 and 4: (n, m) the similarity of the walks that leave two nodes."""
    nodes = base_kernel(
        one.features, other.features, parameters.node_weights, parameters.node_sigmas
    ).astype(float)
    squares, starts, ends = edge_pairs(one, other)
    alike = parameters.edge_weights.astype(np.float32) @ radial_bases(
        squares, parameters.edge_sigmas
    )
    walks, _ = walk(nodes.ravel(), steps(alike.astype(float), starts, ends, nodes.size))
    terms = walks.reshape(len(walks), *nodes.shape) * walk_shares(one, other)
    return np.tensordot(parameters.walk_weights, terms, axes=1)


def edge_pairs(one: Graph, other: Graph) -> tuple[Floats, Ints, Ints]:
    """Each two edges of one type: their squared distances (14, k), and where they start and end.

    Starts and ends (k,) number the pairs of nodes, row by row. Two edges are as alike as their
    reverses, so only `one`'s forward edges are taken.
    """
    squares, starts, ends, width = [], [], [], len(other.features)
    for kind, ((p, p_next), (q, q_next)) in enumerate(zip(one.edges, other.edges, strict=True)):
        forward = p < p_next
        table = squared_distances(one.edge_features[kind][forward], other.edge_features[kind])
        squares.append(table.reshape(len(COLUMNS), -1))
        starts.append((p[forward, None] * width + q).ravel())
        ends.append((p_next[forward, None] * width + q_next).ravel())
    return np.hstack(squares), np.hstack(starts), np.hstack(ends)


def steps(alike: Floats, starts: Ints, ends: Ints, count: int) -> sparse.coo_array:
    """(count, count) symmetric: times this matrix is the sum in Eq. 1, for all pairs at once."""
    places = np.append(starts, ends), np.append(ends, starts)
    return sparse.coo_array((np.tile(alike, 2), places), (count, count))


def walk(nodes: Floats, step: sparse.coo_array) -> tuple[Floats, Floats]:
    """Eq. 1 from the node kernel (k,): its values (6, k), and the sums (5, k) inside them."""
    walks, sums = [nodes], []
    for _ in range(LONGEST_WALK):
        sums.append(np.ravel(step @ walks[-1]))
        walks.append(nodes * sums[-1])
    return np.array(walks), np.array(sums)


def similarities(one: Graph, other: Graph, parameters: KernelParameters) -> Floats:
    """Eq. 5: (n, m) the kernel, normalized to lie between 0 and 1."""
    mine, theirs = (kernel(graph, graph, parameters).diagonal() for graph in (one, other))
    return kernel(one, other, parameters) / np.sqrt(np.outer(mine, theirs))


@lru_cache(maxsize=1)
def element_similarities(target: Shape, exemplar: Shape, parameters: KernelParameters) -> Floats:
    """`similarities` of two shapes' elements, which every kind of edit asks for."""
    return similarities(target.graph, exemplar.graph, parameters)


def element_distances(target: Shape, exemplar: Shape, parameters: KernelParameters) -> Floats:
    """(n, m) the one score, as Eq. 6: the heatmap shows it, and the search obeys it."""
    jobs = ([(each.job, each.certainty) for each in shape.elements] for shape in (target, exemplar))
    return to_distance(element_similarities(target, exemplar, parameters) * affinities(*jobs))


def affinities(ours: Sequence[tuple[str, float]], theirs: Sequence[tuple[str, float]]) -> Floats:
    """(n, m) the chance that one element can stand in for another, from jobs and certainties."""
    allowed = np.array([[new in row(own).takes for new, _ in theirs] for own, _ in ours])
    own, new = (
        [min(certainty / CERTAIN, 1) ** 4 for _, certainty in jobs] for jobs in (ours, theirs)
    )
    return allowed.reshape(len(ours), len(theirs)) * np.outer(own, new)


def to_distance(similarity: Floats) -> Floats:
    """Eq. 6 on the normalized kernel: from 0 for the same job to the root of 2."""
    return np.sqrt(np.maximum(2 - 2 * similarity, 0))


def best_pair(distances: Floats, rows: Ints, columns: Ints) -> tuple[int, int]:
    """Eq. 7: the two members that make two symmetry groups as compatible as they are."""
    row, column = divmod(int(distances[np.ix_(rows, columns)].argmin()), len(columns))
    return int(rows[row]), int(columns[column])


def shape_distance(assembly: Assembly, parameters: KernelParameters) -> float:
    """Eq. 8: the most that any element of the target has changed its job in `assembly`."""
    target = assembly.target
    holds, standing = survivors(target, assembly.removed)
    successors = [change.pieces for change in assembly.changes for _ in change.removed]
    features = target.graph.features.copy()
    for index in np.flatnonzero(standing & holds.any(axis=1)):
        parts = [target.surface.samples[target.elements[index].mask & assembly.kept]]
        pieces = dict.fromkeys(p for n in np.flatnonzero(holds[index]) for p in successors[n])
        parts += [piece.samples for piece in pieces]
        points = np.concatenate([part.points for part in parts])
        if len(points) < LEAST_SAMPLES:  # It was removed, and only its neighbors can tell.
            standing[index] = False
            continue
        points = points[pick(np.hstack([p.areas for p in parts]), 256)]
        features[index] = target.describe(points, target.elements[index].chances)
    return drift(target.graph, features, standing, parameters)


def survivors(shape: Shape, removed: list[int]) -> tuple[Bools, Bools]:
    """(n, k) which elements hold each `removed` one, and (n,) which have a counterpart after.

    Elements that were only part of what was replaced have none.
    """
    holds = shape.overlap[removed].T > 0.9
    return holds, ((shape.overlap[:, removed] < 0.1) | holds).all(axis=1)


def drift(graph: Graph, features: Floats, among: Bools, parameters: KernelParameters) -> float:
    """The farthest that any node `among` (n,) is from itself, once all have these `features`."""
    before, after = graph.among(among), Graph(features, graph.links).among(among)
    return float(to_distance(similarities(before, after, parameters).diagonal()).max(initial=0))
