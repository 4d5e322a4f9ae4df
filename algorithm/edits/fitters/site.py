"""The place that an outgoing element leaves, and what it asks of an incoming one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...analysis.element import Element
from ...analysis.shape import Shape
from ...assembly.assembly import Assembly
from ...assembly.warps.basic import Slots
from ...geometry.arrays import Bools, Floats
from ...geometry.sampling import box_of

STURDY = 0.035
"""No leg has to be thicker than this, however thick the one it replaces."""


def joints(slots: Slots) -> Floats:
    """(n, 3) the points of the slots that carry an element: its plugs, or else its sockets."""
    loose = [slot for slot in slots if not slot.mount]
    carrying = [slot for slot in loose if slot.plug] or loose
    return np.concatenate([np.zeros((0, 3)), *(slot.points for slot in carrying)])


@dataclass(frozen=True, eq=False)
class Site:
    """Where `element` of the target is in `assembly`, whose neighbors may have changed.

    `rest` is the assembly without the element and its symmetry group.
    """

    assembly: Assembly
    element: Element
    rest: Assembly

    @property
    def target(self) -> Shape:
        return self.assembly.target

    @cached_property
    def box(self) -> Floats:
        return self.assembly.lift.move(self.element.sketch.bounds)

    @cached_property
    def size(self) -> Floats:
        return np.maximum(self.box[1] - self.box[0], 1e-4)

    @cached_property
    def slots(self) -> Slots:
        """The element's slots, with those of borrowed pieces where its neighbors were replaced."""
        own, kept = self.element.slots, self.assembly.kept
        moved = self.assembly.lift.carry(own)
        neighbors = self.target.surface.near(self.element.mask)
        if kept[neighbors].all():
            return moved
        covers = self.target.surface.samples[neighbors]
        stale = [
            not slot.mount and kept[neighbors][covers.tree.query(slot.points)[1]].mean() < 0.5
            for slot in own
        ]
        fresh = tuple(
            slot.reversed()
            for piece in self.assembly.pieces
            for slot in piece.slots
            if ((slot.center > self.box[0] - 0.04) & (slot.center < self.box[1] + 0.04)).all()
            and any(slot.reversed().faces(own[index]) for index in np.flatnonzero(stale))
        )
        standing = tuple(slot for slot, gone in zip(moved, stale, strict=True) if not gone)
        return standing + fresh if fresh else moved

    @cached_property
    def centered(self) -> Bools:
        """(3,) the axes across which a piece must be symmetric, for the target to stay so."""
        return np.isin(range(3), self.target.mirrors) & (self.element.side == 0)

    @cached_property
    def holds_deck(self) -> bool:
        return self.target.frame.category == "furniture" and self.target.holds_deck(self.element)

    @property
    def is_cornice(self) -> bool:
        """Whether the element is a cabinet's top alone, which a new one may overhang."""
        return self.holds_deck and self.target.frame.kind == "cabinet" and self.size[2] < 0.1

    @cached_property
    def is_head(self) -> bool:
        return self.target.is_head(self.element)

    @property
    def is_bare_stem(self) -> bool:
        """Whether the element is a lamp's stem alone, and no thin rod."""
        alone = not (self.element.mounted or self.target.holds_deck(self.element))
        return self.target.frame.category == "lamp" and alone and self.element.thickness > STURDY

    @property
    def is_rail(self) -> bool:
        """Whether the element is a part of its own between others, such as a rail or a knob."""
        return "cut" not in self.element.origin and not self.element.mounted

    @property
    def is_broad_base(self) -> bool:
        """Whether the element carries something too long or too heavy for a pedestal."""
        long = self.size[:2].max() > 1.8 * self.target.levels.work
        return self.element.mounted and (long or self.target.frame.kind in ("bed", "cabinet"))

    @cached_property
    def sturdy(self) -> float:
        """How thick a leg or a stem should be here; zero for a place that carries nothing."""
        category, element = self.target.frame.category, self.element
        stem = category == "lamp" and not self.is_head
        if stem or (category == "furniture" and element.mounted):
            cord = stem and self.target.holds_deck(element)
            return float(min(element.thickness, STURDY / (3 if cord else 1), 0.2 * self.size[2]))
        return 0.0

    @cached_property
    def held(self) -> Bools:
        """(3,) the axes whose length is given: by slots at both ends, or by the outline."""
        points = np.concatenate([self.box.mean(axis=0)[None], *(s.points for s in self.slots)])
        long = self.size > 0.45 * self.size.max()
        held = long & (np.ptp(points, axis=0) > 0.6 * self.size)
        held |= self.size > 0.5 * self.target.surface.size
        facing = {round(slot.direction[2]) for slot in self.slots}
        held[2] |= {-1, 1} <= facing or self.target.holds_deck(self.element)
        if self.target.frame.category == "cutlery" or self.element.origin == "radial cut":
            return np.array([False, False, True])
        return held | self.is_head

    @cached_property
    def cover(self) -> Floats:
        """(2, 3) the box of what lies right beside the element."""
        points = self.target.surface.samples.points[~self.element.mask]
        low, high = self.element.box[:, 2]
        near = (points[:, 2] > low - 0.03) & (points[:, 2] < high + 0.03)
        return box_of(points[near]) if near.any() else self.box
