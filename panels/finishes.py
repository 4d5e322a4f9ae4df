"""The exemplar's swatches, and the materials that replace them."""

from bpy.types import Context, Panel

from ..algorithm import FINISHES
from ..scene.finishes import swatches
from ..scene.jobs.finishes import FinishesJob
from ..scene.jobs.job import Job
from ..scene.models.selection import exemplar_of
from .sidebar import SidebarPanel, form, job_button, notices


class SHAPE_STYLE_PT_finishes(SidebarPanel, Panel):
    bl_label = "Finishes"
    bl_parent_id = "SHAPE_STYLE_PT_transfer"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header(self, context: Context) -> None:
        self.layout.enabled = Job.running is None
        self.layout.prop(context.scene.shape_style, "use_finish", text="")

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.scene.shape_style
        shown, fields = swatches.of(exemplar_of(context)), form(layout)
        fields.active = settings.use_finish and settings.materials == "UNIFY"
        fields.use_property_split = False
        for name in FINISHES:
            row, given = fields.row(), getattr(settings, f"{name}_finish")
            own = shown.get(name)
            if icon := layout.icon(given) if given else own and own.icon:
                row.template_icon(icon, scale=2)
            column = row.column(align=True)
            column.label(text=name.title())
            placeholder = own.label if own else "The exemplar's"
            column.prop(settings, f"{name}_finish", text="", placeholder=placeholder)
        job_button(layout, context, FinishesJob, "shape_style.read_finishes", "MATERIAL", "")
        notices(layout, context, FinishesJob)
