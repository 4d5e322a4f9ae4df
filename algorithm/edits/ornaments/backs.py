"""The exemplar's back where none gives way: at a bare bed's head, or behind a sofa's cushions."""

from collections.abc import Iterator

import numpy as np

from ...assembly.assembly import Assembly, Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.warps.blocks import Block
from ...measures.soundness import HEADWAY
from ...parts.element import Element
from ...parts.heights import SNAP
from ...parts.shape import Shape
from ..fitters.bodies import HEADBOARD, above_seat, side_by_side
from ..fitters.stretched import flattened, size_of

SHOWN, HIGHEST = 0.2, 0.5
"""In meters: how far show-wood rises over a sofa's back, and a headboard over the mattress."""


def headboards(exemplar: Shape, back: Element, assembly: Assembly) -> Iterator[Piece]:
    """Raises `Refusal`."""
    target = assembly.target
    if target.with_job("mattress") and not target.with_job("back", "slats", "posts"):
        rise = min(
            model_scale(exemplar, target) * back.size[2], HIGHEST * target.meter, HEADWAY / 2
        )
        yield _behind(exemplar, back, assembly, target.work + rise, HEADBOARD)


def back_rails(exemplar: Shape, back: Element, assembly: Assembly) -> Iterator[Piece]:
    """Raises `Refusal`."""
    target = assembly.target
    own = [each for each in target.with_job("back") if assembly.kept[each.mask].all()]
    long = target.surface.size[0] > 1.5 * target.surface.size[1:].min() + 0.15  # No armchair.
    slatted = bool(exemplar.parts_of(back, "infill"))  # A solid one would be a second back.
    if (
        target.frame.kind == "sofa"
        and long
        and slatted
        and own
        and own[0].softness > 0.5 > back.softness
    ):
        top = own[0].box[1, 2] + SHOWN * target.meter
        yield _behind(exemplar, back, assembly, top, HEADBOARD / 2)


def _behind(exemplar: Shape, back: Element, assembly: Assembly, top: float, meters: float) -> Piece:
    """Against the body's rear, on a board that reaches down to its underside."""
    target, piece, body = assembly.target, above_seat(exemplar, back), assembly.remains
    natural = model_scale(exemplar, target)
    bottom = max(target.work - SNAP, top - 1.25 * natural * size_of(piece)[2])
    detail = float(np.clip((top - bottom) / size_of(piece)[2], 0.7 * natural, 1.3 * natural))
    piece = flattened(piece, meters * target.meter / detail)
    rear = body.bounds[1, 1] - SNAP / 2 + np.array([0, detail * size_of(piece)[1]])
    points = assembly.samples.points
    width = np.abs(points[points[:, 1] > rear[0] - 0.05, 0]).max() * np.array([-0.98, 0.98])
    piece = side_by_side(piece, exemplar, np.array([width, rear, (bottom, top)]).T, detail)
    return piece.then(Block(np.array([width, rear, (body.bounds[0, 2], bottom + SNAP)]).T))
