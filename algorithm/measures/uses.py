"""What a target is used for, part by part. The table of roles says which checks each part has."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import ndimage

from ..curves.bodies import find_body
from ..geometry.arrays import Floats, grid
from ..geometry.rays import Caster
from ..geometry.sampling import Samples, box_of, spread, thin
from ..parts.element import Element
from ..parts.shape import Shape
from ..parts.table import SEATING, row
from .load import Load
from .probes import (
    BACKWARD,
    UP,
    Backrest,
    Clearance,
    Depth,
    Grips,
    Kept,
    Near,
    Support,
    Use,
    see_through,
)

TALL = 1.25
"""In meters. Nothing is put on top of what is taller, so a crest there is not in the way."""
HEADROOM = 0.15
THIGHS = 0.35
"""In meters."""
RAYS = 160
OWN_FLOOR = 0.06
"""A shelf this near the underside is the body's own floor, and rises with it."""


def uses_of(target: Shape) -> list[Use]:
    checks = ((name, part) for part in target.elements for name in row(part.job).survives)
    uses = [use for name, part in checks for use in CHECKS[name](target, part)]
    return [*uses, Load(target)] if target.frame.category == "furniture" else uses


def fixed_levels(target: Shape) -> list[float]:
    """The heights that no edit may move: seats, mattresses, tops and shelves."""
    tops = (each.box[1, 2] for each in target.with_job("shelf"))
    beds = (each.box[1, 2] for each in target.with_job("mattress"))
    bunks = (top for top in beds if top < target.work / 2)
    return [target.work, *bunks, *(top for top in tops if top > target.hip + OWN_FLOOR)]


def _facing(target: Shape, part: Element, direction: Floats) -> Samples:
    """Some of what is seen of a part, and looks one way."""
    samples = target.surface.samples
    found = np.flatnonzero(
        part.mask & (samples.normals @ direction > 0.85) & (target.surface.seen > 0)
    )
    return samples[found[thin(len(found), RAYS)]]


def _surface(target: Shape, part: Element) -> Iterator[Use]:
    """It is still there to sit or put things on, with room above and a way in from the front."""
    points = _facing(target, part, UP).points
    room = target.surface.caster.cast(points + 1e-3 * UP, UP)[0]
    if (room > 0.05).sum() < 8 or (part.job == "top" and part.box[1, 2] > TALL * target.meter):
        return
    points, room = points[room > 0.05], np.minimum(0.7 * room[room > 0.05], HEADROOM)
    hard = part.job == "top" and np.ptp(points[:, 2]) < 0.002
    # Thicker arms or a leaning back may take a seat's margin.
    low, high = box_of(points[:, :2])
    inner = (
        np.abs(points[:, :2] - (low + high) / 2) <= (0.45 if hard else 0.41) * (high - low)
    ).all(axis=1)
    if inner.any():
        yield Support(points[inner], room[inner], bool(hard))
        starts = points[inner] + 0.06 * UP
        starts[:, 1] = -target.surface.size[1]
        lengths = np.full(len(starts), low[1] + 0.3 * (high - low)[1] + target.surface.size[1])
        yield from _free(target, starts, BACKWARD, lengths, "have a seat or a shelf blocked", 0.97)


def _depth(target: Shape, part: Element) -> Iterator[Use]:
    """A thick back, or legs that splay within the outline, leave enough of a seat for thighs."""
    along = target.surface.size[1] * grid(-0.7, 0.7, 56)
    lines = [(x, y, target.work) for x in grid(part.box[0, 0], part.box[1, 0], 3) for y in along]
    points, step = np.array(lines), (along[1] - along[0]) / 3
    had = Depth.count(target.surface.caster, points)
    yield Depth(points, min(0.75 * had, THIGHS * target.meter / step))


def _holes(target: Shape, part: Element) -> Iterator[Use]:
    """What was bored through it, as for a cable, stays open."""
    across, along = (grid(low, high, 64) for low, high in part.sketch.bounds.T[:2])
    solid = np.isfinite(Caster(part.sketch).depths(2, -1, across, along))
    x, y = np.nonzero(ndimage.binary_fill_holes(solid) & ~solid)
    starts = np.c_[across[x], along[y], 0 * x + part.box[1, 2] + 0.01][thin(len(x), RAYS)]
    yield from _free(
        target,
        starts,
        -UP,
        np.full(len(starts), part.size[2] + 0.012),
        "have an opening in its top or shelf closed",
        0.85,
    )


