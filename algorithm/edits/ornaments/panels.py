"""Panels on plain doors and drawer fronts: the exemplar's own, or its back laid flat."""

from collections.abc import Iterator

import numpy as np

from ...assembly.assembly import Assembly, Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.warps.basic import Place
from ...assembly.warps.stretching import Goal
from ...curves.patches import flat_patches
from ...geometry.arrays import Floats
from ...parts.element import Element
from ...parts.shape import Shape
from ..fitters.fitting import FRONT
from ..fitters.stretched import fit, size_of

RELIEF = 0.014
"""In meters: how far a panel stands out."""
MOST_SQUEEZE = 2.2
"""A panel repeats, or is left out, rather than change its proportions by more."""


def panels(exemplar: Shape, new: Element, assembly: Assembly) -> Iterator[Piece]:
    """On every plain front whose proportions it suits. Raises `Refusal`."""
    target, flat = assembly.target, _upright(Piece.of(new))
    natural, size = model_scale(exemplar, target), size_of(flat)
    fitted: dict[tuple[float, ...], Piece] = {}
    for door in plain_fronts(assembly):
        width, _, height = np.ptp(door, axis=0)
        # A door of the exemplar covers all but a rim. A back needs a frame round it.
        margin = min(width, height) * (0.03 if new.job == "front" else 0.14)
        width, height = width - 2 * margin, height - 2 * margin
        ratio = height / width / (size[2] / size[0])
        rows = max(round(ratio / 1.3), 1)
        if not 1 / MOST_SQUEEZE < ratio / rows < MOST_SQUEEZE or rows > 3:
            continue
        step = (height + margin) / rows
        key = round(width, 3), round(step - margin, 3)
        if key not in fitted:
            box = np.array(
                [(0, -min(RELIEF * target.meter, natural * size[1]), 0), (key[0], 0.001, key[1])]
            )
            detail = min(width / size[0], key[1] / size[2])
            piece = flat.then(
                Place.about(np.zeros(3), np.diag([1, np.ptp(box[:, 1]) / size[1] / detail, 1]))
            )
            fitted[key] = fit(piece, Goal(box, detail, np.array([False, True, False]), None, False))
        for row in range(rows):
            corner = door[0] + (margin, 0, margin + row * step)
            yield fitted[key].then(Place.about(np.zeros(3), np.eye(3), corner))


def plain_fronts(assembly: Assembly) -> list[Floats]:
    """Boxes (2, 3) of the flat faces of the target's own doors and drawers."""
    target, found = assembly.target, []
    spots = target.surface.samples[target.has("front") & assembly.kept]
    points = assembly.lift.move(spots.points[spots.normals[:, 1] < -0.9])
    for box in flat_patches(assembly.remains, FRONT) if len(points) else ():
        on_it = ((points > box[0] - 0.003) & (points < box[1] + 0.003)).all(axis=1)
        sides = np.ptp(box, axis=0)[[0, 2]]
        hidden = assembly.caster.blocked(
            box.mean(axis=0)[None] + (0.25 * sides[0], -0.03, 0.25 * sides[1]), FRONT
        )[0]
        if (
            not hidden
            and sides.min() > 0.08 * target.meter
            and on_it.sum() * spots.areas.mean() > 0.5 * sides.prod()
        ):
            found.append(box)
    return found


def _upright(piece: Piece) -> Piece:
    """Without the lean that a back has."""
    points = piece.samples.points
    shear = np.eye(3)
    shear[1, 2] = -np.polyfit(points[:, 2], points[:, 1], 1)[0]
    return piece.then(Place.about(piece.samples.center, shear))
