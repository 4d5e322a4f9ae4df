"""Give a vessel the exemplar's own wall, with its facets, relief and foot (section 6)."""

from dataclasses import replace

import numpy as np

from ...assembly.assembly import Piece
from ...assembly.refusal import DISTORTED, Refusal
from ...assembly.warps.basic import Place
from ...assembly.warps.hollowing import Flare, Hollow, Wedge
from ...assembly.warps.revolving import Revolve
from ...curves.bodies import Body, find_body, find_profile
from ...geometry.arrays import Floats
from ...parts.element import Element
from ...parts.shape import Shape
from .site import Fitted, Site

NARROWEST = 0.35
"""No part of the wall closes in further than this share of the body's usual radius."""
LID_BLEND = 0.2
FOLDS = (4, 6, 5, 3, 7)
_BEARINGS = np.radians(np.arange(-44, 45, 2))


def suited_profile(new: Floats, old: Floats, lidded: bool) -> Floats:
    """The radii `new` (n,), made to hold as much as `old` (n,) and to keep its opening."""
    new = _as_roomy(np.maximum(new, NARROWEST * np.median(new)), old)
    below_rim = np.linspace(1, 0, len(new))
    if lidded:
        return new + (old - new)[-1] * np.clip(1 - below_rim / LID_BLEND, 0, 1)
    neck = new[below_rim < 0.3].min()
    widening = max(0.85 * old[-1] - new[-1], 0.72 * old[-1] - neck, 0)
    return new + widening * np.clip(1.25 - below_rim / 0.4, 0, 1)


def _as_roomy(new: Floats, old: Floats) -> Floats:
    return new * min(np.sqrt((old**2).mean() / (new**2).mean()), 1.18 * old.max() / new.max())


def has_lid(wall: Element) -> bool:
    """Whether it is the kind of wall that is taken with its lid, uncut."""
    return wall.job == "wall and lid"


def rewall(site: Site, exemplar: Shape, wall: Element, thickness: float) -> Fitted:
    """The wall in the site, and the warp that keeps handles and spouts on it."""
    target = site.target
    source, body = find_body(exemplar.surface), find_body(target.surface)
    own_rim, own = find_profile(exemplar.surface, source)
    rim, old = find_profile(target.surface, body)
    if min(old.mean(), own.mean()) < 0.01:
        raise Refusal(DISTORTED)
    if has_lid(wall):
        # Wall and lid come together, so the new rim need not meet anything.
        up = site.box[1, 2] / wall.sketch.bounds[1, 2]
        new = _as_roomy(own, old)
    else:
        up, new = rim / own_rim, suited_profile(own, old, rim < 0.97 * target.surface.size[2])
    # Facets stand out further than the profile, which is their mean.
    new *= min(1.22 * body.radii.max() * own.max() / (new.max() * source.radii.max()), 1)
    across, heights = np.median(new / own.clip(1e-3)), np.linspace(0, up * own_rim, len(new))

    piece = replace(Piece.of(wall), slots=())
    piece = piece.then(Place.about(np.zeros(3), np.eye(3), -np.append(source.axis, 0)))
    if _has_scars(wall) or not piece.symmetric[1]:
        piece = piece.then(Wedge(_folds(exemplar, source, own_rim)))
    piece = piece.then(Place.about(np.zeros(3), np.diag([across, across, up])))
    piece = piece.then(Flare(heights, new / (across * own.clip(1e-3))))
    if not has_lid(wall) and not _is_hollow(piece, rim):
        piece = piece.then(Hollow(heights, new))
    fidelity = float(np.exp(-0.25 * abs(np.log(across / up))))
    piece = piece.then(Place.about(np.zeros(3), np.eye(3), np.append(body.axis, 0)), fidelity)
    levels = np.linspace(0, rim, len(old))
    follow = Revolve(body.axis, levels, old, np.interp(levels, heights, new))
    return Fitted(site, (piece,), (follow,))


def _has_scars(wall: Element) -> bool:
    """Whether a handle or a spout grew out of it."""
    taken = wall.region.whole | wall.region.clipped
    return bool(np.isin(wall.surface.parts[~taken], wall.surface.parts[taken]).any())


def _folds(shape: Shape, body: Body, rim: float) -> int:
    """How often the wall repeats round its axis, as seen from behind, where it has no limbs."""
    outward = np.stack([np.sin(_BEARINGS), np.cos(_BEARINGS), 0 * _BEARINGS], axis=1)
    radii = np.mean(
        [
            shape.surface.caster.cast(outward + np.append(body.axis, share * rim), -outward)[0]
            for share in (0.3, 0.5, 0.7)
        ],
        axis=0,
    ).clip(0, 1)

    def error(folds: int) -> float:
        folded = np.abs((_BEARINGS + np.pi / folds) % (2 * np.pi / folds) - np.pi / folds)
        return float(np.abs(np.interp(folded, _BEARINGS, radii) - radii).mean())

    return min(FOLDS, key=error)


def _is_hollow(piece: Piece, rim: float) -> bool:
    depth, face = piece.caster.cast(np.array([[1e-3, 1e-3, 2 * rim]]), -np.eye(3)[2])
    return bool(1.55 * rim < depth[0] < np.inf and piece.sketch.face_normals[face[0], 2] > 0)
