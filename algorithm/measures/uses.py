"""What a target is used for, found by probing it with rays, and whether an assembly still is."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import ndimage

from ..analysis.levels import grid
from ..analysis.radial import find_body
from ..analysis.shape import Shape
from ..assembly.assembly import Assembly
from ..geometry.arrays import Bools, Floats
from ..geometry.rays import Caster
from ..geometry.sampling import spread, thin

UP = np.eye(3)[2]
LEVEL_SLACK = 0.03
HEADROOM = 0.2


class Use(Protocol):
    @property
    def loss(self) -> str:
        """What losing it is called, to follow "it would"."""

    def is_kept(self, assembly: Assembly) -> bool: ...


@dataclass(frozen=True, eq=False)
class Support:
    """A seat, top or shelf: `points` (n, 3) on it and the `room` (n,) over each."""

    points: Floats
    room: Floats
    hard: bool
    loss: str = "lose a seat, top or shelf, or the room above it"

    def is_kept(self, assembly: Assembly) -> bool:
        points = assembly.lift.move(self.points)
        room = np.maximum(self.room * assembly.lift.scales(self.points)[:, 2].clip(0, 1), 0.035)
        rises = room - assembly.caster.cast(points + room[:, None] * UP, -UP)[0]
        level = np.abs(rises) < LEVEL_SLACK
        if self.hard and level.any():
            level &= np.abs(rises - np.median(rises[level])) < 0.003
        return bool(level.mean() > (0.85 if self.hard else 0.7))


@dataclass(frozen=True, eq=False)
class Clearance:
    """Segments (n,) that run through empty space, as knees or tea do, and mostly still must."""

    origins: Floats
    directions: Floats
    lengths: Floats
    loss: str
    share: float = 0.72

    def is_kept(self, assembly: Assembly) -> bool:
        free, _ = assembly.caster.cast(self.origins, self.directions)
        return bool(np.minimum(free, self.lengths).sum() > self.share * self.lengths.sum())


@dataclass(frozen=True, eq=False)
class Grips:
    """(2,) the area that can be seen through on each side: much for a handle, none for a spout."""

    openings: Floats
    loss: str = "lose its handle or its spout"

    def is_kept(self, assembly: Assembly) -> bool:
        openings = _openings(assembly.caster)
        gripped = self.openings > 0.002
        return bool(np.where(gripped, openings > 0.35 * self.openings, openings < 0.004).all())


def essential_samples(target: Shape) -> Bools:
    """The mask of what no other model's part can stand in for.

    That is a working end, the wall that holds a vessel's contents, or doors and drawers.
    """
    surface = target.surface
    points, size = surface.samples.points, surface.size
    if target.frame.category == "cutlery":
        return points[:, 2] > target.levels.work + 0.03
    if target.frame.category == "vessel":
        return (np.abs(points[:, 2] / size[2] - 0.4) < 0.15) & (
            np.abs(points[:, 1]) > 0.3 * size[1]
        )
    fronts = (surface.samples.normals[:, 1] < -0.9) & (points[:, 1] < -0.3 * size[1])
    fronts &= (surface.seen > 0.3) & (np.abs(points[:, 0]) < 0.42 * size[0])
    fronts &= np.abs(points[:, 2] / size[2] - 0.55) < 0.3
    closed = surface.samples.areas[fronts].sum() > 0.12 * size[0] * size[2]
    return fronts & closed & (target.frame.kind in ("cabinet", "table"))


def uses_of(target: Shape) -> list[Use]:
    match target.frame.category:
        case "furniture":
            return [*_supports(target), *_knee_room(target), *_open_base(target)]
        case "vessel":
            return [Grips(_openings(target.surface.caster)), *_opening(target)]
        case "lamp":
            return [*_light_path(target)]
        case "cutlery":
            return []


def _supports(target: Shape) -> Iterator[Support]:
    surface = target.surface
    flat = surface.samples[surface.samples.normals[:, 2] > 0.85]
    flat = flat[flat.points[:, 2] > 0.02]
    room, above = surface.caster.cast(flat.points + 1e-3 * UP, UP)
    buried = (above >= 0) & (surface.mesh.face_normals[above, 2] > 0)
    usable = (room > 0.05) & ~buried
    flat, room = flat[usable], np.minimum(0.7 * room[usable], HEADROOM)
    bands = (flat.points[:, 2] / 0.01).astype(int)
    while len(bands):
        totals = ndimage.convolve1d(np.bincount(bands, flat.areas), np.ones(5), mode="constant")
        if totals.max() < 0.14 * surface.size[0] * surface.size[1]:
            return
        level = np.abs(bands - totals.argmax()) <= 2
        points = flat.points[level]
        height = np.median(points[:, 2])
        # The tops of arms and stretchers are level too, but nothing rests on them.
        filled = totals.max() > 0.6 * np.ptp(points[:, :2], axis=0).prod()
        if filled or abs(height - target.levels.work) < LEVEL_SLACK:
            hard = height > surface.size[2] - 0.03 and points[:, 2].std() < 2e-3
            few = thin(len(points), 200)
            yield Support(points[few], room[level][few], bool(hard))
        flat, room, bands = flat[~level], room[~level], bands[~level]


def _knee_room(target: Shape) -> Iterator[Clearance]:
    """Under a top that is high for its depth, from the front to the middle."""
    size, work = target.surface.size, target.levels.work
    if work < 0.9 * size[2] or work < 0.6 * size[1] or size[0] < 0.9 * work:
        return
    across, up = spread(120).T
    front = np.full(len(up), -0.6 * size[1])
    origins = np.stack([(across - 0.5) * 0.5 * size[0], front, (0.35 + 0.45 * up) * work], axis=1)
    free = target.surface.caster.cast(origins, np.eye(3)[1])[0] > 0.6 * size[1]
    if free.mean() > 0.3:
        lengths = np.full(free.sum(), 0.6 * size[1])
        yield Clearance(origins[free], np.eye(3)[1], lengths, "leave no room for knees")


def _open_base(target: Shape) -> Iterator[Clearance]:
    """What stands on tall legs does not become a block."""
    size, work = target.surface.size, target.levels.work
    across, up = spread(120).T
    front = np.full(len(up), -0.7 * size[1])
    origins = np.stack([(across - 0.5) * 0.7 * size[0], front, (0.1 + 0.6 * up) * work], axis=1)
    free = np.isinf(target.surface.caster.cast(origins, np.eye(3)[1])[0])
    if free.mean() > 0.5:
        lengths = np.full(free.sum(), 1.2 * size[1])
        yield Clearance(origins[free], np.eye(3)[1], lengths, "fill the space under it", 0.6)


def _light_path(target: Shape) -> Iterator[Clearance]:
    """A hanging lamp that shone down still does."""
    size = target.surface.size
    spots = (spread(60) - 0.5) * 0.6 * size[:2]
    origins = np.column_stack([spots, np.full(len(spots), size[2] + 0.1)])
    depths = np.minimum(target.surface.caster.cast(origins, -UP)[0], 0.1 + 0.15 * size[2])
    if target.frame.mount == "ceiling" and np.median(depths) > 0.1 + 0.12 * size[2]:
        yield Clearance(origins, -UP, depths, "shut its light in", 0.85)


def _opening(target: Shape) -> Iterator[Clearance]:
    """A vessel keeps whatever way in from above it has."""
    surface, body = target.surface, find_body(target.surface)
    spots = body.axis + (spread(60) - 0.5) * np.median(body.radii)
    origins = np.column_stack([spots, np.full(len(spots), 1.3 * surface.size[2])])
    depths = np.minimum(surface.caster.cast(origins, -UP)[0], origins[:, 2])
    if np.median(depths) > 0.7 * surface.size[2]:
        yield Clearance(origins, -UP, depths, "lose its opening")


def _openings(caster: Caster) -> Floats:
    """(2,) the enclosed area that the front silhouette lets through, left and right."""
    across, up = grid(-0.6, 0.6, 120), grid(0, 1, 100)
    solid = np.isfinite(caster.depths(1, 1, across, up))
    holes = (ndimage.binary_fill_holes(solid) & ~solid).sum(axis=1) * 1e-4
    return np.array([holes[across < 0].sum(), holes[across > 0].sum()])
