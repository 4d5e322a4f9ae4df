"""Set a knob, a finial or a carving down on its ground, in its own proportions."""

import numpy as np

from ..analysis.element import Element
from ..analysis.ornaments import ornament_kind
from ..analysis.shape import Shape
from ..assembly.assembly import Piece
from ..assembly.scale import model_scale
from ..assembly.warps import Place
from ..geometry.arrays import Floats
from .alignment import OPEN_JOINT, OVERLAP
from .edit import Refusal
from .vacancy import Vacancy

FRONT, UP = np.array([0.0, -1, 0]), np.array([0.0, 0, 1])


def seated(ornament: Element, outward: Floats, spot: Floats, scale: float) -> Piece:
    """With the middle of its back at `spot` (3,), on a ground that looks `outward` (3,)."""
    box = ornament.sketch.bounds
    back = box.mean(axis=0) - outward * np.ptp(box, axis=0) / 2
    place = Place.about(back, scale * np.eye(3), spot - back - OVERLAP * outward)
    return Piece.of(ornament).then(place)


def reseat(exemplar: Shape, fitting: Element, vacancy: Vacancy, thickness: float) -> Piece:
    """A knob or a finial where the old one was, of about its size. Raises `Refusal`."""
    outward = UP if ornament_kind(exemplar, fitting) == "finial" else FRONT
    middle, reach = vacancy.box.mean(axis=0), vacancy.size @ np.abs(outward)
    depth = vacancy.rest.caster.cast((middle + reach * outward)[None], -outward)[0][0]
    if depth > 2 * reach + 0.01:
        raise Refusal(OPEN_JOINT)
    alike = vacancy.size.max() / fitting.size.max()
    scale = np.clip(model_scale(exemplar, vacancy.target), 0.6 * alike, 1.5 * alike)
    return seated(fitting, outward, middle + (reach - depth) * outward, thickness * scale)
