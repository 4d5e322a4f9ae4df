"""Another number of a part in each of its rows: legs along a bench, or backs across it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from ...geometry.arrays import box_of
from ...geometry.topology import components
from ..assembly import Piece
from ..warps.basic import Copies, Place, PointWarp
from ..warps.stretching import Goal, stretch_into
from .axes import OFF_CENTER, is_member, middle_of

FITTING_PITCH = 1.6
"""From one handle to the next, in its widths."""
OVERLAP = 0.0015


def repeated(pieces: Sequence[Piece], count: int | None) -> list[Piece]:
    """One piece for each that stands by itself, with `count` in each row if that is given."""
    return [each for row, axis in _rows(pieces) for each in _relaid(row, axis, count or len(row))]


def repeats_of(pieces: Sequence[Piece]) -> int:
    return max(len(row) for row, _ in _rows(pieces))


def _rows(pieces: Sequence[Piece]) -> Iterator[tuple[list[Piece], int]]:
    """Each in order along its axis: across the model, or up a single member."""
    singles = [single for piece in pieces for single in _apart(piece)]
    middles = np.array([middle_of(each) for each in singles])
    stacked = np.ptp(middles[:, :2], axis=0).max() < OFF_CENTER
    tall = np.ptp(singles[0].sketch.bounds, axis=0).argmax() == 2
    is_stem = stacked and tall and is_member(singles[0]) and not singles[0].element.is_fitting
    axis = 2 if is_stem else 0
    spots = np.delete(middles, axis, axis=1)
    in_line = np.abs(spots[:, None] - spots).max(axis=2) < OFF_CENTER
    rows = components(len(singles), *np.nonzero(in_line))
    order = np.argsort(middles[:, axis], kind="stable")
    for row in np.unique(rows):
        yield [singles[index] for index in order if rows[index] == row], axis


def _apart(piece: Piece) -> list[Piece]:
    """The copies that a fitter has made one piece of."""
    for place, warp in reversed(list(enumerate(piece.warps))):
        if isinstance(warp, Copies):
            one = reduce(Piece.then, piece.warps[:place], Piece.of(piece.element))
            after = piece.warps[place + 1 :]
            return [reduce(Piece.then, after, one.then(p, piece.fidelity)) for p in warp.places]
        if not isinstance(warp, Place | PointWarp):
            break
    return [piece]


def _relaid(row: list[Piece], axis: int, count: int) -> list[Piece]:
    spans = np.array([each.sketch.bounds[:, axis] for each in row])
    abutting = (spans[1:, 0] - spans[:-1, 1] < OFF_CENTER / 4).all()
    if count == len(row) and (count == 1 or not abutting):
        return row
    first, last = spans[[0, -1]].mean(axis=1)
    if abutting and not row[0].element.is_fitting:
        return [_tiled(row, axis, count)]
    if abutting:  # A handle keeps its size, and the row grows.
        reach = FITTING_PITCH * np.ptp(spans[0]) * (count - 1) / 2
        first, last = (first + last) / 2 + np.array([-reach, reach])
    spots = np.linspace(first, last, count) if count > 1 else np.array([(first + last) / 2])
    nearest = (row[-int(spot > (first + last) / 2)] for spot in spots)
    return [
        each.then(_shift(axis, spot - middle_of(each)[axis]))
        for each, spot in zip(nearest, spots, strict=True)
    ]


def _tiled(row: list[Piece], axis: int, count: int) -> Piece:
    """Its first, `count` times over its whole length. Up a stem they go end over end."""
    low, high = box_of(np.vstack([each.sketch.bounds for each in row]))[:, axis]
    step, box, one = (high - low) / count, row[0].sketch.bounds.copy(), row[0]
    if count != len(row):
        box[1, axis] = low + step + OVERLAP * (count > 1)
        even = np.arange(3) != axis
        one = replace(stretch_into(one, Goal(box, 1.0, even, None, False)), fidelity=one.fidelity)
    places = (
        Place.mirror(2, low + (n + 1) * step / 2) if axis == 2 and n % 2 else _shift(axis, n * step)
        for n in range(count)
    )
    return one.then(Copies(tuple(places)))


def _shift(axis: int, distance: float) -> Place:
    return Place.about(np.zeros(3), np.eye(3), distance * np.eye(3)[axis])
