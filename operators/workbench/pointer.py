"""The mouse over the overlay. These are keys, because a modal operator would hold up autosave."""

import bpy
from bpy.props import BoolProperty, IntProperty
from bpy.types import Context, Event, KeyMap, KeyMapItem, Operator
from bpy_extras import view3d_utils

from ...scene.workbench import pointing
from ...scene.workbench.bench import Spot, bench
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
    extend: BoolProperty(description="Keep the others picked", options={"SKIP_SAVE"})

    def execute(self, _context: Context) -> set[str]:
        model, element = self.model, self.element
        if model >= len(bench.shown) or element >= len(bench.shown[model].view.names):
            self.report({"ERROR"}, "There is no such part")
            return {"CANCELLED"}
        bench.hovered = None
        pointing.pick(Spot(model, element), self.extend)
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


def _spot_under(context: Context, event: Event) -> Spot | None:
    if context.region_data is None or not context.space_data.overlay.show_overlays:
        return None
    view = context.region, context.region_data, (event.mouse_region_x, event.mouse_region_y)
    origin = view3d_utils.region_2d_to_origin_3d(*view)
    return pointing.spot_on_ray(origin, view3d_utils.region_2d_to_vector_3d(*view))


def add_keys() -> None:
    """With the overlay off, their operators fail their polls and the keys do what they did."""
    keymap = bpy.context.window_manager.keyconfigs.addon.keymaps.new(
        "3D View", space_type="VIEW_3D"
    )
    for name, key, value, modifiers in (
        ("hover_part", "MOUSEMOVE", "ANY", {"any": True}),
        ("click_part", "LEFTMOUSE", "PRESS", {"shift": -1}),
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
    SHAPE_STYLE_OT_pick_part,
    SHAPE_STYLE_OT_change_detail,
)
