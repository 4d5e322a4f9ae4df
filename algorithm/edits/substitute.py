"""Substitution: a whole symmetry group of the target gives way to an element of the exemplar."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..analysis.orientation.heading import about_z
from ..assembly.assembly import Assembly, Change
from ..assembly.warps.basic import Place, Reach
from ..parts.element import Element
from ..parts.graph import DISJOINT
from ..parts.naming import name_of
from ..parts.shape import Shape
from ..parts.slots import MOUNT_BAND
from .fitters import FITTERS
from .fitters.site import Site


@dataclass(frozen=True)
class Substitution:
    """The target's `outgoing` elements all become the exemplar's `incoming` one.

    The first is fitted and the others are its images, so the group stays symmetric.
    `fitter` is among `FITTERS`. `thickness` scales the piece's cross-sections.
    """

    outgoing: tuple[int, ...]
    incoming: int
    fitter: str = field(compare=False)
    exemplar: Shape = field(repr=False)
    compatibility: float = field(compare=False)
    promise: float = field(compare=False)
    thickness: float = 1.0

    kind = "substitute"
    variant = ""

    def is_open(self, assembly: Assembly) -> bool:
        target = assembly.target
        if self.fitter == "wall":
            return not assembly.changes
        stands = any(piece.sketch.bounds[0, 2] < MOUNT_BAND for piece in assembly.pieces)
        if not self.outgoing or (stands and self.fitter in ("legs", "underframe", "frame")):
            return not stands
        gone = np.any([target.elements[index].mask for index in self.outgoing], axis=0)
        if any(gone[each.own.mask].mean() > 0.5 for each in assembly.likenesses):
            return False
        overlap = np.maximum(target.overlap, target.overlap.T)
        return not (overlap[np.ix_(self.outgoing, assembly.removed)] > DISJOINT).any()

    def apply(self, assembly: Assembly) -> Assembly:
        target, incoming = assembly.target, self.exemplar.elements[self.incoming]
        site = Site(assembly, self.outgoing, swept=self.kind == "deform")
        fitted = FITTERS[self.fitter](site, self.exemplar, incoming, self.thickness)
        images = [_symmetry_between(site.element, target.elements[n]) for n in self.outgoing[1:]]
        pieces = *fitted.pieces, *(each.then(image) for image in images for each in fitted.pieces)
        reaches = [warp for warp in fitted.warps if isinstance(warp, Reach)]
        warps = (
            *fitted.site.steps,
            *fitted.warps,
            *(_image_of(r, i) for i in images for r in reaches),
        )
        change = Change(self.outgoing, pieces, warps, self.compatibility, self._words(target))
        return fitted.site.assembly.with_change(change)

    def _words(self, target: Shape) -> str:
        new = "feet" if target.is_heavy else "legs"
        if not self.outgoing:
            return f"Stand it on {new}"
        old = name_of(target, target.elements[self.outgoing[0]], len(self.outgoing))
        if self.fitter == "underframe" and old != "the base":
            return f"Replace {old} with a base"
        told = self.fitter == "legs" and not old.endswith(("legs", "feet"))
        return f"Replace {old} with {new}" if told else f"Replace {old}"


def _symmetry_between(leader: Element, other: Element) -> Place:
    """A mirror or a turn of the whole model that takes one element to the other, or a shift."""
    start, end = (element.sketch.bounds.mean(axis=0) for element in (leader, other))
    radii = np.hypot(*start[:2]), np.hypot(*end[:2])
    crosswise = np.abs(leader.size - other.size).max() > 0.01 + 0.2 * leader.size[:2].max()
    askew = ((leader.side == 0) != (other.side == 0)).any()
    turned = crosswise or (askew and not leader.is_fitting)
    if turned and abs(radii[0] - radii[1]) < 0.25 * radii[0]:
        angle = np.arctan2(end[1], end[0]) - np.arctan2(start[1], start[0])
        return Place.about(start, about_z(angle), end - start)
    mirror = np.diag(np.where(leader.side * other.side < 0, -1.0, 1.0))
    return Place.about(start, mirror, end - start)


def _image_of(reach: Reach, image: Place) -> Reach:
    offsets = reach.offsets @ image.matrix[:3, :3].T
    return replace(reach, slot=image.carry((reach.slot,))[0], offsets=offsets)
