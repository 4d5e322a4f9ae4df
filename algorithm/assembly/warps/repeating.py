"""Repeat or drop a piece's middle where stretching would spoil it: rows gain or lose members."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..assembly import Piece
from .basic import Tile
from .stretching import BANDS, Goal, detail_along

CROWDED = 1.45
"""A piece is stretched by this much more than its detail before repeating is considered."""
PRICE = 0.9
MOST_COPIES = 9


def repetitions(piece: Piece, goal: Goal) -> Iterator[tuple[Piece, Goal]]:
    """A longer or shorter version of the piece, if any: up a stem, or across a symmetric width."""
    box = piece.sketch.bounds
    if goal.stem:
        top, new_top = goal.pin or (box[1, 2], goal.box[1, 2])
        length = (new_top - goal.box[0, 2]) / goal.detail
        if longer := _repeated(piece, 2, box[0, 2], top, length):
            growth = longer.sketch.bounds[1, 2] - box[1, 2]
            yield longer, replace(goal, pin=goal.pin and (top + growth, new_top))
    elif piece.symmetric[0] and not goal.even[0]:
        length = (goal.box[1, 0] - goal.box[0, 0]) / goal.detail
        if CROWDED * length < box[1, 0] - box[0, 0]:
            yield _narrowed(piece, length), goal
        row = not (goal.pin or piece.element.mounted)
        if row and (longer := _repeated(piece, 0, box[0, 0], box[1, 0], length)):
            yield longer, goal


def _narrowed(piece: Piece, length: float) -> Piece:
    """Its two ends, together about `length` wide, parted from the middle where it is plainest."""
    low, high = piece.sketch.bounds[:, 0]
    wanted = round(length / 2 / (high - low) * BANDS)
    near = np.arange(max(wanted - 2, 1), min(wanted + 4, BANDS // 2))
    band = near[detail_along(piece.samples, 0, low, high)[near].argmin()]
    end = low + (band + 0.5) / BANDS * (high - low)
    return piece.then(Tile.mirrored(0, end, -1), PRICE)


def _repeated(piece: Piece, axis: int, low: float, high: float, length: float) -> Piece | None:
    """Bring the stretch from `low` to `high` near `length`, with seams between its details."""
    if length < CROWDED * (high - low):
        return None
    detail = detail_along(piece.samples, axis, low, high)
    if np.median(detail[BANDS // 4 : -BANDS // 4]) < 0.12:
        return None
    fold = not piece.symmetric[axis]
    outer = np.arange(BANDS // 7, BANDS // 3)
    first = outer[detail[outer].argmin()]
    last = outer[detail[::-1][outer].argmin()] if fold else first
    start = low + (first + 0.5) / BANDS * (high - low)
    end = high - (last + 0.5) / BANDS * (high - low)
    extra = (length - (high - low)) / (end - start)
    count = min(1 + (2 * round(extra / 2) if fold else round(extra)), MOST_COPIES)
    return piece.then(Tile.repeated(axis, start, end, count, fold), PRICE) if count > 1 else None
