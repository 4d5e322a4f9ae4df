"""The little that picking a target needs to know of a shape: enough to keep for a whole library."""

from dataclasses import dataclass

import numpy as np

from ..analysis.frame import Frame
from ..analysis.graph import Graph
from ..analysis.shape import Shape
from ..measures.guard import Guard
from ..measures.looks import Looks
from ..measures.parameters import load_preset

PART = np.dtype(
    [
        ("group", "i4"),
        ("share", "f4"),  # Of the shape's saliency, for the whole group.
        ("size", "f4", 3),  # Over the shape's own scale.
        ("mounted", "?"),
        ("deck", "?"),
        ("cut", "?"),  # It ends at a plane or a radius, where another part is easily joined.
        ("spare", "?"),  # The guard would let its group go.
    ]
)


@dataclass(frozen=True, eq=False)
class Summary:
    """`parts` (n,) has a `PART` for each node of the graph. Nothing here depends on a preset."""

    frame: Frame
    graph: Graph
    parts: np.ndarray


def summarize(shape: Shape) -> Summary:
    saliency, guard = Looks(shape).saliency, Guard(shape, load_preset().kernel)
    scale = np.median(np.append(shape.surface.size[:2], max(shape.levels.work, 0.1))) + 1e-3
    parts = np.zeros(len(shape.elements), PART)
    for index, (element, group) in enumerate(zip(shape.elements, shape.groups, strict=True)):
        twins = [shape.elements[member] for member in shape.members(group)]
        parts[index] = (
            group,
            saliency[np.any([each.mask for each in twins], axis=0)].sum() / saliency.sum(),
            element.size / scale,
            element.mounted,
            shape.holds_deck(element),
            element.origin in ("plane cut", "radial cut"),
            guard.can_spare(twins),
        )
    graph = Graph(shape.graph.features.astype(np.float32), shape.graph.links)
    return Summary(shape.frame, graph, parts)
