"""The place that outgoing elements leave, and what a fitter makes of it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...assembly.assembly import Assembly, Change, Piece
from ...assembly.warps.basic import Slots, Stretch, Warp
from ...geometry.arrays import Bools, Floats, grid
from ...parts.element import Element
from ...parts.shape import Shape
from ...parts.slots import MOUNT_BAND


def joints(slots: Slots) -> Floats:
    """(n, 3) the points of the slots that carry an element: its plugs, or else its sockets."""
    loose = [slot for slot in slots if not slot.mount]
    carrying = [slot for slot in loose if slot.plug] or loose
    return np.concatenate([np.zeros((0, 3)), *(slot.points for slot in carrying)])


@dataclass(frozen=True, eq=False)
class Site:
    """Where the first of the target's `outgoing` elements is in `assembly`; the others are its
    twins. With none, it is the floor under the target. `steps` have moved its heights."""

    assembly: Assembly
    outgoing: tuple[int, ...]
    steps: tuple[Stretch, ...] = ()
    swept: bool = False
    """Whether it takes no more of a member than its section."""

    @property
    def target(self) -> Shape:
        return self.assembly.target

    @property
    def element(self) -> Element:
        return self.target.elements[self.outgoing[0]]

    def lifted(self, before: list[float], after: list[float]) -> "Site":
        """With the target's present heights `before` moved to `after`, to make room."""
        step = Stretch.upright(before, after)
        return replace(self, assembly=self.assembly.lifted(step), steps=(*self.steps, step))

    @cached_property
    def rest(self) -> Assembly:
        """The assembly with the site empty."""
        return self.assembly.with_change(Change(self.outgoing, (), self.steps, 1.0, ""))

    def height(self, own: float) -> float:
        """Where one of the target's own heights is now."""
        return float(self.assembly.lift.move(np.array([[0, 0, own]]))[0, 2])

    def covered_by(self, thing: Assembly | Piece) -> Bools:
        """(12, 12) where it lies over the site's plan."""
        spots = (grid(low, high, 12) for low, high in self.box.T[:2])
        return np.isfinite(thing.caster.depths(2, -1, *spots))

    @cached_property
    def box(self) -> Floats:
        if not self.outgoing:
            low = self.target.surface.samples.points[:, 2] < 2 * MOUNT_BAND
            firm = low & ~self.target.has("mattress", "loose")
            low = firm if firm.any() else low
            return self.assembly.lift.move(self.target.surface.samples[low].bounds * (1, 1, 0))
        return self.assembly.lift.move(self.element.sketch.bounds)

    @cached_property
    def size(self) -> Floats:
        return np.maximum(self.box[1] - self.box[0], 1e-4)

    @cached_property
    def slots(self) -> Slots:
        """The element's slots, with those of borrowed pieces where its neighbors were replaced."""
        if not self.outgoing:
            return ()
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
        return np.isin(range(3), self.target.mirrors) & (
            not self.outgoing or self.element.side == 0
        )


@dataclass(frozen=True, eq=False)
class Fitted:
    """`pieces` fill the `site`, which may have been lifted. `warps` adapt the rest to them."""

    site: Site
    pieces: tuple[Piece, ...]
    warps: tuple[Warp, ...] = ()
