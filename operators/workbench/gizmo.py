"""The gizmo on a borrowed part. A drag only draws; the part is made anew when it is let go."""

import math
from dataclasses import replace

import bpy
from bpy.props import EnumProperty, IntProperty
from bpy.types import Context, Event, GizmoGroup, Operator
from bpy_extras import view3d_utils
from mathutils import Euler, Matrix, Vector
from mathutils.geometry import intersect_line_line

from ...algorithm import Adjustment
from ...algorithm.assembly.adjusting.adjustment import SCALE_RANGE
from ...algorithm.pipeline.workbench.views import Grip
from ...scene.jobs.job import Job
from ...scene.workbench.bench import redraw
from ...scene.workbench.rows import draft_in_hand, frame_of, rows
from .pointer import shows_the_rows
from .polling import Explained

MODES = ("MOVE", "TURN", "SCALE")
AXES = Matrix.Identity(3)
FINE = 0.1
"""Of the pointer's travel, while Shift is held."""
SNAPS = {"MOVE": 0.01, "TURN": math.radians(15), "SCALE": 0.1}
"""While Ctrl is held."""


def held_grip(context: Context) -> Grip | None:
    draft = rows.aspect and context.mode == "OBJECT" and draft_in_hand(context)
    return rows.grip_for(draft) if draft and not Job.running else None


class SHAPE_STYLE_GGT_part(GizmoGroup):
    bl_label = "Adjust Part"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"3D", "PERSISTENT", "SHOW_MODAL_ALL"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(rows.aspect and shows_the_rows(context) and held_grip(context))

    def setup(self, context: Context) -> None:
        theme = context.preferences.themes[0].user_interface
        for mode in MODES:
            for axis, color in enumerate((theme.axis_x, theme.axis_y, theme.axis_z)):
                gizmo = self.gizmos.new(
                    "GIZMO_GT_dial_3d" if mode == "TURN" else "GIZMO_GT_arrow_3d"
                )
                gizmo.color = gizmo.color_highlight = color
                gizmo.alpha, gizmo.alpha_highlight, gizmo.line_width = 0.8, 1.0, 2.5
                if mode == "TURN":
                    gizmo.draw_options, gizmo.scale_basis = {"CLIP"}, 0.95
                elif mode == "SCALE":
                    gizmo.draw_style, gizmo.length = "BOX", 0.55
                else:  # Only the head, beyond the others.
                    gizmo.draw_options, gizmo.length = set(), 1.2
                drag = gizmo.target_set_operator(SHAPE_STYLE_OT_drag_part.bl_idname)
                drag.mode, drag.axis = mode, axis

    def draw_prepare(self, context: Context) -> None:
        if grip := held_grip(context):
            frame = frame_of(grip, rows.dragged or grip.adjustment)
            for number, gizmo in enumerate(self.gizmos):
                along = frame.col[number % 3].xyz.to_track_quat("Z", "Y")
                gizmo.matrix_basis = Matrix.LocRotScale(frame.translation, along, None)


class SHAPE_STYLE_OT_drag_part(Explained, Operator):
    """Move, turn or scale the part along its own axis. Its twins follow, and its joints hold"""

    bl_idname = "shape_style.drag_part"
    bl_label = "Adjust Part"
    bl_options = {"INTERNAL", "BLOCKING"}

    mode: EnumProperty(items=[(each, each.title(), "") for each in MODES])
    axis: IntProperty(min=0, max=2)

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if context.region_data and held_grip(context) else "Open a borrowed part's row"

    def invoke(self, context: Context, event: Event) -> set[str]:
        grip = held_grip(context)
        assert grip, "the poll checks that"
        self._step, self._start, self._axes = (
            grip.step,
            grip.adjustment,
            frame_of(grip, grip.adjustment),
        )
        self._first = self._last = self._reading(context, event)
        self._travel, rows.dragged = 0.0, grip.adjustment
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        if event.type == "MOUSEMOVE":
            self._follow(context, event)
        elif event.type in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            return {"CANCELLED"}
        elif event.type == "LEFTMOUSE" and event.value == "RELEASE":
            dragged = rows.dragged
            self.cancel(context)
            if dragged and self._travel:
                values = {name: getattr(dragged, name) for name in ("move", "turn", "scale")}
                bpy.ops.shape_style.change_step(
                    "INVOKE_DEFAULT", True, step=self._step + 1, **values
                )
            return {"FINISHED"}
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        rows.dragged = None
        if context.area:
            context.area.header_text_set(None)
        redraw("WINDOW")

    def _follow(self, context: Context, event: Event) -> None:
        now = self._reading(context, event)
        change, self._last = now - self._last, now
        change = math.remainder(change, math.tau) if self.mode == "TURN" else change
        self._travel += change * (FINE if event.shift else 1)
        amount = self._travel / (self._first or 1) if self.mode == "SCALE" else self._travel
        amount = round(amount / SNAPS[self.mode]) * SNAPS[self.mode] if event.ctrl else amount
        rows.dragged = _dragged(self._start, self.mode, self.axis, amount)
        length = self._axes.col[self.axis].length
        told = {
            "MOVE": bpy.utils.units.to_string("METRIC", "LENGTH", amount * length, precision=3),
            "TURN": f"{math.degrees(amount):.0f}°",
            "SCALE": f"{rows.dragged.scale[self.axis]:.0%}",
        }
        context.area.header_text_set(f"{self.mode.title()} {'XYZ'[self.axis]}: {told[self.mode]}")
        redraw("WINDOW")

    def _reading(self, context: Context, event: Event) -> float:
        """Where the pointer is: how far along the axis, or at what angle round it."""
        view = context.region, context.region_data
        pointer = Vector((event.mouse_region_x, event.mouse_region_y))
        joint, along = self._axes.translation, self._axes.col[self.axis].xyz
        sight = view3d_utils.region_2d_to_vector_3d(*view, pointer)
        if self.mode == "TURN":
            offset = pointer - view3d_utils.location_3d_to_region_2d(*view, joint, default=pointer)
            sense = -math.copysign(1, sight.dot(along) * self._axes.determinant())
            return sense * math.atan2(offset.y, offset.x)
        eye = view3d_utils.region_2d_to_origin_3d(*view, pointer)
        nearest = intersect_line_line(joint, joint + along, eye, eye + sight)
        return (nearest[0] - joint).dot(along) / along.length_squared if nearest else 0.0


def _dragged(start: Adjustment, mode: str, axis: int, amount: float) -> Adjustment:
    turned = Euler(start.turn).to_matrix()
    if mode == "MOVE":
        return replace(start, move=Vector(start.move) + amount * turned.col[axis])
    if mode == "TURN":
        turned @= Matrix.Rotation(amount, 3, AXES[axis])
        return replace(start, turn=turned.to_euler("XYZ", Euler(start.turn)))
    scale = Vector(start.scale)
    scale[axis] = min(max(scale[axis] * (1 + amount), SCALE_RANGE[0]), SCALE_RANGE[1])
    return replace(start, scale=scale)


CLASSES = SHAPE_STYLE_OT_drag_part, SHAPE_STYLE_GGT_part
