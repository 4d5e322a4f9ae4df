"""Frames of one bent or mitered bar, in the manner of an exemplar whose legs are such."""

from collections.abc import Iterator

import numpy as np

from ...assembly.assembly import Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.refusal import Refusal
from ...geometry.arrays import Floats
from ...geometry.sweeping import bent, swept
from ...measures.load import least_width
from ...parts.shape import Shape
from ...style.style import Style
from .alignment import OPEN_JOINT
from .members import remade
from .stances import Stance


def bar_width(style: Style, target: Shape, length: float) -> float:
    """Life size, unless the load asks for more."""
    assert style.section
    natural = style.section.width * model_scale(style.shape, target)
    return min(max(natural, 0.9 * least_width(target, length)), 0.1 * target.surface.size[:2].max())


def hoop(style: Style, corners: Floats, width: float, closed: bool = False) -> Piece:
    """Through `corners` (k, 3), which lie in one plane."""
    assert style.section and style.member is not None
    across = np.cross(*np.diff(corners[:3], axis=0))
    path = bent(corners, style.bend(width), closed)
    made = swept(style.section.at(width), path, across / np.linalg.norm(across), closed)
    return remade(style.shape.elements[style.member], made)


def sleds(style: Style, stances: list[Stance], width: float, overlap: float) -> Iterator[Piece]:
    """One from each front stance to the one behind it. Raises `Refusal`."""
    assert style.section
    floor = style.section.at(width)[:, 1].max()
    rows: list[list[Stance]] = []
    for stance in sorted(stances, key=lambda each: each.place[0]):
        if not rows or stance.place[0] - rows[-1][0].place[0] > 0.06:
            rows.append([])
        rows[-1].append(stance)
    for row in rows:
        front, rear = (end(row, key=lambda each: each.place[1]) for end in (min, max))
        if rear.place[1] - front.place[1] < 3 * width or min(front.top, rear.top) < width:
            raise Refusal(OPEN_JOINT)
        heights = front.top + overlap, floor, floor, rear.top + overlap
        yield hoop(style, np.c_[[front.place] * 2 + [rear.place] * 2, heights], width)
