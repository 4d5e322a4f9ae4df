"""What the workbench knows and shows for now. It holds none of Blender's data, and is not saved."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import bpy
from mathutils.bvhtree import BVHTree

from ...algorithm import Choice, Compatibility, Segmentation
from ...algorithm.geometry.arrays import Floats
from ...algorithm.pipeline.workbench.requests import Listed
from ..models import selection
from .snapshots import Handle, kept_on


@dataclass(frozen=True, eq=False)
class Shown:
    """A model in the overlay. `upright` (4, 4) leads from its root's coordinates to `view`'s."""

    handle: Handle
    stamp: object
    upright: Floats
    view: Segmentation

    @cached_property
    def tree(self) -> BVHTree:
        surface = self.view.surface
        return BVHTree.FromPolygons(
            surface.vertices.tolist(), surface.triangles.tolist(), all_triangles=True
        )

    @property
    def level(self) -> int:
        return round(bpy.context.window_manager.shape_style_overlay.detail * self.view.depth)


class Spot(NamedTuple):
    """An element of one of the shown models."""

    model: int
    element: int


class Roles(NamedTuple):
    exemplar: Handle
    target: Handle


@dataclass(frozen=True, eq=False)
class Listing:
    """The next edits, as they were at `stamp`."""

    roles: Roles
    stamp: object
    upright: Floats
    listed: Listed


@dataclass
class Bench:
    """With a `compatibility`, the two `shown` models are its exemplar and its target, as they
    were at the stamp `basis`. The target's overlay may be on its result, and not on the original.

    `stale` has whatever of `watching.WATCHED` no longer matches the scene, and `trouble` why that
    could not be put right. `aside` has the batch and rank of the alternatives that made way for
    their originals. `stepping` is the pair whose `listing` is kept up to date, until the results
    that are `kept` on its target change.
    `revision` counts changes to what is drawn.
    """

    shown: list[Shown] = field(default_factory=list)
    compatibility: Compatibility | None = None
    basis: object = None
    is_on_result: bool = False
    picked: list[Spot] = field(default_factory=list)
    hovered: Spot | None = None
    aside: list[tuple[str, int]] = field(default_factory=list)
    stepping: Roles | None = None
    kept: list[str] = field(default_factory=list)
    listing: Listing | None = None
    previewed: Choice | None = None
    stale: set[str] = field(default_factory=set)
    trouble: dict[str, str] = field(default_factory=dict)
    revision: int = 0

    @property
    def mode(self) -> Literal["parts", "compatibility"] | None:
        return "compatibility" if self.compatibility else "parts" if self.shown else None

    @property
    def compared(self) -> Roles | None:
        return Roles(*(each.handle for each in self.shown)) if self.compatibility else None

    @property
    def is_live(self) -> bool:
        """Whether the overlay is on, and true to the scene."""
        return bool(self.shown) and "overlay" not in self.stale

    def show(self, shown: list[Shown], compatibility: Compatibility | None = None) -> None:
        self.shown, self.compatibility = shown, compatibility
        self.picked, self.hovered, self.previewed = [], None, None
        self._settle("overlay")

    def hide(self) -> None:
        self.aside, self.is_on_result = [], False
        self.show([])

    def after_step(self, stepping: Roles | None) -> None:
        """The heatmap stays, and follows the result. The parts' overlay would lie under it."""
        if not self.compatibility:
            self.hide()
        self.aside, self.previewed = [], None
        if stepping:
            self.step_on(stepping)
            self.stale.add("listing")
        if self.compatibility:
            self.stale.add("overlay")
        selection.forget()

    def list_edits(self, listing: Listing | None) -> None:
        self.listing, self.previewed = listing, None
        self.step_on(listing.roles if listing else None)
        self._settle("listing")

    def step_on(self, roles: Roles | None) -> None:
        self.stepping, self.kept = roles, kept_on(roles.target) if roles else []

    def name_of(self, spot: Spot) -> str:
        shown = self.shown[spot.model]
        return f"{shown.view.names[spot.element]} of {shown.handle.name}"

    def describe(self, spot: Spot) -> str:
        """Its name, and a part's role."""
        view, name = self.shown[spot.model].view, self.name_of(spot)
        return f"{name} ({view.role_words(spot.element)})" if view.roles[spot.element] else name

    def touch(self) -> None:
        """Has the overlay and the panels drawn anew."""
        self.revision += 1
        redraw("WINDOW", "UI")

    def _settle(self, what: str) -> None:
        self.stale.discard(what)
        self.trouble.pop(what, None)
        selection.forget()
        self.touch()


def redraw(*region_types: str) -> None:
    windows = bpy.context.window_manager.windows
    for area in (area for window in windows for area in window.screen.areas):
        for region in area.regions if area.type == "VIEW_3D" else ():
            if region.type in region_types:
                region.tag_redraw()


bench = Bench()
