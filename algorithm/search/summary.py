"""The little that picking a target needs to know of a shape: enough to keep for a whole library."""

from dataclasses import dataclass

import numpy as np

from ..analysis.frame import Frame
from ..analysis.graph import Graph
from ..analysis.shape import Shape


@dataclass(frozen=True, eq=False)
class Summary:
    frame: Frame
    graph: Graph


def summarize(shape: Shape) -> Summary:
    return Summary(shape.frame, Graph(shape.graph.features.astype(np.float32), shape.graph.links))
