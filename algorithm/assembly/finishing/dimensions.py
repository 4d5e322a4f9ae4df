"""Give a result exactly its target's footprint and working height."""

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.mesh import Mesh, join
from ...geometry.rays import Caster
from ...geometry.sampling import box_of
from ...parts.shape import Shape
from ..assembly import warped
from ..warps.basic import Stretch

REACH = 0.04
SQUEEZED = 0.15
"""The share of the width, on each side, that takes up what a borrowed part overhangs."""


def with_dimensions(parts: list[Mesh], target: Shape) -> list[Mesh]:
    """The target's remains and then the pieces, all in the canonical frame.

    Pieces that overhang come in first, so that a top keeps its size over legs that splayed.
    """
    outline = target.mesh.bounds
    remains, *pieces = parts
    if pieces:
        parts = [remains, *map(_squeeze(_bounds(pieces), outline).apply, pieces)]
    box = _bounds(parts)
    before, after = [*box.T], [*outline.T]
    if target.frame.category == "furniture":
        work = _deck_height(join([part.bare() for part in parts]), target)
        before[2], after[2] = np.array([box[0, 2], work]), np.array([0, target.work])
    return [warped(part, (Stretch(tuple(before), tuple(after)),)) for part in parts]


def _deck_height(result: Mesh, target: Shape) -> float:
    """Where the result's surface is, at the places that give the target its working height."""
    samples = target.surface.samples
    level = (np.abs(samples.points[:, 2] - target.work) < 1e-3) & (samples.normals[:, 2] > 0.8)
    if level.any():  # Its middle counts, where a seat is dished.
        offsets = np.linalg.norm(
            samples.points[:, :2] - samples.points[level, :2].mean(axis=0), axis=1
        )
        level &= offsets <= np.quantile(offsets[level], 0.02)
    starts = samples.points[level] + (0, 0, REACH)
    drops = Caster(result).cast(starts, -np.eye(3)[2])[0]
    heights = (starts[:, 2] - drops)[drops < 2 * REACH]
    return float(np.median(heights)) if len(heights) else target.work


def _squeeze(box: Floats, outline: Floats) -> Stretch:
    """Brings what is in `box` within `outline`, both (2, 3), as seen from above."""
    reach = np.array([np.minimum(box[0], outline[0]), np.maximum(box[1], outline[1])])
    inner = outline + SQUEEZED * np.ptp(outline, axis=0) * np.array([[1], [-1]])
    before, after = (np.insert(ends, 1, inner, axis=0).T for ends in (reach, outline))
    return Stretch(tuple(before), (after[0], after[1], before[2]))


def _bounds(parts: list[Mesh]) -> Floats:
    return box_of(np.concatenate([part.bounds for part in parts if part.face_count]))
