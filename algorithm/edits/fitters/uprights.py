"""Fitters for the parts of lamps, vessels and cutlery, which keep their own proportions across."""

import numpy as np

from ...assembly.assembly import Piece
from ...assembly.refusal import WRONG_WAY, Refusal
from ...assembly.warps.basic import Place, Slots, Taper
from ...assembly.warps.stretching import Goal
from ...geometry.arrays import Floats, box_of
from ...geometry.cutting import clip, slab
from ...parts.element import Element
from ...parts.shape import Shape
from .alignment import OPEN_JOINT, Cover, rooted
from .site import Fitted, Site, joints
from .stretched import fit, joined, size_of, symmetrized, work_levels

ACROSS = np.array([True, True, False])
NECK_BLEND = 0.15


def upright(site: Site, exemplar: Shape, new: Element, thickness: float) -> Fitted:
    """A lamp's base, stem or head: as tall as the old one, and joined where that was."""
    target, piece = site.target, symmetrized(Piece.of(new), site.centered)
    mounts = {exemplar.frame.mount, target.frame.mount}
    lit = new.job in ("head", "stem and head")
    if len(mounts) > 1 and (lit or "wall" in mounts):
        raise Refusal(WRONG_WAY)
    widening = target.surface.size[:2].max() / exemplar.surface.size[:2].max()
    lengthening = site.size[2] / size_of(piece)[2]
    detail = thickness * float(np.clip(lengthening, 0.75 * widening, 1.1 * widening))
    pin = work_levels(exemplar, piece, site)
    goal = Goal(_about_joint(piece, site, detail), detail, ACROSS, pin, "st" in new.job)
    return joined(fit(piece, goal), site)


def lid(site: Site, exemplar: Shape, new: Element, thickness: float) -> Fitted:
    """It meets the body all round, so it takes the old one's width."""
    piece, box = Piece.of(new), site.box.copy()
    detail = float((site.size / size_of(piece))[:2].mean())
    box[1, 2] = box[0, 2] + np.sqrt(detail * size_of(piece)[2] * site.size[2])
    return Fitted(site, (fit(piece, Goal(box, detail, ACROSS, None, False)),))


def limb(site: Site, exemplar: Shape, new: Element, thickness: float) -> Fitted:
    """A vessel's handle or spout, on the same side and rooted in the wall."""
    piece = Piece.of(new)
    if new.side[0] * site.element.side[0] < 0:
        piece = piece.then(Place.mirror(0, 0))
    detail = site.size[2] / size_of(piece)[2]
    goal = Goal(_about_joint(piece, site, detail), detail, np.ones(3, dtype=bool), None, False)
    return Fitted(site, (rooted(fit(piece, goal), site.slots, Cover(site.rest)),))


def grip(site: Site, exemplar: Shape, new: Element, thickness: float) -> Fitted:
    """Cutlery's handle, whose last stretch eases into the section of the neck that it joins."""
    piece = symmetrized(Piece.of(new), site.centered)
    widest = 1.15 * max(site.target.surface.size[0], 0.08) / size_of(piece)[0]
    detail = min(site.size[2] / size_of(piece)[2], widest)
    piece = fit(piece, Goal(_about_joint(piece, site, detail), detail, ACROSS, None, False))
    height = piece.sketch.bounds[1, 2]
    end, neck = (
        clip(mesh, slab(2, height - 0.002, height + 0.002))
        for mesh in (piece.sketch, site.rest.sketch)
    )
    if not end.face_count or not neck.face_count:
        raise Refusal(OPEN_JOINT)
    piece = piece.then(Taper(height, NECK_BLEND, end.bounds, neck.bounds))
    # Lean the handle about the neck until it lies on the table, where the old one lay.
    points = piece.sketch.vertices[piece.sketch.vertices[:, 2] < 0.5 * height]
    lean = np.eye(3)
    lean[1, 2] = ((site.box[1, 1] - points[:, 1]) / (points[:, 2] - height)).max(initial=-1)
    return Fitted(site, (piece.then(Place.about(np.array([0, 0, height]), lean)),))


def _about_joint(piece: Piece, site: Site, detail: float) -> Floats:
    """(2, 3) as high as the site, and scaled across about a joint that goes to the site's."""
    plug, socket = _joint(piece.slots, piece.sketch.bounds), _joint(site.slots, site.box)
    span = socket + detail * (piece.sketch.bounds[:, :2] - plug)
    return np.c_[span - span.mean(axis=0) * site.centered[:2], site.box[:, 2]]


def _joint(slots: Slots, box: Floats) -> Floats:
    points = joints(slots)
    return (box_of(points) if len(points) else box)[:, :2].mean(axis=0)
