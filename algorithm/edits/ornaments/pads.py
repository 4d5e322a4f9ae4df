"""The exemplar's upholstery, as pads on a hard seat and on a solid back."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import ConvexHull

from ...assembly.assembly import Assembly, Piece
from ...geometry.arrays import Bools, Floats
from ...geometry.padding import pad_on
from ...geometry.topology import components
from ...measures.probes import BACKWARD, LEVEL_SLACK, UP
from ...parts.element import Element
from ...parts.grouping import LEAST_SAMPLES
from ...parts.shape import Shape
from ..fitters.members import remade

THICKNESS = 0.9 * LEVEL_SLACK
"""As thick as leaves the seat its height."""
MARGIN = 0.012
NARROWEST = 0.1
"""In meters: what shows of the board round a pad, and the least width that is worth one."""


def seat_pads(exemplar: Shape, cushion: Element, assembly: Assembly) -> Iterator[Piece]:
    """Planks that lie side by side carry one together."""
    if not (seats := list(_hard_parts(assembly, "seat"))):
        return
    low, high = np.stack([each.box for each in seats], axis=1)
    gaps = (low[:, None] - high).max(axis=2)
    decks = components(len(seats), *np.nonzero(np.maximum(gaps, gaps.T) < THICKNESS))
    masks = np.array([each.mask for each in seats])
    for deck in np.unique(decks):
        yield from _pads(cushion, assembly, masks[decks == deck].any(axis=0), UP, 0.5)


def back_pads(exemplar: Shape, cushion: Element, assembly: Assembly) -> Iterator[Piece]:
    """On a chair's back, or on what a headboard shows over the bedding."""
    target = assembly.target
    for back in _hard_parts(assembly, "back"):
        clear = target.surface.samples.points[:, 2] > target.work + 2 * THICKNESS
        yield from _pads(cushion, assembly, back.mask & target.has("panel") & clear, -BACKWARD, 0.8)


def _hard_parts(assembly: Assembly, job: str) -> Iterator[Element]:
    for part in assembly.target.with_job(job):
        if part.softness < 0.5 and assembly.kept[part.mask].all():
            yield part


def _pads(
    cushion: Element, assembly: Assembly, mask: Bools, facing: Floats, solid: float
) -> Iterator[Piece]:
    """One on the bare face of the samples `mask` (n,), if they fill `solid` of their outline."""
    target = assembly.target
    face = target.surface.samples[mask & (target.surface.samples.normals @ facing > 0.8)]
    points = assembly.lift.move(face.points)
    bare = assembly.caster.cast(points + 1e-3 * facing, facing)[0] > 2 * THICKNESS
    turn = np.eye(4)
    turn[:3, :3] = np.c_[(1, 0, 0), np.cross(facing, (1, 0, 0)), facing]
    points = points[bare] @ turn[:3, :3]
    if (
        len(points) > LEAST_SAMPLES
        and np.ptp(points[:, :2], axis=0).min() > NARROWEST * target.meter
        and face.areas[bare].sum() > solid * ConvexHull(points[:, :2], qhull_options="QJ").volume
    ):
        yield remade(cushion, pad_on(points, THICKNESS, MARGIN * target.meter).transformed(turn))
