"""The exemplar's member in the place of a lamp's stem, or of each post, picket or baluster."""

from collections.abc import Iterator

import numpy as np

from ...assembly.assembly import Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.refusal import HOLES, LOSES_A_PART, Refusal
from ...assembly.warps.basic import Copies, Place
from ...assembly.warps.blocks import Block
from ...geometry.arrays import Floats, box_of, boxes_by
from ...geometry.sweeping import swept
from ...geometry.topology import components, loose_parts
from ...measures.probes import BACKWARD
from ...parts.element import Element
from ...parts.shape import Shape
from ...style.style import ROD, style_of
from .alignment import OPEN_JOINT, OVERLAP
from .lenders import member_for
from .members import Member, remade, turn_to
from .site import Fitted, Site
from .stances import end_of
from .stretched import size_of

STOUTEST = (0.2, 0.12)
"""Of a lamp's width: a stem that stands, and one that hangs."""
MOST_THICKENING = 2.5
CROWDED = {"slats": 0.5, "posts": 0.3}
"""Of the distance between two uprights."""


def stem(site: Site, exemplar: Shape, new: Element, thickness: float) -> Fitted:
    """In the place of a lamp's straight stem. Raises `Refusal`."""
    old, (low, high), target = site.element, site.box[:, 2], site.target
    if not old.form.is_upright:
        raise Refusal(LOSES_A_PART)
    # What runs on inside a shade stays a plain rod.
    end, source = min(high, site.height(target.work) + 0.03), member_for(site, new)
    stoutest = STOUTEST[target.frame.mount == "ceiling"] * (1.0 if source.is_turned else 0.7)
    slenderness = min(source.width / source.length, 0.2)
    widest = min(stoutest * target.surface.size[0], (end - low) * slenderness)
    if target.frame.mount == "ceiling" and not source.is_turned:
        widest = min(widest, ROD * target.meter)
    width = max(min(model_scale(exemplar, target) * source.width, widest), old.thickness)
    foot = end_of(old.sketch, 0).mean(axis=0)
    piece = _shaft(source, thickness * width, low, end).then(_moved_to(foot, target))
    if end < high:
        plan = foot + old.thickness / 3 * np.array([[-1], [1]])
        piece = piece.then(Block(np.c_[plan, (end - OVERLAP, high)]))
    return Fitted(site, (piece,))


def posts(site: Site, exemplar: Shape, new: Element, thickness: float) -> Fitted:
    """In the place of each upright of the site, from end to end. Raises `Refusal`."""
    target, mask, source = site.target, site.element.mask, member_for(site, new)
    if (target.surface.near(mask) & target.has("panel", "front", "pane")).sum() > 0.1 * mask.sum():
        raise Refusal(HOLES)  # They close a case's corners.
    boxes = _uprights(site)
    spots, sizes = boxes.mean(axis=1)[:, :2], np.ptp(boxes, axis=1)
    if (sizes[:, :2].max(axis=1) > 0.35 * sizes[:, 2]).any():
        raise Refusal(LOSES_A_PART)
    gaps = np.linalg.norm(spots[:, None] - spots, axis=2) + np.eye(len(spots))
    slightest, broadest = np.median(np.sort(sizes[:, :2]), axis=0)
    if np.sqrt(slightest * broadest) > 1.4 * site.element.thickness:
        raise Refusal(OPEN_JOINT)  # They lean or bend.
    room = min(
        CROWDED.get(site.element.job, CROWDED["posts"]) * gaps.min(), 0.15 * target.surface.size[0]
    )
    # What it stands on stays as slight as it was.
    thickening = MOST_THICKENING if site.element.mounted else MOST_THICKENING / 2
    widest = min(thickening * broadest, room * source.width / size_of(source.piece)[:2].max())
    width = min(1.15 * model_scale(exemplar, target) * source.width, widest)
    width = thickness * max(width, 1.3 * slightest)
    pieces, spans = [], boxes[:, :, 2].round(3)
    for span in np.unique(spans, axis=0):
        places = tuple(_moved_to(spot, target) for spot in spots[(spans == span).all(axis=1)])
        pieces.append(_shaft(source, width, *span).then(Copies(places)))
    return Fitted(site, (*pieces, *_handrail(site, exemplar, pieces)))


def _handrail(site: Site, exemplar: Shape, pickets: list[Piece]) -> Iterator[Piece]:
    """Over a fence's new pickets, whose ends would otherwise be bare."""
    style, boxes = style_of(exemplar), np.array([each.sketch.bounds for each in pickets])
    low, high = box_of(boxes.reshape(-1, 3))
    others = site.rest.sketch.points[:, 2].max(initial=0)
    bare = site.element.job == "slats" and boxes[:, 1, 2].min() > max(others, high[2] - 0.04)
    if bare and style.section and style.member is not None:
        (width, depth, _), middle = high - low, (low + high) / 2
        ends = np.array([(x, middle[1], high[2]) for x in (low[0] - 0.01, high[0] + 0.01)])
        ends[:, 2] = boxes[:, 1, 2].mean()
        section = style.section.at(max(1.1 * depth, 2 * np.ptp(boxes[:, 1, 2])))
        if depth < width / 4:
            yield remade(exemplar.elements[style.member], swept(section, ends, BACKWARD))


def _moved_to(spot: Floats, target: Shape) -> Place:
    return Place.about(np.zeros(3), turn_to(spot, target.surface.size), np.append(spot, 0))


def _shaft(source: Member, width: float, low: float, high: float) -> Piece:
    low = max(low - OVERLAP, 0)
    piece = source.shaft(width / source.width, high - low)
    return piece.then(Place.about(np.zeros(3), np.eye(3), np.array([0, 0, low])))


def _uprights(site: Site) -> Floats:
    """(n, 2, 3) their boxes. Lengths that stand on each other, between shelves, are one."""
    sketch = site.element.sketch
    parts = loose_parts(sketch)
    low, high = boxes_by(parts[sketch.corner_faces], sketch.points)[:, :, :2]
    stacked = (np.minimum(high[:, None], high) > np.maximum(low[:, None], low)).all(axis=2)
    uprights = components(len(low), *np.nonzero(stacked))[parts]
    points = site.assembly.lift.move(sketch.points)
    return boxes_by(uprights[sketch.corner_faces], points).transpose(1, 0, 2)
