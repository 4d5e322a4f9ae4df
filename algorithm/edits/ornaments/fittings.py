"""Places for handles, finials and carvings: the target's own fronts, posts and rails."""

from collections.abc import Iterator

import numpy as np

from ...assembly.assembly import Assembly, Piece
from ...assembly.finishing.scale import model_scale
from ...curves.patches import bare_patches
from ...parts.element import Element
from ...parts.heights import SNAP
from ...parts.shape import Shape
from ..fitters.fitting import FRONT, UP, seated
from .panels import plain_faces

SMALLEST = 0.55
"""Of its natural size: an ornament shrinks no further to fit its ground."""


def handles(exemplar: Shape, handle: Element, assembly: Assembly) -> Iterator[Piece]:
    """In the middle of each bare drawer, and at each bare door's edge nearer the center."""
    target, scale = assembly.target, model_scale(exemplar, assembly.target)
    if target.with_job("handle"):
        return
    for box in plain_faces(assembly, FRONT, "front"):
        spot, sides = box.mean(axis=0), np.ptp(box, axis=0)
        if (sides > 1.5 * scale * handle.size)[[0, 2]].all():
            if sides[2] > sides[0]:
                spot[0] -= (np.sign(spot[0].round(2)) or 1) * (
                    0.42 * sides[0] - scale * handle.size[0] / 2
                )
            yield seated(handle, FRONT, spot, scale)


def finials(exemplar: Shape, finial: Element, assembly: Assembly) -> Iterator[Piece]:
    """On the bare tops of outer posts."""
    target, natural = assembly.target, model_scale(exemplar, assembly.target)
    for box in bare_patches(assembly.caster, UP) if not _has(assembly, finial) else ():
        widths = np.ptp(box, axis=0)[:2]
        scale = widths.min() / finial.size[:2].max()
        outer = (
            np.abs(box[:, 0]).max() > 0.4 * target.surface.size[0]
            and box[0, 2] > target.work + 3 * SNAP
        )
        if (
            outer
            and widths.max() < 1.6 * widths.min()
            and SMALLEST < scale / natural < 1 / SMALLEST**2
        ):
            yield seated(finial, UP, box.mean(axis=0), scale)


def carvings(exemplar: Shape, carving: Element, assembly: Assembly) -> Iterator[Piece]:
    """On the deepest central rail on its own side of the working height."""
    above, natural = carving.box[0, 2] > exemplar.work, model_scale(exemplar, assembly.target)
    if carving.side[0] or _has(assembly, carving):
        return
    rails = [
        box
        for box in bare_patches(assembly.caster, FRONT)
        if abs(box[:, 0].mean()) < 0.01 and (box[0, 2] > assembly.target.work) == above
        if np.ptp(box[:, 2]) < 0.4 * np.ptp(box[:, 0]) and (above or box[0, 1] < 0)
    ]
    for rail in sorted(rails, key=lambda box: -np.ptp(box[:, 2]).round(2) - box[1, 2])[:1]:
        scale = min(natural, *(0.95 * np.ptp(rail, axis=0) / carving.size)[[0, 2]])
        if scale > SMALLEST * natural:
            yield seated(carving, FRONT, rail.mean(axis=0), scale)


def _has(assembly: Assembly, ornament: Element) -> bool:
    """Whether it has come with another part."""
    lent = (each.element for each in assembly.pieces if each.element.surface is ornament.surface)
    return any(each.mask[ornament.mask].mean() > 0.1 for each in lent)
