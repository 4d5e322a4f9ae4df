"""A top or a seat at any size, with its edge and its corners as they were."""

import numpy as np

from ...assembly.assembly import Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.refusal import DISTORTED, NO_ROOM, Refusal
from ...assembly.warps.basic import Tile, Trim
from ...assembly.warps.stretching import Goal
from ...geometry.arrays import Floats, box_of
from ...geometry.cutting import slab
from ...parts.element import Element
from ...parts.grouping import LEAST_SAMPLES
from ...parts.heights import SNAP
from ...parts.shape import Shape
from .alignment import OPEN_JOINT, OVERLAP
from .site import Fitted, Site, joints
from .stretched import fit, limits, size_of, symmetrized

NARROWED = 0.6
"""A board that must shrink to less than this gives up its middle instead."""
OUTLINE = "get another outline, seen from above"


def board(site: Site, exemplar: Shape, new: Element, thickness: float) -> Fitted:
    """With its upper face where the old one's was. Raises `Refusal`."""
    target, piece, box = site.target, plank(new), site.box.copy()
    _check_suits(site, exemplar, piece)
    detail = model_scale(exemplar, target)
    box[0, 2] = min(box[0, 2], box[1, 2] - min(detail * size_of(piece)[2], 3 * site.size[2] + 0.01))
    drawers = [site.height(each.box[1, 2]) + SNAP for each in target.with_job("front", "handle")]
    box[0, 2] = min(max([box[0, 2], *drawers]), site.box[0, 2])
    if target.is_heavy and site.element.job == "top":  # It overhangs a case as it did its own.
        held = joints(piece.slots)
        lips = np.abs(piece.sketch.bounds - box_of(held))[:, :2].min(axis=0) if len(held) else 0
        lips = np.maximum(detail * lips, 0.002) * np.array([[-1], [1]])
        box[:, :2] = np.clip(box[:, :2] + lips, *limits(target, 0.5))
    piece = symmetrized(piece, site.centered | [False, site.element.job == "top", False])
    piece = sized(piece, box, detail)
    was, now = site.covered_by(Piece.of(site.element)), site.covered_by(piece)
    if (was & now).sum() < 0.9 * was.sum():
        raise Refusal(OUTLINE)
    is_light = not (target.is_heavy or target.with_job("shelf", "front"))
    if new.softness > 0.3 and is_light and 0 < box[0, 2] < site.box[0, 2] - OVERLAP:
        # A cushion lies on a board, which is lower than the old seat was: legs would show over it.
        site = site.lifted([0, *site.box[:, 2]], [0, box[0, 2] + OVERLAP, box[1, 2]])
    return Fitted(site, (piece,))


def _check_suits(site: Site, exemplar: Shape, piece: Piece) -> None:
    """Raises `Refusal`."""
    target, new = site.target, piece.element
    if Piece.of(site.element).is_round != piece.is_round:
        raise Refusal(OUTLINE)
    if new.softness > 0.5 and exemplar.is_heavy and not target.is_heavy:
        raise Refusal(DISTORTED)  # A sofa's cushions need a sofa round them.
    shell = site.element.softness < 0.5 and site.element.job == "seat" and site.size[2] > 0.08
    if new.job != site.element.job and (shell or not is_plank(new)):
        raise Refusal(NO_ROOM)
    samples = target.surface.samples[target.surface.near(site.element.mask) & site.rest.kept]
    flush = np.abs(samples.points[:, 2] - site.element.box[1, 2]) < 0.004
    if site.element.job == "top" and (flush & (samples.normals[:, 2] > 0.7)).sum() > LEAST_SAMPLES:
        raise Refusal(OPEN_JOINT)  # It is let into a frame.


def sized(piece: Piece, box: Floats, detail: float) -> Piece:
    """A board in a `box` (2, 3), with its edge at the scale `detail`. Raises `Refusal`."""
    for axis in (0, 1):
        wanted = np.ptp(box[:, axis]) / detail
        if wanted < NARROWED * size_of(piece)[axis] and not piece.is_round:
            piece = piece.then(Tile.mirrored(axis, piece.sketch.bounds[0, axis] + wanted / 2, -1))
    return fit(piece, Goal(box, detail, np.array([piece.is_round] * 2 + [False]), None, False))


def plank(board: Element) -> Piece:
    """Without what little hangs from it, such as the ends of slats."""
    piece = Piece.of(board)
    underside = float(np.quantile(piece.samples.points[:, 2], 0.04))
    hanging = underside - piece.sketch.bounds[0, 2] > 0.3 * size_of(piece)[2] and is_plank(board)
    return piece.then(Trim(slab(low=underside - 3e-4))) if hanging else piece


def is_plank(element: Element) -> bool:
    """Whether it is hard and flat on top, so that it can be any level board."""
    samples = element.samples
    heights = samples.points[samples.normals[:, 2] > 0.8, 2]
    flat = len(heights) and np.mean(np.abs(heights - np.median(heights)) < 0.003) > 0.75
    return bool(
        flat and element.softness < 0.5 and element.form.extents[2] < 0.45 * element.form.extents[1]
    )
