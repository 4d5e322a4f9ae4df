"""The little that picking a target needs to know of a shape: enough to keep for a whole library."""

from dataclasses import dataclass

import numpy as np

from ..analysis.element import Element
from ..analysis.graph import Graph
from ..analysis.orientation.frame import Frame
from ..analysis.shape import Shape
from ..edits.pairing import can_stand_in, situation
from ..measures.guard import Guard
from ..measures.parameters import STYLE_TERMS, load_preset
from ..measures.style_features import BINS, StyleFeatures

PART = np.dtype(
    [
        ("group", "i4"),
        ("share", "f4"),  # Of the shape's saliency, for the whole group.
        ("looks", "f4", (len(STYLE_TERMS), BINS)),  # The group's histograms.
        ("size", "f4", 3),  # Over the shape's own scale.
        ("situation", "i8"),  # Only parts with the same number can be exchanged.
        ("deck", "?"),
        ("cut", "?"),  # It ends at a plane or a radius, where another part is easily joined.
        ("spare", "?"),  # Its group may go.
    ]
)


@dataclass(frozen=True, eq=False)
class Summary:
    """`parts` (n,) has a `PART` for each node of the graph. Nothing here depends on a preset."""

    frame: Frame
    graph: Graph
    parts: np.ndarray


def summarize(shape: Shape) -> Summary:
    looks, guard = StyleFeatures(shape), Guard(shape, load_preset().kernel)
    scale = np.median(np.append(shape.surface.size[:2], max(shape.levels.work, 0.1))) + 1e-3
    parts = np.zeros(len(shape.elements), PART)
    for index, (element, group) in enumerate(zip(shape.elements, shape.groups, strict=True)):
        twins = [shape.elements[member] for member in shape.members(group)]
        parts[index] = (
            group,
            looks.saliency[looks.group_masks[group]].sum() / looks.saliency.sum(),
            [looks.histograms[term][group] for term in STYLE_TERMS],
            element.size / scale,
            _situation_number(shape, element),
            shape.holds_deck(element),
            element.origin in ("plane cut", "radial cut"),
            guard.can_spare(twins) and can_stand_in(shape, element, shape, element),
        )
    graph = Graph(shape.graph.features.astype(np.float32), shape.graph.links)
    return Summary(shape.frame, graph, parts)


def _situation_number(shape: Shape, element: Element) -> int:
    # A cushion is no table top.
    facts = shape.holds_deck(element) and shape.has_hard_top, *situation(shape, element), True
    return sum(int(fact) << place for place, fact in enumerate(facts))
