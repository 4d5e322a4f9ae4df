"""Plain words for an element, from where it is and what shape it has."""

import numpy as np

from ..analysis.element import Element
from ..analysis.ornaments import ornament_kind
from ..analysis.shape import Shape


def name_of(shape: Shape, element: Element, count: int = 1) -> str:
    """Such as "the back" or "4 legs"."""
    noun = _noun(shape, element)
    if count == 1:
        return f"the {noun}"
    return f"{count} {'feet' if noun == 'foot' else noun.removesuffix('s') + 's'}"


def _noun(shape: Shape, element: Element) -> str:
    (low, high), work = element.box[:, 2], shape.levels.work
    if element.origin == "whole":
        return "whole frame"
    if element.origin == "shade":
        return "shade"
    match shape.frame.category:
        case "furniture":
            return _furniture_noun(shape, element)
        case "cutlery":
            return "handle" if low < work - 0.03 else "head"
        case "vessel" if element.side[0] and not element.mounted:
            return "handle" if len(element.slots) > 1 or element.side[0] > 0 else "spout"
        case "vessel":
            return "lid" if low > 0.5 * work else "body"
        case _ if high > work + 0.05:
            return "shade" if low > work - 0.05 else "stem and shade"
        case _ if element.mounted:
            return "base and stem" if high > 0.6 * work else "base"
        case _:
            return "stem"


def _furniture_noun(shape: Shape, element: Element) -> str:
    (low, high), work, size = element.box[:, 2], shape.levels.work, shape.surface.size
    wide = element.size[:2] > 0.5 * size[:2]
    backed = size[2] > 1.15 * work
    if element.is_fitting:
        return ornament_kind(shape, element) or "fitting"
    if element.mounted and not wide.any():
        return "leg" if high > 0.25 * work else "foot"
    if element.mounted:
        if shape.holds_deck(element):
            return "base and seat" if backed else "frame"
        ends = [slot for slot in element.slots if slot.direction[2] > 0]
        apart = len(ends) > 2 and all(np.ptp(end.points, axis=0).max() < 0.12 for end in ends)
        return "legs" if apart else "base"
    if high > work + 0.05 and wide.all():
        return "back and arms" if low > work - 0.03 else "seat and back"
    if high > work + 0.05:
        board = "footboard" if element.side[1] < 0 else "back"
        return board if wide[0] else "arm" if wide[1] else "post"
    if high > work - 0.02 and wide.all():
        return "seat" if backed else "top"
    return "apron" if wide.all() else "rail" if wide.any() else "panel"
