"""The exemplar's apron, hung between new legs that have none."""

from collections.abc import Iterator

import numpy as np

from ...assembly.assembly import Assembly, Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.warps.stretching import Goal
from ...geometry.arrays import box_of, grid
from ...parts.element import Element
from ...parts.shape import Shape
from ..fitters.alignment import OVERLAP
from ..fitters.stances import end_of
from ..fitters.stretched import fit, size_of, symmetrized


def aprons(exemplar: Shape, apron: Element, assembly: Assembly) -> Iterator[Piece]:
    """Raises `Refusal`."""
    target = assembly.target
    legs = [each.sketch for each in assembly.pieces if each.sketch.bounds[0, 2] < OVERLAP]
    framed = not target.is_heavy and target.with_job("apron", "front", "panel")
    if len(legs) != 4 or framed or np.ptp([leg.bounds[1, 2] for leg in legs]) > 0.01:
        return
    tops = np.array([end_of(leg, 1) for leg in legs])
    middles, outline = tops.mean(axis=1), box_of(tops.reshape(-1, 2))
    if np.abs(np.abs(middles - outline.mean(axis=0)) - np.ptp(middles, axis=0) / 2).max() > 0.01:
        return  # They stand on no rectangle.
    piece, hip = symmetrized(Piece.of(apron), np.array([True, True, False])), legs[0].bounds[1, 2]
    if piece.is_round:
        return
    detail = min(
        1.2 * model_scale(exemplar, target),
        (0.55 if target.is_heavy else 0.22) * hip / size_of(piece)[2],
    )
    if detail < 0.55 * model_scale(exemplar, target):
        return
    across, up = (
        grid(piece.sketch.bounds[0, axis], piece.sketch.bounds[1, axis], 12) for axis in (0, 2)
    )
    if np.isfinite(piece.caster.depths(1, 1, across, up)).mean() < 0.5:
        return  # It is only the frame round a drawer.
    plan = 0.8 * outline + 0.2 * box_of(middles)
    front = np.array([0.9 * plan[0, 1] + 0.1 * plan[1, 1]])
    if not (
        assembly.caster.depths(2, 1, grid(plan[0, 0], plan[1, 0], 8), front) < hip + 0.004
    ).all():
        return  # The body arches clear of it.
    box = np.c_[plan, (hip - detail * size_of(piece)[2], hip)]
    yield fit(piece, Goal(box, detail, np.array([False, False, True]), None, False))
