"""What a target is used for, found by probing it with rays, and whether an assembly still is."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np
from scipy import ndimage

from ..analysis.segmentation.levels import grid
from ..analysis.segmentation.radial import find_body
from ..analysis.shape import Shape
from ..assembly.assembly import Assembly
from ..geometry.arrays import Bools, Floats
from ..geometry.rays import Caster
from ..geometry.sampling import box_of, spread, thin

BACKWARD, UP = np.eye(3)[1:]
LEVEL_SLACK = 0.03
HEADROOM = 0.15
PLINTH = 0.03
"""So much of a front, at the floor or under the top, is no door."""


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
        return bool(level.mean() > (0.92 if self.hard else 0.7))


@dataclass(frozen=True, eq=False)
class Clearance:
    """Segments (n,) that run through empty space, as knees or tea do, and mostly still must."""

    origins: Floats
    directions: Floats
    lengths: Floats
    loss: str
    share: float = 0.72

    def is_kept(self, assembly: Assembly) -> bool:
        free, _ = assembly.caster.cast(assembly.lift.move(self.origins), self.directions)
        return bool(np.minimum(free, self.lengths).sum() > self.share * self.lengths.sum())


@dataclass(frozen=True, eq=False)
class Backrest:
    """At least `share` of the rays that run backward from `origins` (n, 3) meet something."""

    origins: Floats
    share: float
    loss: str = "have no back to lean on"

    def is_kept(self, assembly: Assembly) -> bool:
        return bool(assembly.caster.blocked(self.origins, BACKWARD).mean() > self.share)


@dataclass(frozen=True, eq=False)
class Grips:
    """A handle keeps room for fingers, and a spout does not become a handle.

    `gaps` and `loops` are (2,), as `_see_through` finds them on the target.
    """

    gaps: Floats
    loops: Floats
    loss: str = "lose its handle or its spout"

    def is_kept(self, assembly: Assembly) -> bool:
        gaps, loops = _see_through(assembly.caster)
        return bool(np.where(self.loops > 0.002, gaps > 0.4 * self.gaps, loops < 0.004).all())


@lru_cache(maxsize=2)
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
    fronts = (surface.samples.normals[:, 1] < -0.9) & (surface.seen > 0.3)
    fronts &= (points[:, 1] < -0.2 * size[1]) & (target.frame.kind in ("cabinet", "table"))
    fronts &= (points[:, 2] > PLINTH) & (points[:, 2] < target.levels.work - PLINTH)
    # A door or a drawer is broad both ways, which a leg or a rail is not.
    for offset in np.array([[0.07, 0, 0], [-0.07, 0, 0], [0, 0, 0.055], [0, 0, -0.055]]):
        depths, _ = surface.caster.cast(points[fronts] + offset - 0.04 * BACKWARD, BACKWARD)
        fronts[fronts] = np.abs(depths - 0.04) < 0.018
    return fronts


def deck_serves(exemplar: Shape, target: Shape) -> bool:
    """Whether the exemplar's seat, top or head can be the target's. A cushion is no table top."""
    if target.frame.category != "furniture":
        return True
    if "bed" in (exemplar.frame.kind, target.frame.kind):
        return exemplar.frame.kind == target.frame.kind
    if target.has_hard_top or target.frame.kind in ("table", "cabinet"):
        return exemplar.has_hard_top
    return target.frame.kind == "chair" or exemplar.frame.kind in ("chair", "sofa")


def uses_of(target: Shape) -> list[Use]:
    match target.frame.category:
        case "furniture":
            supports = list(_supports(target))
            space = [*_ways_in(target, supports), *_room_under(target), *_open_base(target)]
            return [*supports, *space, *_backrest(target)]
        case "vessel":
            return [Grips(*_see_through(target.surface.caster)), *_opening(target)]
        case "lamp":
            return [*_light_path(target)]
        case "cutlery":
            return []


def _supports(target: Shape) -> Iterator[Support]:
    surface = target.surface
    flat = surface.samples[surface.samples.normals[:, 2] > 0.85]
    # The lowest board of a cabinet is a shelf, but that of a table is its foot.
    flat = flat[flat.points[:, 2] > (0.004 if target.frame.kind == "cabinet" else 0.04)]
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
        low, high = box_of(points[:, :2])
        spanning = (np.sort((high - low) / surface.size[:2]) > (0.35, 0.65)).all()
        shelf = spanning and totals.max() > 0.6 * (high - low).prod()
        if shelf or abs(height - target.levels.work) < LEVEL_SLACK:
            hard = target.has_hard_top and height > surface.size[2] - 0.03
            # Thicker arms or a leaning back may take a seat's margin.
            inner = np.abs(points[:, :2] - (low + high) / 2) < (0.47 if hard else 0.41) * (
                high - low
            )
            few = np.flatnonzero(inner.all(axis=1))
            few = few[thin(len(few), 200)]
            if len(few):
                yield Support(points[few], room[level][few], bool(hard))
        flat, room, bands = flat[~level], room[~level], bands[~level]


def _room_under(target: Shape) -> Iterator[Clearance]:
    """Knees still fit under a high top, and what stands on tall legs does not become a block."""
    size, work = target.surface.size, target.levels.work
    across, along = spread(120).T
    floor = np.stack([(across - 0.5) * 0.7 * size[0], (along - 0.9) * 0.5 * size[1], 0 * along], 1)
    floor -= 0.01 * UP
    heights = target.surface.caster.cast(floor, UP)[0]
    roomy = np.isfinite(heights) & (heights > 0.55 * work)
    if roomy.mean() > 0.35:
        sat_at = target.has_hard_top and work > 0.55 * size[1] and size[0] > 0.9 * work
        loss = "leave no room for knees" if sat_at else "fill the space under it"
        yield Clearance(floor[roomy], UP, heights[roomy], loss, 0.7 if sat_at else 0.5)


def _open_base(target: Shape) -> Iterator[Clearance]:
    """Legs that can be seen between do not become a wall."""
    size, work = target.surface.size, target.levels.work
    origins = _in_front(size, 0.7, 0.1 * work, 0.7 * work)
    yield from _free_paths(target, origins, 1.2 * size[1], "fill the space under it", 0.6)


def _ways_in(target: Shape, supports: list[Support]) -> Iterator[Clearance]:
    """A seat or a shelf that was open to the front still is."""
    size = target.surface.size
    for height in (np.median(support.points[:, 2]) for support in supports):
        origins = _in_front(size, 0.5, height + 0.035, height + 0.085)
        yield from _free_paths(
            target, origins, 0.65 * size[1], "bar the way to a seat or shelf", 0.93
        )


def _in_front(size: Floats, width: float, low: float, high: float) -> Floats:
    """(n, 3) points before a model, over this share of its width and between two heights."""
    across, up = spread(160).T
    front = np.full(len(up), -0.7 * size[1])
    return np.stack([(across - 0.5) * width * size[0], front, low + (high - low) * up], axis=1)


def _free_paths(
    target: Shape, origins: Floats, length: float, loss: str, share: float
) -> Iterator[Clearance]:
    free = target.surface.caster.cast(origins, BACKWARD)[0] > length
    if free.mean() > 0.55:
        yield Clearance(origins[free], BACKWARD, np.full(free.sum(), length), loss, share)


def _backrest(target: Shape) -> Iterator[Backrest]:
    size, work = target.surface.size, target.levels.work
    origins = _in_front(size, 0.6, work + 0.25 * (size[2] - work), size[2] - 0.1 * (size[2] - work))
    solid = target.surface.caster.blocked(origins, BACKWARD).mean()
    if size[2] > work + 0.08 and solid > 0.15:
        yield Backrest(origins, min(0.5 * solid, 0.13))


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


def _see_through(caster: Caster) -> tuple[Floats, Floats]:
    """From the front, left and right (2,): the open area between two walls, and within a loop."""
    across, up = grid(-0.6, 0.6, 120), grid(0, 1, 100)
    solid = np.isfinite(caster.depths(1, 1, across, up))
    between = np.maximum.accumulate(solid) & np.maximum.accumulate(solid[::-1])[::-1]
    gaps, loops = (
        (filled & ~solid).reshape(2, -1).sum(axis=1) * 1e-4
        for filled in (between, ndimage.binary_fill_holes(solid))
    )
    return gaps, loops
