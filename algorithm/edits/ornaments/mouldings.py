"""The exemplar's top as a moulding: under a heavy body, and capping arms, headboards and frames."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from ...assembly.assembly import Assembly, Piece
from ...assembly.finishing.scale import model_scale
from ...geometry.arrays import Floats, box_of, grid
from ...measures.probes import UP
from ...parts.element import Element
from ...parts.shape import Shape
from ..fitters.boards import is_plank, plank, sized
from ..fitters.stretched import size_of, symmetrized

LIP = 0.014
THICKNESS = np.array([0.03, 0.07])
"""In meters: how far a moulding stands out, and the least and most of its height."""
COLUMNS = 48
BOTH = np.array([True, True, False])


def base_mouldings(exemplar: Shape, top: Element, assembly: Assembly) -> Iterator[Piece]:
    """Round the foot of a body, clear of its doors. An L takes two. Raises `Refusal`."""
    target = assembly.target
    lent = any(piece.element.job in ("base", "underframe") for piece in assembly.pieces)
    if (
        not target.is_heavy
        or lent
        or assembly.kept.mean() < 0.5
        or target.with_job("mattress", "upright")
    ):
        return
    underside, height = _height(assembly, target.hip), _thickness(exemplar, top, target)
    fronts = [_height(assembly, each.box[0, 2]) for each in target.with_job("front", "shelf")]
    low = max(min([underside + height / 2, *fronts]) - height, 0)
    if low + height < min(fronts, default=1) + 0.004 and (low > underside / 2 or not underside):
        for plan in _footprints(assembly, underside + height):
            yield from _moulding(exemplar, top, target, np.c_[plan, (low, low + height)])


def caps(exemplar: Shape, top: Element, assembly: Assembly) -> Iterator[Piece]:
    """On the level top edges of arms, a headboard or a frame. Raises `Refusal`."""
    target, labelling = assembly.target, assembly.target.anatomy.labelling
    sides = np.sign(target.surface.samples.points[:, 0])
    hosts = [labelling.within("arm") & (sides == side) for side in (-1, 1)]
    if target.frame.kind == "bed":
        hosts = [labelling.within(name) for name in ("back", "footboard")]
    elif target.frame.kind == "other":
        hosts = [np.ones(len(sides), dtype=bool)]
    found = []
    for host in hosts:
        samples = target.surface.samples[host & assembly.kept]
        if len(samples) < 0.9 * host.sum() or not len(samples):
            continue
        if target.frame.kind == "bed":  # Its posts may rise past the board between them.
            samples = samples[np.abs(samples.points[:, 0]) < 0.43 * target.surface.size[0]]
        peak = samples.points[:, 2].max(initial=0)
        level = samples[(samples.points[:, 2] > peak - 0.004) & (samples.normals[:, 2] > 0.9)]
        if not len(level):
            continue
        plan = box_of(samples.points[samples.points[:, 2] > peak - 0.02, :2])
        long = np.ptp(plan, axis=0).max() > 0.7 * np.ptp(samples.bounds[:, :2], axis=0).max()
        # An arm that rounds off, or a board under the bedding, has no edge to take it.
        along = np.ptp(samples.bounds[:, :2], axis=0).argmax()
        long &= bool(np.ptp(level.bounds[:, along]) > 0.88 * np.ptp(samples.bounds[:, along]))
        long &= bool(
            assembly.caster.blocked(assembly.lift.move(level.points) + 1e-3 * UP, UP).mean() < 0.3
        )
        if long and level.areas.sum() > 0.7 * np.ptp(plan, axis=0).prod() > 0:
            height = 0.8 * _thickness(exemplar, top, target)
            if target.frame.kind == "bed":
                plan[:, 0] *= 0.49 / 0.43
            heights = _height(assembly, peak) + height * np.array([-0.3, 0.7])
            found.append(np.c_[plan, heights])
    for box in found if len(found) > 1 or not target.with_job("arm") else ():
        yield from _moulding(exemplar, top, target, box)


def _moulding(exemplar: Shape, top: Element, target: Shape, box: Floats) -> Iterator[Piece]:
    piece = plank(top)
    if is_plank(top) and piece.has_corners:
        box = box + LIP * _meter(target) * np.array([[-1], [1]]) * BOTH
        yield sized(symmetrized(piece, BOTH), box, np.ptp(box[:, 2]) / size_of(piece)[2])


def _thickness(exemplar: Shape, top: Element, target: Shape) -> float:
    return float(np.clip(model_scale(exemplar, target) * top.size[2], *THICKNESS * _meter(target)))


def _meter(target: Shape) -> float:
    """A small thing takes its mouldings in miniature."""
    return min(target.meter, 0.8)


def _height(assembly: Assembly, own: float) -> float:
    return float(assembly.lift.move(np.array([[0, 0, own]]))[0, 2])


def _footprints(assembly: Assembly, height: float) -> Iterator[Floats]:
    """(2, 2) the rectangles, side by side, that make up the body's section at a height."""
    left, right = assembly.remains.bounds[:, 0]
    across, step = grid(left, right, COLUMNS), (right - left) / COLUMNS
    ends = np.hstack(
        [assembly.caster.depths(1, way, across, np.array([height])) for way in (1, -1)]
    )
    spans = np.nan_to_num(np.ptp(ends, axis=1)) / np.ptp(assembly.remains.bounds[:, 1])
    for depth, run in groupby(range(COLUMNS), lambda n: int(spans[n] > 0.3) + int(spans[n] > 0.8)):
        columns = list(run)
        if depth and len(columns) > COLUMNS / 8:
            span = across[[columns[0], columns[-1]]] + step * np.array([-0.5, 0.5])
            yield np.c_[span, np.quantile(ends[columns], (0.1, 0.9), axis=0).diagonal()]
