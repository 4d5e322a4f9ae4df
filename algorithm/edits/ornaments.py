"""What kind of ornament an element is, from how it sits on its model."""

from typing import Literal

import numpy as np

from ..analysis.element import Element
from ..analysis.shape import Shape

Ornament = Literal["knob", "finial", "carving", "bracket"]
RELIEF = 0.45
"""A carving stands out from its ground by less than this share of its width."""


def ornament_kind(shape: Shape, element: Element) -> Ornament | None:
    """None for what is no ornament, or has a job: a foot, a rung, a bulb, a lid's knob."""
    if element.origin != "ornament" or element.mounted or not element.slots:
        return None
    directions = np.array([slot.direction for slot in element.slots])
    if (directions @ directions.T).min() < -0.5:
        return None
    toward, size = directions.mean(axis=0), element.size
    if shape.frame.category != "furniture":
        return "carving" if size[1] < RELIEF * size[[0, 2]].min() and abs(toward[1]) > 0.7 else None
    if toward[2] < -0.7:
        above = element.box[0, 2] > shape.levels.work + 0.03
        return "finial" if above and size[:2].max() < 1.5 * size[:2].min() else None
    if shape.frame.kind in ("cabinet", "table") and toward[1] > 0.7:
        inner = np.abs(element.box[:, 0]).max() < 0.45 * shape.surface.size[0]
        flat = size[1] < 0.25 * size[[0, 2]].min()
        return "carving" if flat else "knob" if inner else "bracket"
    if toward[1] > 0.7 and size[1] < RELIEF * size[[0, 2]].max():
        return "carving"
    return "bracket" if size.max() < 4 * np.median(size) else None
