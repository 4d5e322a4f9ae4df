"""What kind of ornament an element is, from how it sits on its model."""

from typing import Literal

import numpy as np

from .element import Element
from .shape import Shape

Ornament = Literal["knob", "finial", "carving", "bracket"]
RELIEF = 0.45
"""A carving stands out from its ground by less than this share of its width."""


def ornament_kind(shape: Shape, element: Element) -> Ornament | None:
    """None for what is no ornament, or has a job: a foot, a rung, a bulb, a lid's knob."""
    if not element.is_fitting or not element.slots:
        return None
    surface, size = shape.surface, element.size
    ground = surface.samples.normals[surface.near(element.mask) & (surface.seen > 0)]
    directions = np.array([slot.direction for slot in element.slots])
    on_a_front = directions[:, 1].min() > 0.7 or ground[:, 1].sum() < -0.6 * len(ground)
    relief = size[1] < RELIEF * size[[0, 2]].min()
    if shape.frame.category != "furniture":
        return "carving" if on_a_front and relief else None
    if on_a_front and shape.frame.kind in ("cabinet", "table"):
        inner = np.abs(element.box[:, 0]).max() < 0.45 * surface.size[0]
        flat = size[1] < 0.25 * size[[0, 2]].min()
        return "carving" if flat else "knob" if inner else "bracket"
    if (directions @ directions.T).min() < -0.5:
        return None
    if directions[:, 2].mean() < -0.7:
        above = element.box[0, 2] > shape.levels.work + 0.03
        return "finial" if above and size[:2].max() < 1.5 * size[:2].min() else None
    if directions[:, 1].mean() > 0.7 and size[1] < RELIEF * size[[0, 2]].max():
        return "carving"
    return "bracket" if size.max() < 4 * np.median(size) else None
