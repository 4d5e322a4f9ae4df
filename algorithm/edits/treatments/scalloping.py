"""A straight apron, plinth or top rail takes the exemplar's scalloped or arched edge."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ...assembly.assembly import Assembly, Likeness
from ...assembly.warps.bending import Bend
from ...curves.boards import Board, find_board
from ...curves.borders import SHALLOWEST, SHORTEST, Border, Role, find_borders, pattern_of
from ...curves.features import Curve, view_from
from ...geometry.arrays import Floats
from ...geometry.cutting import slab
from ...geometry.mesh import Mesh
from ...geometry.rays import Caster
from ...geometry.refining import face_ranges
from ...parts.element import Element
from ...parts.shape import Shape
from .deformation import CurveMatches, Deformation, deck_height, zone

FIDELITY = 0.4
DEEPEST_CUT = 0.62
"""Of the plain part of a board."""
MOST_GROWTH = {"apron": 0.028, "crest": 0.055}
THICKEST = 0.16
"""Of a board. A cabinet or a deep seat is sawn right through, but not a table's top."""
LEAST_CREST, LEAST_SOLID = 0.018, 0.025
"""How much must be plain under a crest, and over the edge of something solid."""
WORDS: dict[Role, str] = {"apron": "Shape the lower edges", "crest": "Shape the top rail"}


def scallopings(matches: CurveMatches) -> Iterator[Deformation]:
    """For the aprons together, and for the crest, the most compatible curve that there is."""
    target = matches.target
    for role in WORDS:
        boards = _boards(Assembly(target), target.surface.caster, role)
        pairs = _pairs(matches, boards[0], role) if boards else []
        if (best := matches.match(pairs)) is None:
            continue
        own, new = pairs[best]
        pattern = new.points[:, [np.ptp(new.points[:, :2], axis=0).argmax(), 2]]
        likeness = Likeness(_around(target, own), _around(matches.exemplar, new), FIDELITY)
        edit = matches.edit(
            (own, new), (role, WORDS[role]), partial(_bends, pattern, role), likeness
        )
        yield replace(edit, needs=0.4)


def _pairs(matches: CurveMatches, board: Board, role: Role) -> list[tuple[Curve, Curve]]:
    """Its edge with each curve that it might take. Failing an apron's, that is the crest's.

    The edge is a ridge as well as a contour, which finds curves that lie before other things.
    """
    line = board.placed(board.box * (1, 0, 0) + (0, board.box[:, 1].mean(), 0))
    contour = Curve(line, "contour", matches.ours.holder(line), view_from(90 * board.axis))
    sources = list(_outlines(matches, role))
    if not sources and role == "crest":
        return [(replace(contour, kind="ridge", view=None), ridge) for ridge in _ridges(matches)]
    if not sources and matches.exemplar.frame.kind != "sofa":
        sources = [crest for crest in _outlines(matches, "crest") if _is_an_arch(crest)]
    return [(contour, source) for source in sources]


def _outlines(matches: CurveMatches, role: Role) -> Iterator[Curve]:
    """The exemplar's shaped contours. Pillows and table dressing have no say."""
    shape = matches.exemplar
    faces = shape.elements[0].region.whole
    for border in find_borders(shape.surface.mesh, faces, shape.work, role):
        if (pattern := pattern_of(border.line)) is None:
            continue
        points, depth = _on_surface(shape, border, pattern), 1 - border.axis
        # What hangs under the middle of a top is a pedestal's head.
        at_side = points[0, depth] * border.side > 0.15 * shape.surface.size[depth]
        if _rises(pattern) if role == "crest" else at_side:
            yield Curve(
                points, "contour", matches.theirs.holder(points), view_from(90 * border.axis)
            )


def _rises(pattern: Floats) -> bool:
    """Whether a crest is high toward its middle. One that sags is a cushion's."""
    heights = np.interp(np.linspace(pattern[0, 0], pattern[-1, 0], 9), *pattern.T)
    return bool(heights[3:6].max() > heights.max() - 0.25 * np.ptp(heights))


def _is_an_arch(crest: Curve) -> bool:
    """Small waves, flattened to fit an apron, would look like damage."""
    rises = np.diff(crest.points[:, 2])
    return np.count_nonzero(np.diff(np.sign(rises[np.abs(rises) > 3e-4]))) <= 3


