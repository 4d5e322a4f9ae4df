"""The ways in which a use is tested on an assembly: with rays, or by the parts that it has."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import ndimage

from ..assembly.assembly import Assembly
from ..assembly.refusal import NO_ROOM
from ..geometry.arrays import Floats, grid
from ..geometry.rays import Caster
from ..parts.element import Element

BACKWARD, UP = np.eye(3)[1:]
LEVEL_SLACK = 0.03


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
    loss: str = NO_ROOM

    def is_kept(self, assembly: Assembly) -> bool:
        points = assembly.lift.move(self.points)
        room = np.maximum(self.room * assembly.lift.scales(self.points)[:, 2].clip(0, 1), 0.035)
        rises = room - assembly.caster.cast(points + room[:, None] * UP, -UP)[0]
        level = np.abs(rises) < LEVEL_SLACK
        if self.hard and level.any():
            level &= np.abs(rises - np.median(rises[level])) < 0.003
        return bool(level.mean() > (0.92 if self.hard else 0.7))


@dataclass(frozen=True, eq=False)
class Depth:
    """At least `least` of the `points` (n, 3), in lines from front to back, can be sat on."""

    points: Floats
    least: float
    loss: str = "get a seat that is too shallow to sit on"

    @staticmethod
    def count(caster: Caster, points: Floats) -> int:
        drops = caster.cast(points + 3 * LEVEL_SLACK * UP, -UP)[0]
        return int((np.abs(drops - 3 * LEVEL_SLACK) < 2 * LEVEL_SLACK).sum())

    def is_kept(self, assembly: Assembly) -> bool:
        return self.count(assembly.caster, assembly.lift.move(self.points)) >= self.least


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
class Near:
    """There is still something within `reach` of nearly all these `points` (n, 3)."""

    points: Floats
    reach: float
    loss: str

    def is_kept(self, assembly: Assembly) -> bool:
        gaps = assembly.samples.tree.query(assembly.lift.move(self.points))[0]
        return bool(np.quantile(gaps, 0.95) < self.reach)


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

    `gaps` and `loops` are (2,), as `see_through` finds them on the target.
    """

    gaps: Floats
    loops: Floats
    loss: str = "lose its handle or its spout"

    def is_kept(self, assembly: Assembly) -> bool:
        gaps, loops = see_through(assembly.caster)
        return bool(np.where(self.loops > 0.002, gaps > 0.4 * self.gaps, loops < 0.004).all())


@dataclass(frozen=True, eq=False)
class Kept:
    """A part stays, unless it leaves in a change that brings something `like` it."""

    part: Element
    like: Callable[[Element], bool]
    loss: str

    def is_kept(self, assembly: Assembly) -> bool:
        elements = assembly.target.elements
        return all(
            any(self.like(piece.element) for piece in change.pieces)
            for change in assembly.changes
            if any(elements[index].mask[self.part.mask].mean() > 0.5 for index in change.removed)
        )


def see_through(caster: Caster) -> tuple[Floats, Floats]:
    """From the front, left and right (2,): the open area between two walls, and within a loop."""
    across, up = grid(-0.6, 0.6, 120), grid(0, 1, 100)
    solid = np.isfinite(caster.depths(1, 1, across, up))
    between = np.maximum.accumulate(solid) & np.maximum.accumulate(solid[::-1])[::-1]
    gaps, loops = (
        (filled & ~solid).reshape(2, -1).sum(axis=1) * 1e-4
        for filled in (between, ndimage.binary_fill_holes(solid))
    )
    return gaps, loops
