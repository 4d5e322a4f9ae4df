"""The board behind a straight border: an extrusion, which may take another edge (section 7)."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.mesh import Mesh
from ..geometry.refining import face_ranges
from .borders import SHORTEST, Border

EDGE = 0.003
"""What lies this near a border is the board's own edge, with its bevels."""
MARGIN = 0.006
DEEPEST = 0.07
LEAST_ROOM = 0.009
FLOOR = 0.002
FOOT = 0.1
"""The share of a plinth that stays on the floor at each end."""


@dataclass(frozen=True, eq=False)
class Board:
    """`frame` (4, 4) takes points to the way along the board, through it, and out of its edge.

    `box` (2, 3) is the part that is plain in that frame. The edge is its top, at zero.
    """

    frame: Floats
    box: Floats

    @property
    def axis(self) -> int:
        return int(self.frame[0, :3].argmax())

    @property
    def room(self) -> float:
        return float(-self.box[0, 2])

    def local(self, points: Floats) -> Floats:
        return points @ self.frame[:3, :3].T + self.frame[:3, 3]

    def placed(self, points: Floats) -> Floats:
        return np.linalg.solve(self.frame[:3, :3], (points - self.frame[:3, 3]).T).T


def find_board(mesh: Mesh, border: Border) -> Board | None:
    """None unless the border is straight, and the same section runs all along it."""
    span = border.straight_span
    if span is None:
        return None
    height = border.line[len(border.line) // 2, 1]
    if height < FLOOR:
        span = span + FOOT * np.ptp(span) * np.array([1, -1])
    frame = np.eye(4)[[border.axis, 1 - border.axis, 2, 3]]
    frame[2] = 0, 0, border.outward, -border.outward * height
    board = Board(frame, np.zeros((2, 3)))
    low, high = face_ranges(mesh, board.local(mesh.points))
    normals = mesh.face_normals @ frame[:3, :3].T
    inner = span + 0.2 * np.ptp(span) * np.array([1, -1])
    at_edge = (high[:, 0] > inner[0]) & (low[:, 0] < inner[1]) & (np.abs(high[:, 2]) < EDGE)
    depths = _depths(low[at_edge, 1], high[at_edge, 1], border.side)
    if depths is None:
        return None

    broad = (np.abs(normals[:, 1]) > 0.8) & (high[:, 2] > -0.012) & (low[:, 2] < -0.005)
    broad &= (high[:, 1] > depths[0]) & (low[:, 1] < depths[1])
    broad &= (high[:, 0] > inner[0]) & (low[:, 0] < inner[1])
    if broad.any():
        lean = np.average(normals[broad, 2] / normals[broad, 1], weights=mesh.face_areas[broad])
        frame[1] += lean * frame[2]
        low, high = face_ranges(mesh, board.local(mesh.points))

    flat = broad & (np.abs(normals[:, 1]) > 0.97) & (high[:, 2] - low[:, 2] > LEAST_ROOM)
    if border.role == "apron" and not flat.any():  # A tube that waves looks bent, not sawn.
        return None

    ends = np.abs(normals[:, 0]) > 0.5
    ledges = (np.abs(normals[:, 2]) > 0.9) & (high[:, 2] < -EDGE)
    blocks = (ends | ledges) & (mesh.face_areas > 1e-8) & (low[:, 2] < EDGE)
    blocks &= (high[:, 1] > depths[0]) & (low[:, 1] < depths[1])
    return _clear_of(low[blocks], high[blocks], frame, span, depths)


def _depths(low: Floats, high: Floats, side: int) -> Floats | None:
    """(2,) from front to back, of the outermost board that the faces at an edge belong to."""
    if not len(low):
        return None
    order = np.argsort(low)
    low, high = low[order] - MARGIN, np.maximum.accumulate(high[order]) + MARGIN
    gaps = np.flatnonzero(low[1:] > high[:-1])
    boards = np.column_stack([low[np.append(0, gaps + 1)], high[np.append(gaps, -1)]])
    return boards[-1 if side > 0 else 0]


def _clear_of(
    low: Floats, high: Floats, frame: Floats, span: Floats, depths: Floats
) -> Board | None:
    """The board, shortened if need be to keep out of these boxes (n, 3) of other things."""
    middle, half = span.mean(), np.ptp(span) / 2
    aside = np.maximum(low[:, 0] - middle, middle - high[:, 0])
    flanking = (aside > 0.65 * half) & (high[:, 2] > -DEEPEST / 2)
    half = aside[flanking].min(initial=half + 1e-3) - 1e-3
    room = -high[aside < half, 2].max(initial=-DEEPEST) - 1e-3
    if room < LEAST_ROOM or 2 * half < SHORTEST:
        return None
    return Board(frame, np.column_stack([(middle - half, middle + half), depths, (-room, 0)]))
