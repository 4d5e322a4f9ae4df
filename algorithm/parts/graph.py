"""The graph of a shape's elements: adjacency, symmetry and containment (section 4)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..analysis.surface import Surface
from ..geometry.arrays import Bools, Floats, Ints
from ..geometry.topology import components
from .descriptors import LONGEST_WALK, describe_edges
from .element import Element

EDGE_TYPES = ("adjacency", "symmetry", "containment")
CONTAINED = 0.9
DISJOINT = 0.03
MOST_NEIGHBORS = 4


@dataclass(frozen=True, eq=False)
class Graph:
    """features: (n, d) per node. links: (3, n, n), symmetric, one layer for each edge type."""

    features: Floats
    links: Bools

    @cached_property
    def edges(self) -> tuple[tuple[Ints, Ints], ...]:
        """Per type, the nodes that its directed edges leave and reach."""
        return tuple((*np.nonzero(layer),) for layer in self.links)  # type: ignore[misc]

    @cached_property
    def edge_features(self) -> tuple[Floats, ...]:
        """Per type, (m, d)."""
        return tuple(describe_edges(self.features[a], self.features[b]) for a, b in self.edges)

    @cached_property
    def walk_counts(self) -> Floats:
        """(6, n) how many walks of each length leave each node, and at least one."""
        steps = self.links.sum(axis=0).astype(float)
        counts = [np.ones(len(steps))]
        for _ in range(LONGEST_WALK):
            counts.append(steps @ counts[-1])
        return np.maximum(counts, 1)

    def among(self, nodes: Bools) -> "Graph":
        return Graph(self.features[nodes], self.links[:, nodes][:, :, nodes])


def overlaps(surface: Surface, elements: Sequence[Element]) -> Floats:
    """(n, n) the share of each row's element that lies in each column's."""
    masks = np.array([each.mask for each in elements], np.float32).reshape(-1, len(surface.samples))
    shared = (masks * surface.samples.areas.astype(np.float32)) @ masks.T
    return shared / shared.diagonal()[:, None]


def find_parents(elements: Sequence[Element], overlap: Floats) -> Ints:
    """(n,) the smallest larger element that holds each one, or -1."""
    areas = np.array([element.area for element in elements])
    holders = np.where((overlap > CONTAINED) & (areas > areas[:, None]), areas, np.inf)
    holders = np.column_stack([np.full(len(areas), 1e9), holders])
    return holders.argmin(axis=1) - 1


def find_links(
    surface: Surface, elements: Sequence[Element], groups: Ints, overlap: Floats
) -> Bools:
    """(3, n, n) the edges of each type."""
    count = len(elements)
    links = np.zeros((3, count, count), dtype=bool)
    if not count:
        return links
    links[0] = _adjacency(surface, elements, overlap)
    links[1] = (groups[:, None] == groups) & ~np.eye(count, dtype=bool)
    parents = find_parents(elements, overlap)
    links[2, parents >= 0, parents[parents >= 0]] = True
    _connect(links, np.array([element.samples.center for element in elements]))
    return links | links.transpose(0, 2, 1)


def _adjacency(surface: Surface, elements: Sequence[Element], overlap: Floats) -> Bools:
    """Each element's few neighbors that are nearest its own size and do not overlap."""
    owners, members = np.nonzero([element.mask for element in elements])
    disjoint = np.maximum(overlap, overlap.T) < DISJOINT
    touching = (surface.touching(owners, members, len(elements)).toarray() > 0) & disjoint
    sizes = np.log([element.area for element in elements])
    adjacent = np.zeros_like(touching)
    for index, candidates in enumerate(touching):
        for other in np.argsort(np.abs(sizes - sizes[index]), kind="stable"):
            if candidates[other] and adjacent[index].sum() < MOST_NEIGHBORS:
                adjacent[index, other] = disjoint[other, adjacent[index]].all()
    return adjacent


def _connect(links: Bools, centers: Floats) -> None:
    """Parts that do not quite touch become neighbors of the nearest one."""
    distances = np.linalg.norm(centers[:, None] - centers, axis=2)
    while (labels := components(len(centers), *np.nonzero(links.any(axis=0)))).max() > 0:
        apart = np.where(labels[:, None] != labels, distances, np.inf)
        links[0].flat[apart.argmin()] = True
