"""Panels on plain doors, drawers, sides and headboards: the exemplar's fronts, or its back."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from ...analysis.orientation.heading import QUARTER, about_z
from ...assembly.assembly import Assembly, Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.warps.basic import Place
from ...assembly.warps.stretching import Goal
from ...curves.patches import flat_patches
from ...geometry.arrays import Floats
from ...geometry.sampling import spread
from ...parts.element import Element
from ...parts.shape import Shape
from ..fitters.fitting import FRONT
from ..fitters.stretched import fit, flattened, size_of

RELIEF = 0.016
"""In meters: how far a panel stands out."""
MOST_SQUEEZE = 1.8
"""A panel repeats, or is left out, rather than change its proportions by more."""
SMALLEST = 0.55
"""Of its own size."""


def panels(exemplar: Shape, new: Element, assembly: Assembly) -> Iterator[Piece]:
    """On every plain front whose proportions it suits. Raises `Refusal`."""
    for door in plain_faces(assembly, FRONT, "front"):
        yield from _panelled(exemplar, new, assembly.target, door, FRONT)


def side_panels(exemplar: Shape, new: Element, assembly: Assembly) -> Iterator[Piece]:
    """On the outer faces of fixed boards. Raises `Refusal`."""
    target = assembly.target
    lain_on = bool(target.with_job("mattress", "seat"))
    if new.size[2] < 0.7 * new.size[0]:  # A drawer would seem to open.
        return
    for facing in (FRONT,) if lain_on else (np.eye(3)[0], -np.eye(3)[0]):
        for face in plain_faces(assembly, facing, "panel", "slab"):
            if lain_on and face[1, 2] > target.work + 0.05:  # The bedding hides the rest.
                face[0, 2] = max(face[0, 2], target.work + 0.01)
            if lain_on or face[0] @ facing > 0.4 * target.surface.size[0]:
                yield from _panelled(exemplar, new, target, face, facing)


def plain_faces(assembly: Assembly, facing: Floats, *roles: str) -> list[Floats]:
    """Boxes (2, 3) of the flat faces of the target's own parts with these roles, in plain view."""
    target, found = assembly.target, []
    spots = target.surface.samples[target.has(*roles) & assembly.kept]
    spots = spots[spots.normals @ facing > 0.9]
    points = assembly.lift.move(spots.points)
    for box in flat_patches(assembly.remains, facing) if len(spots) else ():
        on_it = ((points > box[0] - 0.003) & (points < box[1] + 0.003)).all(axis=1)
        sides = np.ptp(box, axis=0)[facing == 0]
        if sides.min() > 0.08 * target.meter and spots.areas[on_it].sum() > 0.4 * sides.prod():
            shares = np.insert(spread(30), np.abs(facing).argmax(), 0, axis=1)
            starts = box[0] + shares * (box[1] - box[0]) + 0.001 * facing
            found += [box] * bool(assembly.caster.blocked(starts, facing).mean() < 0.55)
    if 0 not in target.mirrors or facing[0]:
        return found
    middles = np.reshape([box.mean(axis=0) for box in found], (-1, 3))
    return [
        e for e in found if np.abs(middles - e.mean(axis=0) * (-1, 1, 1)).max(axis=1).min() < 0.02
    ]


def _panelled(
    exemplar: Shape, new: Element, target: Shape, face: Floats, facing: Floats
) -> Iterator[Piece]:
    depths = new.samples.points[(new.samples.normals[:, 1] < -0.5), 1]
    relief = np.ptp(np.quantile(np.append(depths, new.box[0, 1]), (0.03, 0.85)))
    if new.job == "front" and relief < 0.001:
        return  # A plain slab has nothing to give.
    # A front covers all but a rim. A back needs a frame round it.
    rim = 0.06 if new.job == "front" else 0.13
    # One over another, fronts would look like drawers.
    rows = 1 + (new.job == "back")
    yield from _laid_on(
        Piece.of(new), model_scale(exemplar, target), target, face, facing, rim, rows
    )


def _laid_on(
    piece: Piece, natural: float, target: Shape, face: Floats, facing: Floats, rim: float, rows: int
) -> Iterator[Piece]:
    """As many columns, and up to so many `rows`, as keep it nearest to its proportions and size."""
    size, sides = size_of(piece), np.ptp(face, axis=0)[facing == 0]
    margin, counts = rim * sides.min(), np.array(list(product(range(1, 5), range(1, rows + 1))))
    cells = ((sides - margin) / counts - margin).clip(1e-6)
    scales = np.log(cells / (natural * size[[0, 2]]))
    best = (
        np.ptp(scales, axis=1) + 0.3 * np.abs(scales.mean(axis=1)) + 0.08 * counts.prod(axis=1)
    ).argmin()
    if np.ptp(scales[best]) > np.log(MOST_SQUEEZE) or scales[best].mean() < np.log(SMALLEST):
        return
    (width, height), detail = cells[best], natural * np.exp(scales[best].min())
    piece = flattened(piece, RELIEF * target.meter / detail)
    depth = detail * size_of(piece)[1]
    box = np.array([(-width / 2, -depth, -height / 2), (width / 2, 0.001, height / 2)])
    piece = fit(piece, Goal(box, detail, np.array([False, True, False]), None, False))
    turn = about_z(QUARTER * facing[0])
    for place in np.ndindex(*counts[best]):
        x, z = (np.array(place) - (counts[best] - 1) / 2) * (cells[best] + margin)
        yield piece.then(Place.about(np.zeros(3), turn, face.mean(axis=0) + turn @ (x, 0, z)))
