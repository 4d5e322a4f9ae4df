"""The models, the settings and the button."""

from bpy.types import Context, Object, Panel, UILayout

from ..scene.jobs.transfer import TransferJob
from ..scene.models.selection import (
    exemplar_of,
    grouping_of,
    remembered,
    targets_of,
    what_is_missing,
)
from ..scene.wording import listed
from .sidebar import SidebarPanel, form, job_button, notices


class SHAPE_STYLE_PT_transfer(SidebarPanel, Panel):
    bl_label = "Transfer"

    def draw(self, context: Context) -> None:
        layout = self.layout
        _draw_inputs(form(layout), context)
        hint = what_is_missing(context) or _plan(context)
        job_button(layout, context, TransferJob, "shape_style.transfer", "BRUSH_DATA", hint)
        layout.operator("shape_style.demo_scene", icon="SCENE_DATA")
        notices(layout, context, TransferJob)


def _draw_inputs(layout: UILayout, context: Context) -> None:
    """An empty picker shows what the selection gives it."""
    settings, exemplar = context.scene.shape_style, exemplar_of(context)
    row = layout.row(align=True)
    row.prop(settings, "exemplar", placeholder=exemplar.name if exemplar else "Active object")
    row.operator("shape_style.add_exemplar", text="", icon="ADD")
    for index, each in enumerate(settings.mixed):
        row = layout.row(align=True)
        row.use_property_split = False
        row.prop(each, "role", text="")
        row.prop(each, "model", text="", placeholder="Exemplar")
        row.operator("shape_style.remove_exemplar", text="", icon="X").index = index
    layout.prop(settings, "target", text="Targets", placeholder=_summary(targets_of(context)))
    layout.prop(settings, "strength")


@remembered
def _plan(context: Context) -> str:
    targets, exemplar = targets_of(context), exemplar_of(context)

    def described(root: Object) -> str:
        count = len(grouping_of(context).members(root))
        return f"{root.name} ({count} objects)" if count > 1 else root.name

    subject = described(targets[0]) if len(targets) == 1 else f"{len(targets)} models"
    others = (each.model for each in context.scene.shape_style.mixed)
    names = [described(each) for each in dict.fromkeys((exemplar, *others)) if each]
    return f"Restyle {subject} like {listed(names)}" if exemplar else ""


def _summary(targets: list[Object]) -> str:
    if len(targets) == 1:
        return targets[0].name
    return f"{len(targets)} selected" if targets else "Other selected"
