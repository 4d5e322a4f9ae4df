"""The part graph: a node for each part, and an edge wherever two meet."""

import networkx as nx
import numpy as np

from ..analysis.surface import Surface
from .grouping import Grouping
from .roles import ASSEMBLIES, ROLES


def part_graph(surface: Surface, found: Grouping) -> nx.Graph:
    """Nodes have a `role` and an `assembly`. An edge's `size` is how much its parts touch."""
    graph = nx.Graph()
    for part, (role, assembly) in enumerate(zip(found.roles, found.assemblies, strict=True)):
        graph.add_node(part, role=ROLES[role], assembly=ASSEMBLIES[assembly])
    joints = surface.touching(found.parts, np.arange(len(found.parts)), len(graph)).tocoo()
    sizes = zip(joints.row.tolist(), joints.col.tolist(), joints.data.tolist(), strict=True)
    graph.add_weighted_edges_from(((a, b, size) for a, b, size in sizes if a < b), "size")
    return graph


def with_role(graph: nx.Graph, *roles: str) -> set[int]:
    """The parts with these roles that belong to no back, arm or footboard."""
    nodes = graph.nodes.items()
    return {part for part, own in nodes if own["role"] in roles and not own["assembly"]}


def in_assembly(graph: nx.Graph, assembly: str) -> set[int]:
    return {part for part, own in graph.nodes.items() if own["assembly"] == assembly}


def completed(graph: nx.Graph, parts: set[int]) -> set[int]:
    """With the ornaments that lie mostly on them, and the small things that nothing else holds."""
    riders = with_role(graph, "ornament", "unknown", "infill") - parts
    for group in nx.connected_components(graph.subgraph(riders)):
        joints = list(nx.edge_boundary(graph, group, data="size"))
        held = sum(size for _, host, size in joints if host in parts)
        if held > sum(size for _, _, size in joints) / 2:
            parts = parts | group
    return parts
