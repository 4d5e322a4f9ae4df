"""Repeat a piece's middle where stretching would spoil it: a row of spindles gains spindles."""

from collections.abc import Iterator

import numpy as np

from .assembly import Piece
from .stretching import BANDS, Goal, detail_along
from .warps import Tile

CROWDED = 1.45
"""A piece is stretched by this much more than its detail before repeating is considered."""
PRICE = 0.9
MOST_COPIES = 9


def repetitions(piece: Piece, goal: Goal) -> Iterator[Piece]:
    """Longer versions of the piece: across its width if that is symmetric, or up a stem."""
    bounds = piece.sketch.bounds
    wanted = (goal.box[1] - goal.box[0]) / goal.detail
    growth = wanted / np.ptp(bounds, axis=0).clip(1e-6)
    if goal.pin:
        return
    if (
        growth[0] > CROWDED
        and piece.symmetric[0]
        and not goal.even[0]
        and not piece.element.mounted
    ):
        yield from _repeated(piece, 0, wanted[0], fold=False)
    elif growth[2] > CROWDED and goal.stem:
        yield from _repeated(piece, 2, wanted[2], fold=True)


def _repeated(piece: Piece, axis: int, length: float, fold: bool) -> Iterator[Piece]:
    """Cut at the quietest band on each side, so that the seams fall between the details."""
    low, high = piece.sketch.bounds[:, axis]
    detail = detail_along(piece.samples, axis, low, high)
    if np.median(detail[BANDS // 4 : -BANDS // 4]) < 0.12:
        return
    outer = np.arange(BANDS // 7, BANDS // 3)
    first = outer[detail[outer].argmin()]
    last = outer[detail[::-1][outer].argmin()] if fold else first
    start = low + (first + 0.5) / BANDS * (high - low)
    end = high - (last + 0.5) / BANDS * (high - low)
    extra = (length - (high - low)) / (end - start)
    count = min(1 + (2 * round(extra / 2) if fold else round(extra)), MOST_COPIES)
    if count > 1:
        yield piece.then(Tile.repeated(axis, start, end, count, fold), PRICE)
