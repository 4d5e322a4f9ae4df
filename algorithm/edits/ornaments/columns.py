"""Columns at a body's corners: a case's corner posts, a sofa's show-wood, and bedposts."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from ...assembly.assembly import Assembly, Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.warps.basic import Place
from ...geometry.arrays import Floats, grid
from ...parts.element import Element
from ...parts.heights import SNAP
from ...parts.roles import SUPPORTS
from ...parts.shape import Shape
from ...style.style import ROD, style_of
from ..fitters.alignment import OVERLAP
from ..fitters.lenders import member_of
from ..fitters.members import SPLAYED, Member
from ..fitters.stretched import size_of

ROWS = 96
FLUSH = 0.012
SHORTEST = 0.3
"""In meters."""
RISE = 0.08
"""In meters: how far a bedpost stands over the mattress, or the headboard."""
WIDEST = 0.085
"""Of the body's width."""


def columns(exemplar: Shape, new: Element, assembly: Assembly) -> Iterator[Piece]:
    """One at each side, or none. Raises `Refusal`."""
    target, source = assembly.target, member_of(new)
    edges = [_front_edge(assembly, side) for side in (-1, 1)]
    # A plain leg would only be a batten on a door's face. Elsewhere it is a stile, or show-wood.
    plain = source.is_straight and source.splay.min() < SPLAYED and not target.with_job("front")
    if not (plain or _is_telling(exemplar, source)) or any(edge is None for edge in edges):
        return
    across = size_of(source.piece)[:2].max()
    scale = min(1.1 * model_scale(exemplar, target), WIDEST * target.surface.size[0] / across)
    for side, edge in zip((-1, 1), edges, strict=True):
        assert edge is not None
        # It stands mostly clear of the front, and so beside any door.
        foot = edge[0] - scale * source.width * np.array([0.25 * side, 0.1, 0])
        shaft = source.shaft(scale, edge[1, 2] - edge[0, 2])
        yield shaft.then(Place.about(np.zeros(3), np.diag([side, -1.0, 1.0]), foot))


def bedposts(exemplar: Shape, new: Element, assembly: Assembly) -> Iterator[Piece]:
    """At each corner of a bed that has none, rising past the headboard. Raises `Refusal`."""
    target, source = assembly.target, member_of(new)
    backed = any(piece.element.job == "back" for piece in assembly.pieces)
    backed |= bool(exemplar.with_job("back")) and not target.with_job("back")  # It will be.
    if not target.with_job("mattress") or target.with_job("posts") or backed:
        return
    hard = target.surface.samples[assembly.kept & ~target.has("mattress", "loose", *SUPPORTS)]
    slight = source.width < ROD * exemplar.meter
    if slight or not (len(hard) and _is_telling(exemplar, source)):
        return
    if (target.surface.samples[target.has("mattress")].bounds[0] < hard.bounds[0] - SNAP)[:2].any():
        return  # The bedding hangs over its corners.
    scale = min(1.3 * model_scale(exemplar, target), WIDEST * target.surface.size[0] / source.width)
    low, high = assembly.lift.move(hard.bounds)
    head = max(high[2], target.work + 3 * RISE * target.meter)
    for y, side, top in ((low[1], -1, target.work), (high[1], 1, head)):
        shaft = source.shaft(scale, top + RISE * target.meter - low[2])
        for x, way in ((low[0], -1), (high[0], 1)):
            foot = np.array([x, y, low[2]]) - 0.3 * scale * source.width * np.array([way, side, 0])
            yield shaft.then(Place.about(np.zeros(3), np.diag([way, side, 1.0]), foot))


def _is_telling(exemplar: Shape, source: Member) -> bool:
    style = style_of(exemplar)
    built = style.is_of_beams or (style.is_of_rods and not style.is_of_hoops)
    posted = source.piece.element.job in ("upright", "pilaster")
    return source.is_straight and (source.is_turned or posted or built)


def _front_edge(assembly: Assembly, side: int) -> Floats | None:
    """(2, 3) the ends of the longest upright, straight edge of a side's front."""
    target = assembly.target
    samples = target.surface.samples
    sides = target.has("panel", "slab") | (
        target.has("cushion") & target.anatomy.labelling.within("arm")
    )
    if target.frame.kind == "other" and target.with_job("pane", "front", "slats"):
        sides |= target.has("post", "infill", "rail")
    sides &= assembly.kept & (side * samples.points[:, 0] > 0.4 * target.surface.size[0])
    if not sides.any() or target.with_job("mattress"):
        return None
    low, high = assembly.lift.move(samples[sides].bounds)
    outer = max(side * low[0], side * high[0]) * side
    heights = grid(low[2], high[2], ROWS)
    depths = np.fmin.reduce(
        assembly.caster.depths(1, 1, outer - side * np.array([0.003, 0.008]), heights)
    )
    runs = ndimage.find_objects(ndimage.label(np.abs(depths - low[1]) < FLUSH)[0])
    run = max((each for (each,) in runs), key=lambda each: each.stop - each.start, default=None)
    if (
        run is None
        or np.ptp(heights[run]) < SHORTEST * target.meter
        or run.stop - run.start < 0.7 * ROWS
    ):
        return None
    step, depth = (high - low)[2] / ROWS, float(np.median(depths[run]))
    ends = low[2] + step * np.array([run.start, run.stop]) + (OVERLAP, -OVERLAP)
    return np.array([(outer, depth, height) for height in ends])
