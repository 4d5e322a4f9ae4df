"""The assemblies that parts make up: the upper levels of the paper's hierarchy (section 4)."""

from collections.abc import Iterator

import networkx as nx
import numpy as np

from ..geometry.arrays import Floats
from .frame import Frame
from .joints import completed, in_assembly, with_role
from .roles import NOT_BUILT_IN, SUPPORTS

Assemblies = Iterator[tuple[str, set[int]]]


def find_assemblies(graph: nx.Graph, frame: Frame, centers: Floats, high_seat: bool) -> Assemblies:
    """Names and parts, the whole model first. `centers` (p, 3). A high seat keeps its footrests."""
    whole = set(graph) - with_role(graph, *NOT_BUILT_IN) or set(graph)
    if frame.category == "furniture":
        yield from _of_furniture(graph, whole, centers, high_seat)
        return
    yield "lamp" if frame.category == "lamp" else "whole", whole
    for name, roles in (
        ("stand", ("mount", "stem")),
        ("head", ("shade", "bulb")),
        ("stem and head", ("stem", "shade", "bulb")),
        ("wall and lid", ("wall", "lid")),
    ):
        if all(with_role(graph, role) for role in roles[:2]):
            yield name, completed(graph, with_role(graph, *roles))


def _of_furniture(graph: nx.Graph, whole: set[int], centers: Floats, high_seat: bool) -> Assemblies:
    supports, seat = with_role(graph, *SUPPORTS), with_role(graph, "seat")
    # A desk's cupboard keeps its plinth, whatever the other end stands on.
    supports = supports - with_role(graph, "plinth") if with_role(graph, "slab") else supports
    back, arms = (completed(graph, in_assembly(graph, name)) & whole for name in ("back", "arm"))
    stretchers = with_role(graph, "stretcher")
    footrests = stretchers if high_seat else set()
    legs = completed(graph, supports | stretchers - footrests) - back - arms if supports else set()
    if with_role(graph, "slab") and not with_role(graph, "front", "shelf"):
        legs |= with_role(graph, "panel")  # A modesty board only braces the sides.
    # What stands on the legs and ends under the deck, such as the stubs of posts, is frame too.
    base = completed(graph, legs | stretchers | with_role(graph, "rail", "post")) - back - arms
    stores = with_role(graph, "front", "shelf", "panel", "mattress") - legs

    if seat and not with_role(graph, "front", "shelf", "top", "mattress"):
        yield _seating(bool(back), bool(arms)), whole
        if arms:
            yield _seating(bool(back), False), whole - arms
        if back:
            yield _seating(False, False), whole - arms - back
    else:
        simple = with_role(graph, "top") and supports and not stores
        yield "top and base" if simple else "whole", whole
    if legs:
        # Legs that nothing joins are better taken one by one.
        yield "legs" if with_role(graph, "leg") >= legs and len(legs) > 2 else "underframe", legs
    if legs and with_role(graph, "rail") and not with_role(graph, "front", "shelf", "mattress"):
        yield "base", base
    if legs:  # A case's other rails are higher up, between its drawers.
        hip = 2.5 * max(centers[part, 2] for part in supports)
        yield (
            "apron",
            completed(graph, {n for n in with_role(graph, "rail") if centers[n, 2] < hip}),
        )
    if not seat:  # A seat's posts belong to its back and arms.
        posts = {part for part, role in graph.nodes(data="role") if role == "post"}
        yield "posts", posts
        boards = with_role(graph, "panel", "front", "pane")
        for post in nx.connected_components(graph.subgraph(posts)):
            let_in = boards & nx.node_boundary(graph, post)
            yield "pilaster" if let_in else "upright", post
        yield "slats", with_role(graph, "infill")
    yield "back", back
    yield "footboard", in_assembly(graph, "footboard")
    for side in (-1, 1):
        yield "arm", {part for part in arms if np.sign(centers[part, 0]) == side}


def _seating(back: bool, arms: bool) -> str:
    """Such as "base, seat and back"."""
    *others, last = ["base", "seat"] + ["back"] * back + ["arms"] * arms
    return f"{', '.join(others)} and {last}"