def _knees(target: Shape, part: Element) -> Iterator[Use]:
    """Knees still fit under a high top, and what stands on tall legs does not become a block."""
    across, along = spread(RAYS).T
    floor = np.c_[(across - 0.5) * 0.7, (along - 0.9) * 0.5, 0 * along] * target.surface.size
    heights = target.surface.caster.cast(floor - 0.01 * UP, UP)[0]
    roomy = np.isfinite(heights) & (heights > 0.55 * target.work)
    if roomy.mean() > 0.25:
        sat_at = target.work > 0.6 * target.meter
        loss = "leave no room for knees" if sat_at else "fill the space under it"
        yield Clearance(floor[roomy] - 0.01 * UP, UP, heights[roomy], loss, 0.7 if sat_at else 0.5)


def _access(target: Shape, part: Element) -> Iterator[Use]:
    """Nothing comes to stand before a door or a drawer."""
    starts = _facing(target, part, -BACKWARD).points - 0.025 * BACKWARD
    yield from _free(
        target,
        starts,
        -BACKWARD,
        np.full(len(starts), 0.1),
        "have a door or a drawer that cannot open",
        0.85,
    )


def _free(
    target: Shape, starts: Floats, way: Floats, lengths: Floats, loss: str, share: float
) -> Iterator[Use]:
    """Those of the segments that run through empty space now."""
    free = target.surface.caster.cast(starts, way)[0] > lengths
    if free.any():
        yield Clearance(starts[free], way, lengths[free], loss, share)


def _backrest(target: Shape, part: Element) -> Iterator[Use]:
    across, up = spread(RAYS).T
    heights = target.work + (0.25 + 0.5 * up) * (part.box[1, 2] - target.work)
    origins = np.c_[(across - 0.5) * 0.6 * target.surface.size[0], 0 * up - 1, heights]
    yield Backrest(
        origins, min(0.5 * target.surface.caster.blocked(origins, BACKWARD).mean(), 0.13) - 1e-9
    )


def _comfort(target: Shape, part: Element) -> Iterator[Use]:
    """A plain chair's pad may become a board. A sofa's upholstery changes all together."""

    def is_as_soft(new: Element) -> bool:
        return new.softness > 0.3 and new.job in SEATING and _padding(new) > 0.33 * _padding(whole)

    whole = target.elements[0]
    if target.frame.kind == "sofa" and part.softness > 0.5:
        yield Kept(part, is_as_soft, "lose its upholstery")


def _padding(seating: Element) -> float:
    """How thick its seat is at the front, as a share of that seat's height."""
    caster, across = seating.surface.caster, np.array([-0.15, 0.15]) * seating.size[0]
    height = np.nanmax(caster.depths(2, -1, across, np.array([-0.15 * seating.size[1]])), initial=0)
    return float((caster.depths(1, 1, across, grid(0, float(height), 32)) < 0).mean())


def _footrest(target: Shape, part: Element) -> Iterator[Use]:
    if target.anatomy.has_high_seat:
        yield Near(part.samples.points, 0.06, "lose its footrest")


def _rocking(target: Shape, part: Element) -> Iterator[Use]:
    """A runner that touches the floor only in its middle is a rocker."""
    points = part.samples.points
    down = points[points[:, 2] < 0.01, 1]
    if len(down) and np.ptp(down) < 0.6 * part.size[1] > 0.15:
        yield Kept(part, lambda new: False, "no longer rock")


def _light(target: Shape, part: Element) -> Iterator[Use]:
    """A hanging lamp that shone down still does."""
    size = target.surface.size
    spots = (spread(60) - 0.5) * 0.6 * size[:2]
    origins = np.column_stack([spots, np.full(len(spots), size[2] + 0.1)])
    depths = np.minimum(target.surface.caster.cast(origins, -UP)[0], 0.1 + 0.15 * size[2])
    if target.frame.mount == "ceiling" and np.median(depths) > 0.1 + 0.12 * size[2]:
        yield Clearance(origins, -UP, depths, "let no light out", 0.85)


def _opening(target: Shape, part: Element) -> Iterator[Use]:
    """A vessel keeps whatever way in from above it has."""
    surface, body = target.surface, find_body(target.surface)
    spots = body.axis + (spread(60) - 0.5) * np.median(body.radii)
    origins = np.column_stack([spots, np.full(len(spots), 1.3 * surface.size[2])])
    depths = np.minimum(surface.caster.cast(origins, -UP)[0], origins[:, 2])
    if np.median(depths) > 0.7 * surface.size[2]:
        yield Clearance(origins, -UP, depths, "lose its opening")


def _grips(target: Shape, part: Element) -> Iterator[Use]:
    yield Grips(*see_through(target.surface.caster))


CHECKS: dict[str, Callable[[Shape, Element], Iterator[Use]]] = {
    "surface": _surface,
    "depth": _depth,
    "holes": _holes,
    "knees": _knees,
    "access": _access,
    "backrest": _backrest,
    "comfort": _comfort,
    "footrest": _footrest,
    "rocking": _rocking,
    "light": _light,
    "opening": _opening,
    "grips": _grips,
}
