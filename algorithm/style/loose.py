"""A part that was modelled by itself, such as one leg, as an exemplar.

The labeller knows parts only within a whole, so here the artist's word or the part's form decides.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..analysis.orientation.overrides import Overrides
from ..parts.aspects import BACK, HANDLES, LEGS
from ..parts.forms import Form
from ..parts.shape import Shape, find_shape

JOBS = {LEGS: "leg", HANDLES: "handle", BACK: "back", "posts": "upright", "fronts": "front"}
JOBS |= {each: each for each in ("seat", "top")}
"""Of a part that is all of an aspect."""
ROLES = {"back": "panel", "upright": "post"}
METERS = {"leg": (1, 0.06), "upright": (1, 0.05), "handle": (1, 0.03), "back": (2, 0.45)}
METERS |= {"front": (2, 0.6), "seat": (0, 0.45), "top": (1, 0.7)}
"""An axis, and how long such a part usually is along it. Its own units are not trusted."""
MOST_BODIES = 6
BAR, BOARD = 0.35, 0.25
"""Across a bar or a board, it is less than this share of what it is along."""
LEG_LENGTHS, HANDLE_LENGTHS, HANDLE_DEPTH, WIDEST = (0.25, 1.1), (0.025, 0.3), 0.06, 0.15
"""In meters, beside the furniture that it was modelled for."""
FURNITURE = ("table", "chair", "sofa", "cabinet", "bed")


def loose_aspect(exemplar: Shape, target: Shape, given: str = "") -> str | None:
    """The aspect that the exemplar is all of, if it is a loose part. It may have been `given`."""
    if target.frame.category != "furniture" or (given and given not in JOBS):
        return None
    extents = length, width, thickness = Form(exemplar.surface.samples).extents
    is_bar = width < BAR * length and _is_even(exemplar, width)
    # The labeller's word for a leg is anything, but a real piece of furniture it is sure of.
    sure = exemplar.anatomy.labelling.chances.max(axis=1).mean() > 0.9
    is_piece = exemplar.frame.kind in FURNITURE and sure and not is_bar
    if given == HANDLES:
        is_slight = exemplar.unit < BAR * target.unit or not exemplar.surface.parts.any()
        has_some = exemplar.with_job("handle") and exemplar.with_job("front")
        return HANDLES if is_slight and not (is_piece or has_some) else None
    if given:
        is_board = thickness < BOARD * width and not (is_piece and exemplar.with_job("leg"))
        alone = is_bar if given in (LEGS, "posts") else is_board
        return given if alone else None
    length, width, thickness = extents * exemplar.unit / target.unit / target.meter
    if width > WIDEST:
        return None
    stands = np.ptp(exemplar.source.bounds, axis=0).argmax() == 2
    if is_bar and stands and LEG_LENGTHS[0] < length < LEG_LENGTHS[1]:
        return LEGS
    is_small = HANDLE_LENGTHS[0] < length < HANDLE_LENGTHS[1] and thickness < HANDLE_DEPTH
    return HANDLES if is_small and target.with_job("front") and not is_piece else None


def _is_even(model: Shape, width: float) -> bool:
    """Whether it is about as wide all along: not a stem with a shade, nor a frame of rods."""
    form = Form(model.surface.samples)
    return width / 3 < form.section and len(np.unique(model.surface.parts)) <= MOST_BODIES


@lru_cache(maxsize=4)
def as_loose_part(model: Shape, aspect: str) -> Shape:
    """With one element, which has that aspect's job. It faces -Y, and a member stands upright."""
    job, sizes = JOBS[aspect], np.ptp(model.source.bounds, axis=0)
    up = "XYZ"[sizes.argmax()] if job in ("leg", "upright") and sizes[2] < sizes.max() / 2 else "Z"
    shape = find_shape(model.source, Overrides(f"+{up}", "+Z" if up == "Y" else "-Y", "other"))
    everywhere = np.ones(len(shape.surface.samples), dtype=bool)
    axis, meters = METERS[job]
    labelling = shape.anatomy.labelling.told(everywhere, ROLES.get(job, job))
    shape = shape.relabelled(
        replace(labelling, meters=meters / max(shape.surface.size[axis], 0.02))
    )
    whole = shape.anatomy.element(shape.elements[0].region, job)
    elements = replace(whole, job="whole"), whole
    return replace(shape, elements=elements, groups=np.arange(2), is_loose_part=True)
