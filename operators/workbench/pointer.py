"""The mouse in the viewport. These are keys, because a modal operator would hold up autosave."""

import bpy
import numpy as np
from bpy.props import BoolProperty, IntProperty
from bpy.types import Context, Event, KeyMap, KeyMapItem, Operator
from bpy_extras import view3d_utils
from mathutils import Vector

from ...algorithm.pipeline.workbench.views import NONE
from ...scene.convert.transforms import world_matrix
from ...scene.results.listing import pending, worn_by
from ...scene.workbench import pointing, watching
from ...scene.workbench.bench import Spot, bench
from ...scene.workbench.rows import draft_in_hand, rows
from .polling import Explained, overlay_obstacle

_keys: list[tuple[KeyMap, KeyMapItem]] = []


class OverlayOperator(Explained):
    bl_options = {"INTERNAL"}

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return overlay_obstacle(context)


class SHAPE_STYLE_OT_hover_part(OverlayOperator, Operator):
    """Light up the part under the pointer"""

    bl_idname = "shape_style.hover_part"
    bl_label = "Point at Part"

    def invoke(self, context: Context, event: Event) -> set[str]:
        if (spot := _spot_under(context, event)) != bench.hovered:
            bench.hovered = spot
            bench.touch()
        return {"PASS_THROUGH"}


class SHAPE_STYLE_OT_click_part(OverlayOperator, Operator):
    """Pick the part under the pointer"""

    bl_idname = "shape_style.click_part"
    bl_label = "Click Part"

    def invoke(self, context: Context, event: Event) -> set[str]:
        spot = _spot_under(context, event)
        pointing.pick(spot, event.shift)
        return {"FINISHED" if spot else "PASS_THROUGH"}


class SHAPE_STYLE_OT_pick_part(OverlayOperator, Operator):
    """Pick this part, or let go of it"""

    bl_idname = "shape_style.pick_part"
    bl_label = "Pick Part"

    model: IntProperty(description="Its place in the overlay. The exemplar's is 0", min=0)
    element: IntProperty(description="As `shape-style segment` numbers them", min=0)
    match: IntProperty(
        description="One of the exemplar's, to pick with it", default=NONE, options={"SKIP_SAVE"}
    )
    extend: BoolProperty(description="Keep the others picked", options={"SKIP_SAVE"})

    def execute(self, _context: Context) -> set[str]:
        spots = [Spot(self.model, self.element), *[Spot(0, self.match)] * (self.match != NONE)]
        if any(m >= len(bench.shown) or e >= len(bench.shown[m].view.names) for m, e in spots):
            self.report({"ERROR"}, "There is no such part")
            return {"CANCELLED"}
        bench.hovered = None
        bench.picked = [] if spots[1:] else bench.picked
        for each in spots:
            pointing.pick(each, self.extend)
        return {"FINISHED"}


class SHAPE_STYLE_OT_change_detail(OverlayOperator, Operator):
    """Show smaller or larger parts"""

    bl_idname = "shape_style.change_detail"
    bl_label = "Change Detail"

    def invoke(self, context: Context, event: Event) -> set[str]:
        shown = bench.shown[bench.hovered.model if bench.hovered else -1]
        level = shown.level + (1 if event.type == "WHEELUPMOUSE" else -1)
        context.window_manager.shape_style_overlay.detail = level / max(shown.view.depth, 1)
        bench.hovered = _spot_under(context, event)
        return {"FINISHED"}


class SHAPE_STYLE_OT_click_result(Explained, Operator):
    """Open the row of the part under the pointer"""

    bl_idname = "shape_style.click_result"
    bl_label = "Click Result"
    bl_options = {"INTERNAL"}

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        is_free = rows.is_seen and context.mode == "OBJECT" and not bench.is_live
        is_free = is_free and context.region_data is not None
        return None if is_free and shows_the_rows(context) else "Open the Shape Style tab"

    def invoke(self, context: Context, event: Event) -> set[str]:
        """The click goes on to select, as it always does."""
        graph, stored = context.evaluated_depsgraph_get(), context.scene.shape_style
        is_hit, place, _, _, hit, _ = context.scene.ray_cast(graph, *_ray(context, event))
        if is_hit and (result := worn_by(hit.original)) and result.original:
            listed = (each for each in pending(context.scene) if each.batch == result.batch)
            if (first := next(listed, None)) is None:
                return {"PASS_THROUGH"}
            stored.active_result = stored.results.find(first.name)
            rows.clicked = np.linalg.solve(world_matrix(result.original), (*place, 1))[:3]
            if draft := draft_in_hand(context):
                rows.follow_click(draft)
            else:
                rows.clicked = None
            watching.check(context)
        return {"PASS_THROUGH"}


def shows_the_rows(context: Context) -> bool:
    """Whether this viewport's sidebar is open at Shape Style."""
    sidebars = (each for each in context.area.regions if each.type == "UI") if context.area else ()
    is_open = any(each.active_panel_category == "Shape Style" for each in sidebars)
    return is_open and context.space_data.show_region_ui


def _ray(context: Context, event: Event) -> tuple[Vector, Vector]:
    view = context.region, context.region_data, (event.mouse_region_x, event.mouse_region_y)
    return view3d_utils.region_2d_to_origin_3d(*view), view3d_utils.region_2d_to_vector_3d(*view)


def _spot_under(context: Context, event: Event) -> Spot | None:
    if context.region_data is None or not context.space_data.overlay.show_overlays:
        return None
    return pointing.spot_on_ray(*_ray(context, event))


def add_keys() -> None:
    """With nothing to point at, their operators fail their polls and the keys do what they did."""
    keymap = bpy.context.window_manager.keyconfigs.addon.keymaps.new(
        "3D View", space_type="VIEW_3D"
    )
    for name, key, value, modifiers in (
        ("hover_part", "MOUSEMOVE", "ANY", {"any": True}),
        ("click_part", "LEFTMOUSE", "PRESS", {"shift": -1}),
        ("click_result", "LEFTMOUSE", "PRESS", {}),
        ("change_detail", "WHEELUPMOUSE", "PRESS", {"ctrl": True}),
        ("change_detail", "WHEELDOWNMOUSE", "PRESS", {"ctrl": True}),
        ("close_overlay", "ESC", "PRESS", {}),
    ):
        item = keymap.keymap_items.new(f"shape_style.{name}", key, value, **modifiers)
        _keys.append((keymap, item))


def remove_keys() -> None:
    while _keys:
        keymap, item = _keys.pop()
        keymap.keymap_items.remove(item)


CLASSES = (
    SHAPE_STYLE_OT_hover_part,
    SHAPE_STYLE_OT_click_part,
    SHAPE_STYLE_OT_click_result,
    SHAPE_STYLE_OT_pick_part,
    SHAPE_STYLE_OT_change_detail,
)
