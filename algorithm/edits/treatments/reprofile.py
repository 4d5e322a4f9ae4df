"""A mug takes the teapot's belly and facets, and a spoon's handle the fork's outline."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import ndimage

from ...assembly.assembly import Likeness
from ...assembly.warps.basic import Warp
from ...assembly.warps.revolving import Revolve, Turn, Widen
from ...curves.bodies import find_body, find_profile
from ...curves.features import Curve, view_from
from ...curves.silhouette import Silhouette
from ...curves.turnings import Turning, find_turning
from ...geometry.arrays import Floats, grid
from ...geometry.cutting import slab
from ...parts.shape import Shape
from ..fitters.wall import suited_profile
from .deformation import CurveMatches, Deformation, zone
from .turning import borrowed_section

PROFILE, SECTION, OUTLINE = 0.45, 0.12, 0.35
"""The share of a part's style that each carries. None brings its relief."""
MOST_LEDGES = 0.03
STATIONS = 160
NECK_BLEND = 0.2


def vessel_walls(matches: CurveMatches) -> Iterator[Deformation]:
    """The wall holds as much as before, and handles and spouts stay on it."""
    exemplar, target = matches.exemplar, matches.target
    (own, axis, old), (source, _, new) = _wall(target), _wall(exemplar)
    if min(old.mean(), new.mean()) < 0.01 or matches.match([(own, source)]) is None:
        return
    heights = own.points[:, 2]
    if _ledges(target, axis, heights, old) > MOST_LEDGES:
        return
    new = suited_profile(new, old, lidded=heights[-1] < 0.97 * target.surface.size[2])
    warps: list[Warp] = []
    fidelity = 0.0
    ours, theirs = target.elements[own.element], exemplar.elements[source.element]
    turnings = find_turning(ours.sketch), find_turning(theirs.sketch)
    if turnings[0] and turnings[1]:
        before = _up_to(turnings[0], target.surface.size[2])
        section = borrowed_section(turnings[1].section, before.section)
        if section is not before.section:
            # Half of what its corners stand out is taken off, to keep the vessel's size.
            corners = section.radii.max() / before.section.radii.max()
            section = replace(section, radii=section.radii / np.sqrt(max(corners, 1)))
            warps, fidelity = [Turn(before, replace(before, section=section))], SECTION
    if np.abs(new - old).mean() > 0.03 * old.mean():
        warps, fidelity = [*warps, Revolve(axis, heights, old, new)], fidelity + PROFILE
    if warps:
        names, likeness = ("profile", "Reshape the body"), Likeness(ours, theirs, fidelity)
        edit = matches.edit((own, source), names, lambda assembly: warps, likeness)
        yield replace(edit, needs=0.8, carries=True)


def _wall(shape: Shape) -> tuple[Curve, Floats, Floats]:
    """Its contour from the foot to the rim, its axis (2,) and its radii."""
    body = find_body(shape.surface)
    rim, radii = find_profile(shape.surface, body)
    points = np.column_stack([body.axis + radii[:, None] * (0, 1), np.linspace(0, rim, len(radii))])
    wall = next((n for n, each in enumerate(shape.elements) if each.job == "wall"), 0)
    return Curve(points, "contour", wall, view_from(90)), body.axis, radii


def _ledges(shape: Shape, axis: Floats, heights: Floats, radii: Floats) -> float:
    """The share of the outer wall that is steps or a saucer, which come out ragged when moved."""
    samples = shape.surface.samples
    rise = samples.points[:, 2] / heights[-1]
    reach = np.linalg.norm(samples.points[:, :2] - axis, axis=1)
    outer = reach > np.interp(samples.points[:, 2], heights, radii) - 0.008
    outer &= (rise > 0.08) & (rise < 0.92) & (np.abs(samples.points[:, 1] - axis[1]) > 0.6 * reach)
    return float((np.abs(samples.normals[outer, 2]) > 0.93).sum() / (outer.sum() + 1))


def _up_to(wall: Turning, top: float) -> Turning:
    """With its last ring repeated at `top`, so that a lid takes the same section."""
    rings = np.append(np.arange(len(wall.heights)), -1)
    return Turning(
        np.append(wall.heights, top), wall.centers[rings], wall.radii[rings], wall.section
    )


def handle_outlines(matches: CurveMatches) -> Iterator[Deformation]:
    """The handle keeps its length, its bend and its thickness, and its width at the neck."""
    exemplar, target = matches.exemplar, matches.target
    (heights, middles, old), (along, centers, new) = _handle(target), _handle(exemplar)
    if not (old.min() > 0 and new.min() > 0):
        return
    own, source = (
        Curve(points, "contour", tracer.holder(points), view_from(0))
        for points, tracer in (
            (np.c_[middles + old, 0 * old, heights], matches.ours),
            (np.c_[centers + new, 0 * new, along], matches.theirs),
        )
    )
    new = new * np.clip(
        heights[-1] / along[-1], 0.85 * old.max() / new.max(), 1.7 * old.max() / new.max()
    )
    # A rounded end stays round, and a square one becomes so.
    new = np.minimum(new.clip(0.35 * np.median(old)), 2.5 * old)
    blend = np.clip(1 - np.linspace(1, 0, STATIONS) / NECK_BLEND, 0, 1)
    new += blend**2 * (3 - 2 * blend) * (old - new)
    if np.abs(new - old).mean() > 0.12 * old.mean() and matches.match([(own, source)]) is not None:
        ours, theirs = (zone(shape, slab(high=shape.work)) for shape in (target, exemplar))
        warp, names = Widen(heights, middles, old, new), ("outline", "Shape the handle")
        yield matches.edit((own, source), names, lambda _: [warp], Likeness(ours, theirs, OUTLINE))


def _handle(shape: Shape) -> tuple[Floats, Floats, Floats]:
    """(STATIONS,) each: heights up to the neck, and the middle and half the width at them."""
    mesh, heights = shape.surface.mesh, grid(0, shape.work, STATIONS)
    left, right = Silhouette.of(mesh, np.ones(mesh.face_count, bool), (2, 0), heights).extents.T
    return heights, (left + right) / 2, ndimage.median_filter((right - left) / 2, 3)
