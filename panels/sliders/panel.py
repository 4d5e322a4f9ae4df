"""The selected model's sliders, and the buttons that make and set them."""

from bpy.types import Context, Object, Panel, UILayout

from ...algorithm.sliders.names import SIZES
from ...scene.jobs.job import Job
from ...scene.models.selection import exemplar_of, what_is_missing
from ...scene.sliders.jobs import AddSlidersJob, MatchJob
from ...scene.sliders.keys import RECORD, controls, slider_keys
from ..sidebar import SidebarPanel, form, job_button, notices, paragraph


class SHAPE_STYLE_PT_sliders(SidebarPanel, Panel):
    bl_label = "Sliders"
    bl_order = 15
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout, keyed = self.layout, _keyed(context)
        if keyed:
            _draw_sliders(layout, context, keyed)
        settings = form(layout)
        settings.prop(context.window_manager, "shape_style_category")
        settings.prop(context.window_manager, "shape_style_loops")
        hint = "Add again to go on from this shape" if keyed else "Shape keys to drag"
        job_button(layout, context, AddSlidersJob, "shape_style.add_sliders", "SHAPEKEY_DATA", hint)
        notices(layout, context, AddSlidersJob)
        exemplar = None if Job.running or what_is_missing(context) else exemplar_of(context)
        hint = f"Proportions like {exemplar.name}" if exemplar else "Needs targets and an exemplar"
        job_button(layout, context, MatchJob, "shape_style.match_exemplar", "EYEDROPPER", hint)
        notices(layout, context, MatchJob)


def _keyed(context: Context) -> Object | None:
    """The active object if it has sliders, or else the first such among the selected."""
    chosen = [each for each in (context.object, *context.selected_objects[:50]) if each]
    family = (member for each in chosen[:1] for member in each.children_recursive)
    return next(filter(slider_keys, (*chosen, *family)), None)


def _draw_sliders(layout: UILayout, context: Context, keyed: Object) -> None:
    layout.label(text=keyed.name, icon="SHAPEKEY_DATA", translate=False)
    for name, key in controls(keyed).items():
        record, column = keyed.data[RECORD][name], layout.column(align=True)
        column.active = not record["idle"]
        column.prop(key, "value", text=name.capitalize(), slider=True)
        if record["idle"]:
            paragraph(column, context, "No effect: too few edge loops, or no such part", "NONE")
        elif name not in SIZES:
            paragraph(column, context, record["meaning"], "NONE")
