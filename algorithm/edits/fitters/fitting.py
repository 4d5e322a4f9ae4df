"""Set a knob, a finial or a carving down on its ground, in its own proportions."""

import numpy as np

from ...assembly.assembly import Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.refusal import Refusal
from ...assembly.warps.basic import Place
from ...geometry.arrays import Floats
from ...parts.element import Element
from ...parts.shape import Shape
from .alignment import OPEN_JOINT, OVERLAP
from .site import Fitted, Site

FRONT, UP = np.array([0.0, -1, 0]), np.array([0.0, 0, 1])


def seated(ornament: Element, outward: Floats, spot: Floats, scale: float) -> Piece:
    """With the middle of its back at `spot` (3,), on a ground that looks `outward` (3,)."""
    box = ornament.sketch.bounds
    back = box.mean(axis=0) - outward * np.ptp(box, axis=0) / 2
    place = Place.about(back, scale * np.eye(3), spot - back - OVERLAP * outward)
    return Piece.of(ornament).then(place)


def reseat(site: Site, exemplar: Shape, fitting: Element, thickness: float) -> Fitted:
    """A knob or a finial where the old one was, of about its size. Raises `Refusal`."""
    outward = UP if fitting.job == "finial" else FRONT
    middle, reach = site.box.mean(axis=0), site.size @ np.abs(outward)
    depth = site.rest.caster.cast((middle + reach * outward)[None], -outward)[0][0]
    if depth > 2 * reach + 0.01:
        raise Refusal(OPEN_JOINT)
    alike = site.size.max() / fitting.size.max()
    scale = np.clip(model_scale(exemplar, site.target), 0.6 * alike, 1.5 * alike)
    spot = middle + (reach - depth) * outward
    return Fitted(site, (seated(fitting, outward, spot, scale),))
