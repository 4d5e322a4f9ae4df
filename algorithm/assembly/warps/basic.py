"""The `Warp` protocol, and the warps that only move vertices."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from ...geometry.arrays import Floats, sum_by, unit
from ...geometry.cutting import Region, clip, extract, slab, split
from ...geometry.mesh import Mesh, join
from ...geometry.topology import grid_cells, renumbered, weld
from ...parts.slots import Slot

Slots = tuple[Slot, ...]


class Warp(Protocol):
    """Acts alike on a sketch during the search and on the finished mesh after it."""

    def apply(self, mesh: Mesh) -> Mesh: ...

    def carry(self, slots: Slots) -> Slots: ...


class PointWarp:
    """A warp that moves points and leaves the faces as they are."""

    def move(self, points: Floats) -> Floats:
        raise NotImplementedError

    def apply(self, mesh: Mesh) -> Mesh:
        moved = replace(mesh, vertices=self.move(mesh.vertices))
        return moved if mesh.normals is None else replace(moved, normals=_followed(mesh, moved))

    def carry(self, slots: Slots) -> Slots:
        return tuple(replace(slot, points=self.move(slot.points)) for slot in slots)


def _followed(before: Mesh, after: Mesh) -> Floats:
    """Shading normals (C, 3), turned as their faces were; smooth stays smooth and sharp sharp."""
    normals = before.corner_normals
    fans = renumbered(renumbered(grid_cells(normals, 0.02)) * len(before.vertices) + before.corners)
    old, new = (
        unit(sum_by(fans, mesh.face_normals[mesh.corner_faces], fans.max() + 1))
        for mesh in (before, after)
    )
    return unit(normals + (new - old)[fans])


@dataclass(frozen=True, eq=False)
class Place:
    """An affine map, (4, 4)."""

    matrix: Floats

    @classmethod
    def about(cls, center: Floats, linear: Floats, shift: Floats | float = 0.0) -> "Place":
        matrix = np.eye(4)
        matrix[:3, :3] = linear
        matrix[:3, 3] = center - linear @ center + shift
        return cls(matrix)

    @classmethod
    def mirror(cls, axis: int, at: float, shift: float = 0.0) -> "Place":
        along = np.eye(3)[axis]
        return cls.about(at * along, np.diag(1 - 2 * along), shift * along)

    def move(self, points: Floats) -> Floats:
        return points @ self.matrix[:3, :3].T + self.matrix[:3, 3]

    def apply(self, mesh: Mesh) -> Mesh:
        return mesh.transformed(self.matrix)

    def carry(self, slots: Slots) -> Slots:
        return tuple(
            replace(
                slot,
                points=self.move(slot.points),
                direction=unit(self.matrix[:3, :3] @ slot.direction),
            )
            for slot in slots
        )


@dataclass(frozen=True, eq=False)
class Copies:
    """The whole of a piece in each of several places."""

    places: tuple[Place, ...]

    def apply(self, mesh: Mesh) -> Mesh:
        return join([place.apply(mesh) for place in self.places])

    def carry(self, slots: Slots) -> Slots:
        return tuple(slot for place in self.places for slot in place.carry(slots))


@dataclass(frozen=True, eq=False)
class Trim:
    """Keeps what lies in `box` (2, 3), with its ends closed."""

    box: Floats

    def apply(self, mesh: Mesh) -> Mesh:
        return extract(mesh, [Region.in_box(mesh, self.box)], keep_inside=True)

    def carry(self, slots: Slots) -> Slots:
        return tuple(
            s for s in slots if ((s.center > self.box[0]) & (s.center < self.box[1])).all()
        )


@dataclass(frozen=True, eq=False)
class Stretch(PointWarp):
    """A monotone map of each axis, from its knots `before` to its knots `after`."""

    before: tuple[Floats, ...]
    after: tuple[Floats, ...]
    kink: float | None = None
    """A height where the scale changes so sharply that long faces need an edge loop to follow."""

    @classmethod
    def upright(cls, before: list[float], after: list[float]) -> "Stretch":
        """A map of heights alone."""
        same = np.array([0.0, 1.0])
        return cls((same, same, np.array(before)), (same, same, np.array(after)))

    def move(self, points: Floats) -> Floats:
        shifts = [
            np.interp(column, before, after - before)
            for column, before, after in zip(points.T, self.before, self.after, strict=True)
        ]
        return points + np.stack(shifts, axis=1)

    def apply(self, mesh: Mesh) -> Mesh:
        if self.kink is not None:
            mesh = split(mesh, (2, self.kink), np.ones(mesh.face_count, dtype=bool))[0]
        return super().apply(mesh)

    def scales(self, points: Floats) -> Floats:
        """(n, 3) how much each axis is stretched at each point."""
        slopes = [
            np.interp(column, (before[1:] + before[:-1]) / 2, np.diff(after) / np.diff(before))
            for column, before, after in zip(points.T, self.before, self.after, strict=True)
        ]
        return np.stack(slopes, axis=1)


@dataclass(frozen=True, eq=False)
class Taper(PointWarp):
    """Takes the section `before` to the section `after`, both (2, 3), at `height`.

    What lies more than `length` lower only moves along with it.
    """

    height: float
    length: float
    before: Floats
    after: Floats

    def move(self, points: Floats) -> Floats:
        ramp = np.clip(1 - (self.height - points[:, 2:]) / self.length, 0, 1)
        growth = np.ptp(self.after, axis=0) / np.ptp(self.before, axis=0).clip(1e-6) - 1
        center = self.before.mean(axis=0)
        swell = ramp**2 * (3 - 2 * ramp) * growth.clip(-0.9, 2) * (points - center)
        return points + (self.after.mean(axis=0) - center + swell) * (1, 1, 0)


@dataclass(frozen=True, eq=False)
class Reach(PointWarp):
    """Pulls the end at a slot by `offsets` (n, 3), one for each of the slot's points.

    The pull fades over `length` behind the slot, and quickly to its sides.
    """

    slot: Slot
    offsets: Floats
    length: float
    margin: float

    def move(self, points: Floats) -> Floats:
        direction, anchors = self.slot.direction, self.slot.points
        flatten = np.eye(3) - np.outer(direction, direction)
        across, anchors_across = points @ flatten, anchors @ flatten
        outside = np.maximum(anchors_across.min(0) - across, across - anchors_across.max(0))
        beside = np.clip(2 - outside.max(axis=1) / self.margin, 0, 1)
        ahead = points @ direction - np.median(anchors @ direction)
        weights = beside * np.clip(1.2 + ahead / self.length, 0, 1) * (ahead < 0.06)
        near = np.flatnonzero(weights)
        pulls = (((across[near, None] - anchors_across) ** 2).sum(axis=2) + 1e-6) ** -2
        moved = points.copy()
        moved[near] += weights[near, None] * (pulls @ self.offsets) / pulls.sum(1, keepdims=True)
        return moved


@dataclass(frozen=True, eq=False)
class Tile:
    """Cuts slabs across one axis and lays them side by side, welded where they meet.

    Each of `tiles` is the slab's low and high end, and where that slab goes.
    """

    axis: int
    tiles: tuple[tuple[float, float, Place], ...]

    @classmethod
    def mirrored(cls, axis: int, at: float, side: int) -> "Tile":
        """Keep the half on `side` (+1 or -1) of a plane, and add its mirror image."""
        low, high = sorted((at, side * np.inf))
        return cls(axis, ((low, high, Place(np.eye(4))), (low, high, Place.mirror(axis, at))))

    @classmethod
    def repeated(cls, axis: int, low: float, high: float, count: int, fold: bool) -> "Tile":
        """The slab `count` times. With `fold` every other copy is mirrored, so `count` is odd."""

        def shifted(copies: int) -> Place:
            return Place.about(np.zeros(3), np.eye(3), copies * (high - low) * np.eye(3)[axis])

        middles = [
            Place.mirror(axis, high, (n - 1) * (high - low)) if fold and n % 2 else shifted(n)
            for n in range(count)
        ]
        ends = ((-np.inf, low, shifted(0)), (high, np.inf, shifted(count - 1)))
        return cls(axis, (*ends, *((low, high, place) for place in middles)))

    def apply(self, mesh: Mesh) -> Mesh:
        spans = dict.fromkeys(tile[:2] for tile in self.tiles)
        slabs = {span: clip(mesh, slab(self.axis, *span)) for span in spans}
        return weld(join([place.apply(slabs[low, high]) for low, high, place in self.tiles]))

    def carry(self, slots: Slots) -> Slots:
        carried: list[Slot] = []
        for low, high, place in self.tiles:
            for slot in slots:
                inside = (slot.points[:, self.axis] >= low) & (slot.points[:, self.axis] < high)
                if inside.any():
                    carried += place.carry((replace(slot, points=slot.points[inside]),))
        return tuple(carried)
