"""Functional compatibility by graph kernels (section 5.1, Eqs. 1 to 8)."""

import numpy as np
from scipy.spatial.distance import cdist

from ..analysis.descriptors import COLUMNS
from ..analysis.graph import Graph
from ..assembly.assembly import Assembly
from ..geometry.arrays import Floats, Ints
from ..geometry.sampling import pick
from .parameters import KernelParameters


def base_kernel(one: Floats, other: Floats, weights: Floats, sigmas: Floats) -> Floats:
    """Eqs. 2 and 3: (n, m) weighted radial basis functions between two sets of features."""
    total = np.zeros((len(one), len(other)), dtype=np.float32)
    for columns, weight, sigma in zip(COLUMNS.values(), weights, sigmas, strict=True):
        squares = cdist(one[:, columns], other[:, columns], "sqeuclidean").astype(np.float32)
        total += np.float32(weight) * np.exp(squares * np.float32(-0.5 / sigma**2))
    return total


def walk_counts(graph: Graph, longest: int) -> Floats:
    """(longest + 1, n) how many walks of each length leave each node, and at least one."""
    steps = graph.links.sum(axis=0).astype(float)
    counts = [np.ones(len(steps))]
    for _ in range(longest):
        counts.append(steps @ counts[-1])
    return np.maximum(counts, 1)


def kernel(one: Graph, other: Graph, parameters: KernelParameters) -> Floats:
    """Eqs. 1 and 4: (n, m) the similarity of the walks that leave two nodes.

    Each length's term is divided by both nodes' numbers of walks, or well-connected nodes would
    swamp the rest. Being a product of one factor per node, that keeps the kernel definite.
    """
    nodes = base_kernel(
        one.features, other.features, parameters.node_weights, parameters.node_sigmas
    ).astype(float)
    edges = [
        base_kernel(mine, theirs, parameters.edge_weights, parameters.edge_sigmas)
        for mine, theirs in zip(one.edge_features, other.edge_features, strict=True)
    ]
    longest = len(parameters.walk_weights) - 1
    counts = walk_counts(one, longest)[:, :, None] * walk_counts(other, longest)[:, None, :]
    walks = [nodes]
    for _ in range(longest):
        walks.append(nodes * _step(one, other, edges, walks[-1]))
    return np.tensordot(parameters.walk_weights, np.array(walks) / counts, axes=1)


def _step(one: Graph, other: Graph, edges: list[Floats], shorter: Floats) -> Floats:
    """The sum in Eq. 1, for all pairs at once, as products with incidence matrices."""
    rows, columns = np.eye(len(one.features)), np.eye(len(other.features))
    total = np.zeros_like(shorter)
    for (p, p_next), (q, q_next), alike in zip(one.edges, other.edges, edges, strict=True):
        total += rows[p].T @ (alike * shorter[p_next][:, q_next]) @ columns[q]
    return total


def similarities(one: Graph, other: Graph, parameters: KernelParameters) -> Floats:
    """Eq. 5: (n, m) the kernel, normalized to lie between 0 and 1."""
    mine, theirs = (kernel(graph, graph, parameters).diagonal() for graph in (one, other))
    return kernel(one, other, parameters) / np.sqrt(np.outer(mine, theirs))


def to_distance(similarity: Floats) -> Floats:
    """Eq. 6 on the normalized kernel: from 0 for the same job to the root of 2."""
    return np.sqrt(np.maximum(2 - 2 * similarity, 0))


def best_pair(distances: Floats, rows: Ints, columns: Ints) -> tuple[int, int]:
    """Eq. 7: the two members that make two symmetry groups as compatible as they are."""
    row, column = divmod(int(distances[np.ix_(rows, columns)].argmin()), len(columns))
    return int(rows[row]), int(columns[column])


def shape_distance(assembly: Assembly, parameters: KernelParameters) -> float:
    """Eq. 8: the most that any element of the target has changed its job in `assembly`.

    Elements that were only part of what was replaced have no counterpart, and are left out.
    """
    target = assembly.target
    inside = target.overlap[:, assembly.removed]
    holds = target.overlap[assembly.removed].T > 0.9
    standing = ((inside < 0.1) | holds).all(axis=1)
    incoming = [piece.samples for piece in assembly.pieces]
    features = target.graph.features.copy()
    for index in np.flatnonzero(standing & holds.any(axis=1)):
        parts = [target.surface.samples[target.elements[index].mask & assembly.kept]]
        parts += [incoming[held] for held in np.flatnonzero(holds[index])]
        points = np.concatenate([part.points for part in parts])
        features[index] = target.describe(points[pick(np.hstack([p.areas for p in parts]), 256)])
    before, after = (
        target.graph.among(standing),
        Graph(features, target.graph.links).among(standing),
    )
    return float(to_distance(similarities(before, after, parameters).diagonal()).max(initial=0))
