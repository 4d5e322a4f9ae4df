"""The little that picking a target needs to know of a shape: enough to keep for a whole library."""

from dataclasses import dataclass

import numpy as np

from ..measures.parameters import STYLE_TERMS
from ..measures.style_features import BINS, StyleFeatures
from ..parts.frame import Frame
from ..parts.graph import Graph
from ..parts.shape import Shape

PART = np.dtype(
    [
        ("group", "i4"),
        ("share", "f4"),  # Of the shape's saliency, for the whole group.
        ("looks", "f4", (len(STYLE_TERMS), BINS)),  # The group's histograms.
        ("size", "f4", 3),  # Over the shape's own scale.
        ("job", "U32"),
        ("certainty", "f4"),
    ]
)


@dataclass(frozen=True, eq=False)
class Summary:
    """`parts` (n,) has a `PART` for each node of the graph. Nothing here depends on a preset."""

    frame: Frame
    graph: Graph
    parts: np.ndarray


def summarize(shape: Shape) -> Summary:
    looks = StyleFeatures(shape)
    scale = np.median(np.append(shape.surface.size[:2], max(shape.work, 0.1))) + 1e-3
    parts = np.zeros(len(shape.elements), PART)
    for index, (element, group) in enumerate(zip(shape.elements, shape.groups, strict=True)):
        parts[index] = (
            group,
            looks.saliency[looks.group_masks[group]].sum() / looks.saliency.sum(),
            [looks.histograms[term][group] for term in STYLE_TERMS],
            element.size / scale,
            element.job,
            element.certainty,
        )
    graph = Graph(shape.graph.features.astype(np.float32), shape.graph.links)
    return Summary(shape.frame, graph, parts)
