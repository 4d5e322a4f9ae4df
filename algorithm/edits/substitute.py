"""Substitution: a whole symmetry group of the target gives way to an element of the exemplar."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..analysis.element import Element
from ..analysis.graph import DISJOINT
from ..analysis.orientation.heading import about_z
from ..analysis.ornaments import ornament_kind
from ..analysis.shape import Shape
from ..assembly.assembly import Assembly, Change, Piece
from ..assembly.warps.basic import Place, Reach, Warp
from .fitters.alignment import Cover, adapt_neighbors, align
from .fitters.first_fit import fit
from .fitters.joint import Joint
from .fitters.legs import is_leg, stand_on, takes_legs
from .fitters.shade import hang
from .fitters.site import Site
from .fitters.wall import rewall
from .naming import name_of
from .ornaments.seating import reseat


@dataclass(frozen=True)
class Substitution:
    """The target's `outgoing` elements all become the exemplar's `incoming` one.

    The first is fitted and the others are its images, so the group stays symmetric. With a
    `joint`, the target's heights first move to make room.
    `thickness` scales the piece's cross-sections.
    """

    outgoing: tuple[int, ...]
    incoming: int
    joint: Joint | None
    exemplar: Shape = field(compare=False, repr=False)
    compatibility: float = field(compare=False)
    promise: float = field(compare=False)
    thickness: float = 1.0

    kind = "substitute"

    @property
    def variant(self) -> str:
        return "taller" if self.joint else ""

    def is_open(self, assembly: Assembly) -> bool:
        if assembly.target.elements[self.outgoing[0]].origin == "wall":
            return not assembly.changes
        if self.joint is not None and not self.joint.is_free(assembly):
            return False
        gone = np.any([assembly.target.elements[index].mask for index in self.outgoing], axis=0)
        if any(gone[each.own.mask].mean() > 0.5 for each in assembly.likenesses):
            return False
        overlap = np.maximum(assembly.target.overlap, assembly.target.overlap.T)
        return not (overlap[np.ix_(self.outgoing, assembly.removed)] > DISJOINT).any()

    def apply(self, assembly: Assembly) -> Assembly:
        target = assembly.target
        leader, *others = (target.elements[index] for index in self.outgoing)
        if self.joint is not None:
            assembly = self.joint.moved(assembly)
        emptying = Change(self.outgoing, (), (), self.compatibility, self._words(target))
        site = Site(assembly, leader, assembly.with_change(emptying))
        piece, warps = self._fitted(site)
        images = [_symmetry_between(leader, other) for other in others]
        pieces = piece, *(piece.then(image) for image in images)
        mirrored = (_image_of(w, image) for image in images for w in warps if isinstance(w, Reach))
        return assembly.with_change(
            replace(emptying, pieces=pieces, adaptations=(*warps, *mirrored))
        )

    def _fitted(self, site: Site) -> tuple[Piece, tuple[Warp, ...]]:
        incoming = self.exemplar.elements[self.incoming]
        task = self.exemplar, incoming, site, self.thickness
        if incoming.origin == site.element.origin == "shade":
            return hang(*task), ()
        if incoming.origin == site.element.origin == "wall":
            piece, follow = rewall(self.exemplar, incoming, site)
            return piece, (follow,)
        if ornament_kind(self.exemplar, incoming) in ("knob", "finial"):
            return reseat(*task), ()
        if takes_legs(site.target, site.element) and is_leg(self.exemplar, incoming):
            return stand_on(*task), ()
        piece = align(fit(*task), site, Cover(site.rest))
        return piece, adapt_neighbors(piece, site)

    def _words(self, target: Shape) -> str:
        leader = target.elements[self.outgoing[0]]
        words = f"Replace {name_of(target, leader, len(self.outgoing))}"
        noun = name_of(self.exemplar, self.exemplar.elements[self.incoming]).removeprefix("the ")
        if takes_legs(target, leader) and noun in ("leg", "foot"):
            if not words.endswith("legs"):
                words += " with feet" if noun == "foot" else " with legs"
        elif noun in ("legs", "base") and not self.outgoing[1:] and not words.endswith(noun):
            words += " with legs" if noun == "legs" else " with a base"
        return f"{words}, taller" if self.joint and not target.holds_deck(leader) else words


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
