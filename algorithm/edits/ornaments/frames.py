"""Bars with the exemplar's section: round a mirror or a shade, or as hoops at a body's sides."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import ConvexHull

from ...assembly.assembly import Assembly, Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.refusal import NO_PLACE, Refusal
from ...curves.tops import hull_of
from ...geometry.arrays import Floats, box_of, norms
from ...geometry.polylines import knots_of
from ...geometry.sweeping import swept
from ...measures.probes import BACKWARD, UP
from ...parts.element import Element
from ...parts.shape import Shape
from ...style.style import style_of
from ..fitters.hoops import bar_width, hoop
from ..fitters.members import remade

BOLD = np.array([0.055, 0.1])
"""The least and the most of a framed thing's lesser side that its frame takes."""
BAND = 0.16
"""Of a shade's radius."""
ROUND_A_BOX = np.array([(1, 0), (1, 1), (0, 1), (0, 0)])


def frames(exemplar: Shape, member: Element, assembly: Assembly) -> Iterator[Piece]:
    """Round the outline of a mirror, picture, clock or window. A door's has no sill."""
    target, style = assembly.target, style_of(exemplar)
    size = target.surface.size
    if not (style.section and target.is_flat and target.with_job("pane", "front")):
        return
    natural = 1.3 * style.section.width * model_scale(exemplar, target)
    width = np.clip(natural, *BOLD * size[::2].min() * (0.8 if style.is_of_rods else 1))
    section = style.section.at(width / np.ptp(style.section.outline[:, 0]))
    section = section[::-1, ::-1]  # Its broad side faces the room.
    depth, reach = section.max(axis=0)
    outline = _outline(assembly.remains.used_vertices[:, ::2])
    closed = not (
        len(outline) == 4 and size[2] > 1.6 * size[0] and target.with_job("handle", "front")
    )
    floor, top = box_of(outline)[:, 1]
    outline[:, 1] = np.interp(outline[:, 1], (floor, top), (floor + closed * reach, top))
    front = target.surface.samples[~target.has("handle", "ornament", "loose")].bounds[0, 1]
    path = np.insert(outline, 1, front + 0.3 * depth, axis=1)
    yield remade(member, swept(section, path, BACKWARD, closed))


def _outline(points: Floats) -> Floats:
    """(k, 2) their hull, without corners that hardly turn."""
    hull, box = ConvexHull(points), box_of(points)
    if hull.volume > 0.96 * np.ptp(box, axis=0).prod():
        return box[ROUND_A_BOX, range(2)]
    ring = points[np.append(hull.vertices, hull.vertices[0])]
    return ring[knots_of(ring, 0.002, 33)[:-1]]


def bands(exemplar: Shape, member: Element, assembly: Assembly) -> Iterator[Piece]:
    """Round the rim of a lamp's one shade, if the exemplar has no shade to give."""
    target, section = assembly.target, style_of(exemplar).section
    shades = target.with_job("shade")
    if not section or len(shades) != 1 or exemplar.with_job("shade"):
        return
    points = assembly.lift.move(shades[0].sketch.used_vertices)
    radii = norms(points[:, :2] - box_of(points)[:, :2].mean(axis=0))
    rim = points[radii > 0.68 * radii.max()]
    # The rim is the end nearer the floor, and a ceiling lamp is upside down.
    height = rim[:, 2].max() if target.frame.mount == "ceiling" else rim[:, 2].min()
    rim = rim[np.abs(rim[:, 2] - height) < 0.01]
    if (ring := hull_of(rim[:, :2])) is not None and len(ring) > 3:
        path = np.insert(_outline(ring), 2, height, axis=1)
        yield remade(member, swept(section.at(BAND * radii.max()), path, UP, closed=True))


def side_hoops(exemplar: Shape, member: Element, assembly: Assembly) -> Iterator[Piece]:
    """Round each side of a case or a sofa, or each end of a bed, if the exemplar is so framed."""
    style, target = style_of(exemplar), assembly.target
    framed = style.is_of_hoops or (style.is_of_rods and not exemplar.with_job("leg"))
    hidden = exemplar.is_heavy and style.is_of_hoops  # They are only under it.
    if hidden or not (framed and target.is_heavy and style.section) or target.with_job("upright"):
        return
    width, axis = bar_width(style, target, 0), int(bool(target.with_job("mattress")))
    depth, reach = style.section.at(width).max(axis=0)
    faces = [_side(assembly, axis, side) for side in (-1, 1)]
    boxes = [box + reach * np.array([[1], [-1]]) for _, box in faces]
    alike = axis or np.abs(boxes[0] - boxes[1]).max() < 0.05
    if alike and np.diff(boxes, axis=1).min() > 3 * width:
        for side, (face, _), box in zip((-1, 1), faces, boxes, strict=True):
            corners = np.insert(box[ROUND_A_BOX, range(2)], axis, face + 0.8 * side * depth, axis=1)
            yield hoop(style, corners, width, closed=True)


def _side(assembly: Assembly, axis: int, side: int) -> tuple[float, Floats]:
    """Where a body's outer face lies along `axis`, and its box (2, 2) in the other two."""
    target, samples = assembly.target, assembly.target.surface.samples
    outer = (side * samples.normals[:, axis] > 0.8) & (target.surface.seen > 0.4)
    outer &= assembly.kept & ~target.has("loose", "mattress") & (side * samples.points[:, axis] > 0)
    if not outer.any():
        raise Refusal(NO_PLACE)
    points = assembly.lift.move(samples.points[outer])
    face = side * np.quantile(side * points[:, axis], 0.75, method="nearest")
    near = points[np.abs(points[:, axis] - face) < 0.015][:, [1 - axis, 2]]
    box = box_of(near)
    if target.frame.kind == "sofa":  # Its arm, and not its back.
        box[1, 1] = near[near[:, 0] <= box[:, 0].mean(), 1].max()
    return float(face), box
