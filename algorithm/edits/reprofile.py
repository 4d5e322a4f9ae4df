"""Curve deformation of a surface of revolution: a mug takes the teapot's belly (section 7)."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy import ndimage

from ..analysis.radial import Body, find_body
from ..analysis.shape import Shape
from ..assembly.assembly import Assembly, Change, Likeness
from ..assembly.revolving import Revolve
from ..geometry.arrays import Floats
from ..measures.style import StyleMeasure

STEPS = 80
FIDELITY = 0.6
"""A profile carries much of a body's style, but not its facets or its relief."""
NARROWEST = 0.5
"""No part of the wall closes in further than this share of the body's usual radius."""
LID_BLEND = 0.2


@dataclass(frozen=True)
class Reprofile:
    """The wall of the target's element `body` follows the exemplar's profile."""

    body: int
    incoming: int
    warp: Revolve = field(compare=False, repr=False)
    likeness: Likeness = field(compare=False, repr=False)
    promise: float = field(compare=False)

    kind = "deform"
    variant = "profile"

    @property
    def outgoing(self) -> tuple[int, ...]:
        return (self.body,)

    def is_open(self, assembly: Assembly) -> bool:
        return not assembly.likenesses

    def apply(self, assembly: Assembly) -> Assembly:
        followed = tuple(
            replace(change, pieces=tuple(piece.then(self.warp) for piece in change.pieces))
            for change in assembly.changes
        )
        change = Change((), (), (self.warp,), 1.0, "Reshape the body", self.likeness)
        return replace(assembly, changes=(*followed, change))


def reprofilings(style: StyleMeasure) -> list[Reprofile]:
    """The one profile edit that two vessels allow, and none for anything else."""
    exemplar, target = style.exemplar.shape, style.target.shape
    if not exemplar.frame.category == target.frame.category == "vessel":
        return []
    body = find_body(target.surface)
    rim, old = _wall(target, body)
    new = _wall(exemplar, find_body(exemplar.surface))[1]
    if min(old.mean(), new.mean()) < 0.01:
        return []
    new = np.maximum(new, NARROWEST * np.median(new))
    new *= np.sqrt((old**2).mean() / (new**2).mean())  # It holds as much as before.
    new = np.minimum(new, 1.2 * old.max())
    along = np.linspace(0, 1, STEPS)
    if rim < 0.97 * target.surface.size[2]:  # The lid must still fit.
        new += (old - new)[-1] * np.clip(1 - (1 - along) / LID_BLEND, 0, 1)
    else:
        new += max(0.85 * old[-1] - new[-1], 0) * np.clip(1 - (1 - along) / 0.4, 0, 1)
    if np.abs(new - old).mean() < 0.03 * old.mean():
        return []
    source, own = exemplar.elements[_body_of(exemplar)], target.elements[_body_of(target)]
    warp = Revolve(body.axis, along * rim, old, new)
    promise = FIDELITY * style.stake(source, [own])
    likeness = Likeness(own, source, FIDELITY)
    return [Reprofile(_body_of(target), _body_of(exemplar), warp, likeness, promise)]


def _body_of(shape: Shape) -> int:
    """The element that is the vessel without its handles and spouts."""
    cut = (
        n for n, each in enumerate(shape.elements) if each.origin == "radial cut" and each.mounted
    )
    return next(cut, 0)


def _wall(shape: Shape, body: Body) -> tuple[float, Floats]:
    """The height of the rim, under any lid, and (STEPS,) the outer radius from the foot to it."""
    radii = np.median(body.radii, axis=0)
    points = shape.surface.samples.points
    main = shape.surface.parts[shape.surface.samples.faces]
    on_wall = (main == np.bincount(main).argmax()) & (body.excess(points, 3) < 0.01)
    top = min(points[on_wall, 2].max(initial=0), body.heights[radii >= 0.45 * radii.max()].max())
    # A rounded lip or foot is the wall's own thickness, not its profile.
    heights = np.linspace(0, top, STEPS).clip(0.02 * top, 0.98 * top)
    return float(top), ndimage.gaussian_filter1d(np.interp(heights, body.heights, radii), 0.7)