def _on_surface(shape: Shape, border: Border, pattern: Floats) -> Floats:
    """(k, 3) the pattern at the depth where its middle is seen."""
    points = np.insert(pattern, 1 - border.axis, border.side, axis=1)
    inward = -border.side * np.eye(3)[1 - border.axis]
    inside = points[len(points) // 2] - (0, 0, 0.002 * border.outward)
    return points + min(shape.surface.caster.cast(inside[None], inward)[0][0], 1) * inward


def _ridges(matches: CurveMatches) -> Iterator[Curve]:
    """The exemplar's shaped ridges that run from side to side above its deck."""
    for ridge in matches.theirs.creases("ridge", SHORTEST):
        points = ridge.points[:: 1 if ridge.points[0, 0] < ridge.points[-1, 0] else -1]
        across = (np.diff(points[:, 0]) > 0).all() and abs(points[[0, -1], 0].sum()) < 0.01
        high = points[:, 2].min() > matches.exemplar.work + 0.1
        pattern = pattern_of(points[:, ::2]) if across and high else None
        if pattern is not None and _rises(pattern):
            yield replace(ridge, points=np.insert(pattern, 1, points[:, 1].mean(), axis=1))


def _boards(assembly: Assembly, caster: Caster, role: Role) -> list[Board]:
    """Those that may be sawn. Where two would cross, the front's is taken."""
    kind, mesh = assembly.target.frame.kind, caster.mesh
    has_none = kind in ("table", "cabinet") if role == "crest" else assembly.target.is_flat
    if has_none:
        return []
    boards: list[Board] = []
    for border in find_borders(mesh, np.ones(mesh.face_count, bool), deck_height(assembly), role):
        if pattern_of(border.line) is not None:  # The artist has shaped it already.
            return []
        board = find_board(mesh, border)
        if (
            board
            and _is_framing(assembly.target, board)
            and _may_be_sawn(board, border, kind, caster)
        ):
            boards += [] if any(_cross(board, other) for other in boards) else [board]
        elif role == "apron" and not boards:  # Without the front, the sides would look odd.
            return []
    return boards


def _is_framing(target: Shape, board: Board) -> bool:
    spot = board.placed(board.box.mean(axis=0)[None] * (1, 1, 0) - (0, 0, board.room / 2))[0]
    hard = target.has("rail", "crest", "panel", "plinth")
    return bool(hard[target.surface.samples.tree.query(spot, k=9)[1]].mean() > 0.6)


def _may_be_sawn(board: Board, border: Border, kind: str, caster: Caster) -> bool:
    centered = abs(board.box[:, 0].mean()) < (0.08 if board.axis else 0.02)
    thin = np.ptp(board.box[:, 1]) < THICKEST
    if border.role == "crest":
        return bool(centered and thin and board.room > LEAST_CREST)
    solid = kind != "table" and board.room > LEAST_SOLID and not board.axis
    return bool(centered and (thin or solid) and _shows(board, border.side, caster))


def _shows(board: Board, side: int, caster: Caster) -> bool:
    """Whether nothing hides an apron from its own side."""
    spot = np.array([board.box[:, 0].mean(), board.box[(side + 1) // 2, 1], -board.room / 2])
    outward = side * np.eye(3)[1 - board.axis]
    return not caster.blocked(board.placed(spot[None]) + 0.01 * outward, outward)[0]


def _cross(one: Board, other: Board) -> bool:
    mine, theirs = (np.sort(board.placed(board.box), axis=0) for board in (one, other))
    return bool((np.minimum(mine[1], theirs[1]) - np.maximum(mine[0], theirs[0]) > 0.012).all())


def _bends(pattern: Floats, role: Role, assembly: Assembly) -> list[Bend]:
    """All of a role's boards or none, lest one side be left straight."""
    boards = [b for b in _boards(assembly, assembly.caster, role) if _is_own(b, assembly.remains)]
    bends = [Bend.onto(board, _fitted(pattern, board, role)) for board in boards]
    shows = any(np.ptp(bend.shifts[:, -1, 2]) > SHALLOWEST for bend in bends)
    return bends if shows and not any(bend.folds(assembly.remains) for bend in bends) else []


def _is_own(board: Board, remains: Mesh) -> bool:
    """Whether the edge is still the target's, and not that of a borrowed piece."""
    low, high = face_ranges(remains, board.local(remains.points))
    spot = board.box.mean(axis=0) * (1, 1, 0)
    reach = np.array([0.01, np.ptp(board.box[:, 1]) / 2, 0.003])
    return bool(((low < spot + reach) & (high > spot - reach)).all(axis=1).any())


def _fitted(pattern: Floats, board: Board, role: Role) -> Floats:
    """(k, 2) the pattern between the board's ends, evenly scaled, then flattened until it fits."""
    curve = (pattern - pattern[0]) * np.ptp(board.box[:, 0]) / np.ptp(pattern[:, 0])
    curve[:, 1] *= board.frame[2, 2]
    growth = min(MOST_GROWTH[role], abs(board.frame[2, 3]) / 2)
    if growth < SHALLOWEST:  # On the floor, all of the curve rises between two feet.
        curve[1:-1, 1] -= curve[:, 1].max() + SHALLOWEST
    needed = max(
        -curve[:, 1].min() / (DEEPEST_CUT * board.room), curve[:, 1].max() / (growth + 1e-9), 1
    )
    return curve / (1, needed) + (board.box[0, 0], 0)


def _around(shape: Shape, curve: Curve) -> Element:
    """The boards that have an edge like this one."""
    low, high = curve.points[:, 2].min() - 0.002, curve.points[:, 2].max() + 0.002
    under = low < shape.work
    return zone(shape, slab(2, low, high + 0.02) if under else slab(2, low - 0.03, high))
