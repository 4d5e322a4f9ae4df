"""Draws the overlay over the viewport. It writes nothing to any mesh or material."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import bpy
import gpu
import numpy as np
from bpy.types import SpaceView3D
from mathutils import Matrix, Vector

from ...algorithm import Adjustment, Choice
from ...algorithm.pipeline.workbench import coloring
from ...algorithm.pipeline.workbench.views import Painted
from . import legend, painting, shaders
from .bench import Listing, Shown, Spot, bench
from .pointing import to_world
from .rows import pose, rows

GHOST = (0.24, 0.24, 0.24, painting.PLAIN)
PREVIEW = (*coloring.NEUTRAL, painting.PLAIN), (*coloring.PICKED, painting.PLAIN)

T = TypeVar("T")
_handlers: list[object] = []
_uploads: WeakKeyDictionary[object, dict[str, tuple[int, Any]]] = WeakKeyDictionary()


def is_drawn() -> bool:
    context = bpy.context
    wanted = bench.is_live or bench.previewed
    return bool(wanted) and context.mode == "OBJECT" and context.space_data.overlay.show_overlays


def draw_models() -> None:
    if not (is_drawn() or rows.dragged):
        return
    gpu.state.blend_set("ALPHA")
    if rows.dragged:
        _draw_drag(rows.dragged)
    elif bench.previewed and bench.listing:
        _draw_preview(bench.listing, bench.previewed)
    else:
        for model, shown in enumerate(bench.shown):
            if (root := shown.handle.root) and _is_in_this_view(root):
                with gpu.matrix.push_pop():
                    gpu.matrix.multiply_matrix(to_world(shown.handle, shown.upright))
                    _draw_model(model, shown)
        if bench.compatibility and all(each.handle.root for each in bench.shown):
            _draw_matches()
    gpu.state.depth_mask_set(False)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def draw_legend() -> None:
    if is_drawn():
        legend.draw()


def _is_in_this_view(root: bpy.types.Object) -> bool:
    space = bpy.context.space_data
    return not space.local_view or root.local_view_get(space)


def _draw_model(model: int, shown: Shown) -> None:
    surface, scale = _surface(shown.view.surface), bpy.context.preferences.system.ui_scale
    gpu.state.depth_test_set("LESS_EQUAL")
    gpu.state.depth_mask_set(True)
    surface.draw(
        _kept(
            shown, "palette", bench.revision, lambda: shaders.palette_of(painting.cell_paint(model))
        )
    )
    gpu.state.depth_mask_set(False)
    if bench.compatibility:
        return
    if bpy.context.window_manager.shape_style_overlay.curves:
        with gpu.matrix.push_pop():
            gpu.matrix.multiply_matrix(surface.above())
            curves = _kept(
                shown, "curves", 0, lambda: shaders.lines_of(*painting.curves(shown.view))
            )
            shaders.draw_lines(curves, 1.5 * scale)
    gpu.state.depth_test_set("NONE")
    guides = _kept(
        shown, "guides", bench.revision, lambda: shaders.lines_of(*painting.guides(shown))
    )
    shaders.draw_lines(guides, 2 * scale)


def _draw_matches() -> None:
    """A line from each of the target's parts to the exemplar's that suits it best."""
    matrices = [to_world(each.handle, each.upright) for each in bench.shown]

    def center(spot: Spot) -> Vector:
        return matrices[spot.model] @ Vector(bench.shown[spot.model].view.centers[spot.element])

    if matches := _matches(bench.revision):
        ends = np.array([(center(own), center(other)) for own, other, _ in matches])
        colors = coloring.heat_colors(np.array([score for _, _, score in matches]))
        gpu.state.depth_test_set("NONE")
        shaders.draw_lines(shaders.lines_of(ends, colors), 1.5)


def _draw_preview(listing: Listing, choice: Choice) -> None:
    """The present fades, and the result is drawn as if nothing stood in its place."""
    if not (listing.roles.target.root and choice.preview):
        return
    with gpu.matrix.push_pop():
        gpu.matrix.multiply_matrix(to_world(listing.roles.target, listing.upright))
        gpu.state.depth_test_set("LESS_EQUAL")
        gpu.state.depth_mask_set(True)
        _surface(listing.listed.choices.present).draw(shaders.palette_of(np.array([GHOST])), 0.9)
        gpu.state.active_framebuffer_get().clear(depth=1.0)
        _surface(choice.preview).draw(shaders.palette_of(np.array(PREVIEW)))


def _draw_drag(dragged: Adjustment) -> None:
    """The held pieces fade, and each is drawn again where it is going."""
    if not (rows.laid and (grip := rows.grip_for(rows.laid.draft))):
        return
    change = pose(dragged) @ pose(grip.adjustment).inverted()
    pieces = _kept(grip, "pieces", 0, lambda: list(map(shaders.Surface, grip.surface.by_label())))
    gpu.state.depth_test_set("LESS_EQUAL")
    gpu.state.depth_mask_set(True)
    ghost, picked = (shaders.palette_of(np.array([each])) for each in (GHOST, PREVIEW[1]))
    with gpu.matrix.push_pop():
        gpu.matrix.multiply_matrix(rows.laid.to_world)
        for piece in pieces:
            piece.draw(ghost, 0.9)
        for piece, frame in zip(pieces, map(Matrix, grip.frames.tolist()), strict=True):
            with gpu.matrix.push_pop():
                gpu.matrix.multiply_matrix(frame @ change @ frame.inverted())
                piece.draw(picked)


def _surface(painted: Painted) -> shaders.Surface:
    return _kept(painted, "surface", 0, lambda: shaders.Surface(painted))


def _kept(owner: object, name: str, revision: int, make: Callable[[], T]) -> T:
    """What is on the graphics card stays there until its revision or its owner goes."""
    own = _uploads.setdefault(owner, {})
    if name not in own or own[name][0] != revision:
        own[name] = revision, make()
    return own[name][1]


@lru_cache(maxsize=1)
def _matches(_revision: int) -> list[tuple[Spot, Spot, float]]:
    return painting.passing_matches()


def register() -> None:
    for draw, stage in ((draw_models, "POST_VIEW"), (draw_legend, "POST_PIXEL")):
        _handlers.append(SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def unregister() -> None:
    while _handlers:
        SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
    _uploads.clear()
