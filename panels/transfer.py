"""The models, the settings and the button."""

from bpy.types import Context, Object, Panel, UILayout

from ..scene.job import Job
from ..scene.selection import exemplar_of, targets_of, what_is_missing
from .sidebar import SidebarPanel, paragraph


class SHAPE_STYLE_PT_transfer(SidebarPanel, Panel):
    bl_label = "Transfer"

    def draw(self, context: Context) -> None:
        layout = self.layout
        _draw_inputs(layout.column(), context)
        # Blender garbles a widget that is disabled or removed under the pointer, so the button
        # gives its place to another button, and the bar goes above.
        if job := Job.running:
            layout.progress(factor=job.status.done, text=job.status.stage)
            _large_button(layout, "shape_style.cancel", "X")
        else:
            paragraph(layout, context, what_is_missing(context) or _plan(context), "INFO")
            _large_button(layout, "shape_style.transfer", "BRUSH_DATA")
        layout.operator("shape_style.demo_scene", icon="SCENE_DATA")
        for notice in context.window_manager.shape_style_notices:
            column = layout.column()
            column.alert = notice.is_error
            paragraph(column, context, notice.text, "ERROR" if notice.is_error else "INFO")


def _draw_inputs(layout: UILayout, context: Context) -> None:
    """An empty picker shows what the selection gives it."""
    settings, exemplar = context.scene.shape_style, exemplar_of(context)
    layout.enabled = Job.running is None
    layout.use_property_split = True
    layout.use_property_decorate = False
    layout.prop(settings, "exemplar", placeholder=exemplar.name if exemplar else "Active object")
    layout.prop(settings, "target", text="Targets", placeholder=_summary(targets_of(context)))
    layout.prop(settings, "alternatives")


def _large_button(layout: UILayout, operator: str, icon: str) -> None:
    row = layout.row()
    row.scale_y = 1.5
    row.operator(operator, icon=icon)


def _plan(context: Context) -> str:
    targets, exemplar = targets_of(context), exemplar_of(context)
    subject = targets[0].name if len(targets) == 1 else f"{len(targets)} models"
    return f"Restyle {subject} like {exemplar.name}" if exemplar else ""


def _summary(targets: list[Object]) -> str:
    if len(targets) == 1:
        return targets[0].name
    return f"{len(targets)} selected" if targets else "Other selected"
