"""The exemplar's crest on top of a tall case or a frame: a pediment, or a cornice all round."""

from collections.abc import Iterator

import numpy as np

from ...assembly.assembly import Assembly, Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.refusal import DISTORTED, NO_NEARER, Refusal
from ...assembly.warps.basic import Place, Trim
from ...assembly.warps.blocks import Block
from ...assembly.warps.stretching import Goal
from ...geometry.arrays import Floats, box_of, grid
from ...geometry.cutting import slab
from ...measures.uses import TALL
from ...parts.element import Element
from ...parts.heights import SNAP
from ...parts.shape import Shape
from ..fitters.stretched import fit, flattened, size_of, symmetrized

HIGHEST = 0.09
THICKEST = 0.02
LOWEST = 0.028
"""In meters. Less is only the edge of a back."""


def crests(exemplar: Shape, crest: Element, assembly: Assembly) -> Iterator[Piece]:
    """Raises `Refusal`."""
    target, top = assembly.target, _level_top(assembly)
    backed = any(piece.element.job == "back" for piece in assembly.pieces)
    crowned = backed or target.with_job("crest") or target.frame.kind == "sofa"
    if top is None or crowned or not _is_on_show(exemplar, crest):
        return
    if target.with_job("seat") and target.surface.size[2] < target.work + SNAP:
        return  # Its highest level is the one to sit on.
    flat = np.ptp(top[:, 1]) < 0.15 * np.ptp(top[:, 0])
    # What is low enough to put things on takes it along its back edge, if it has a back.
    low = not flat and target.surface.size[2] < TALL * target.meter and bool(target.with_job("top"))
    if low and not (target.with_job("panel") and (target.is_heavy or 1 not in target.mirrors)):
        return
    piece = Piece.of(crest)
    if crest.job == "back":  # A solid one has no rail, but its upper edge may be shaped.
        if exemplar.with_job("crest"):
            return
        piece = piece.then(Trim(slab(low=crest.box[1, 2] - 0.4 * crest.size[2])))
    piece = symmetrized(piece, np.array([True, False, False]))
    size, box = size_of(piece), top.copy()
    detail = np.clip(
        np.ptp(top[:, 0]) / size[0], *model_scale(exemplar, target) * np.array([0.8, 1.5])
    )
    detail = min(detail, HIGHEST / size[2])
    ring = size[1] > 0.5 * exemplar.surface.size[1] and not (crest.assembly or crest.job == "back")
    if ring and (flat or low):
        piece = piece.then(Trim(slab(1, high=piece.sketch.bounds[0, 1] + THICKEST / detail)))
    elif ring:
        box[:, 2] += detail * (
            piece.sketch.bounds[:, 2] - min(exemplar.work, piece.sketch.bounds[1, 2])
        )
        box[:, :2] += 0.008 * np.array([[-1], [1]])
        yield fit(piece, Goal(box, detail, np.zeros(3, dtype=bool), None, False))
        return
    piece = flattened(piece, THICKEST / detail)
    depth = detail * size_of(piece)[1]
    box[:, 1] = (top[1, 1] - depth, top[1, 1]) if low else (top[0, 1], top[0, 1] + depth)
    box[:, 2] += -0.002, detail * size[2]
    piece = fit(piece, Goal(box, detail, np.array([False, True, True]), None, False))
    yield _bedded(piece, top[0, 2])


def _is_on_show(exemplar: Shape, crest: Element) -> bool:
    """Whether it spans the exemplar's middle, and does not lie behind a cushion."""
    faced = crest.mask & (exemplar.surface.samples.normals[:, 1] < -0.5)
    large = (
        crest.size[0] >= 0.5 * exemplar.surface.size[0] and crest.size[2] >= LOWEST * exemplar.meter
    )
    return bool(
        large and not crest.side[0] and faced.any() and exemplar.surface.seen[faced].mean() >= 0.2
    )


def _bedded(crest: Piece, ground: float) -> Piece:
    """Sunk past the stubs under it. What then still arches off the ground is backed by a board."""
    across, along = (
        grid(crest.sketch.bounds[0, axis], crest.sketch.bounds[1, axis], count)
        for axis, count in enumerate((16, 6))
    )
    under, over = (crest.caster.depths(2, way, across, along) for way in (1, -1))
    solid = np.isfinite(under).any(axis=1)
    if solid.sum() < 8:
        raise Refusal(DISTORTED)
    under, over = np.nanmin(under[solid], axis=1), np.nanmax(over[solid], axis=1)
    if np.ptp(over) < 0.12 * size_of(crest)[2]:
        raise Refusal(NO_NEARER)  # A straight rail is only a strip.
    sunk = max(np.quantile(under, 0.2) - ground, 0) + 1e-3
    crest = crest.then(Place.about(np.zeros(3), np.eye(3), np.array([0, 0, -sunk])))
    crest = crest.then(Trim(slab(low=ground - 0.002)))
    backing = np.c_[across[solid][[0, -1]], along[[2, -1]], (ground, under.max() - sunk)]
    backing[1, 2] = min(backing[1, 2], np.median(over) - sunk)
    return crest.then(Block(backing)) if backing[1, 2] > ground + 0.003 else crest


def _level_top(assembly: Assembly) -> Floats | None:
    """(2, 3) the box of a level top that spans the width, or of the crown of a round frame."""
    samples, bounds = assembly.samples, assembly.sketch.bounds
    size, vertices = np.ptp(bounds, axis=0), assembly.sketch.vertices
    high = (samples.points[:, 2] > bounds[1, 2] - 0.003) & (samples.normals[:, 2] > 0.95)
    box = box_of(vertices[vertices[:, 2] > bounds[1, 2] - 0.003])
    box[:, 2] = bounds[1, 2]
    level = samples.areas @ high > 0.6 * np.ptp(box[:, :2], axis=0).prod() > 0
    if level and np.ptp(box[:, 0]) > 0.8 * size[0]:
        return box
    railed = assembly.target.with_job("slats") and assembly.removed
    if not (assembly.target.with_job("pane") or railed) or size[1] > 0.2 * size[0]:
        return None
    crown = box_of(samples.points[samples.points[:, 2] > bounds[1, 2] - 0.04 * size[2]])
    crown[:, 2] = crown[0, 2]
    return crown
