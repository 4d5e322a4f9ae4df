"""The edits that could come next."""

from bpy.types import Context, Panel, UILayout

from ...algorithm import Choices
from ...scene.jobs.job import Job
from ...scene.workbench.bench import Roles, bench
from ...scene.workbench.roles import NO_ROLES, choices_of, roles_of
from ...scene.workbench.rows import draft_in_hand
from ...scene.workbench.step_jobs import ListJob, StepJob
from ..sidebar import notices, paragraph
from .shared import WorkbenchPanel, alert, renewal

MOST_REFUSED = 12


class SHAPE_STYLE_PT_steps(WorkbenchPanel, Panel):
    bl_label = "Steps"

    def draw(self, context: Context) -> None:
        layout, roles = self.layout, roles_of(context)
        hint = f"{roles.target.name} like {roles.exemplar.name}" if roles else NO_ROLES
        paragraph(layout, context, hint, "INFO")
        row = layout.row(align=True)
        row.scale_y = 1.5
        row.operator("shape_style.step_back", text="Back", icon="FRAME_PREV")
        row.operator("shape_style.step", icon="PLAY")
        row.operator("shape_style.finish_steps", text="Finish", icon="FF")
        if roles:
            _draw_next(layout, context, roles)
        if not draft_in_hand(context):  # Or they are under its rows.
            notices(layout, context, StepJob)


def _draw_next(layout: UILayout, context: Context, roles: Roles) -> None:
    if isinstance(Job.running, StepJob | ListJob):
        layout.operator("shape_style.cancel", icon="X")
        layout.progress(factor=Job.running.status.done, text=Job.running.status.stage)
    elif (choices := choices_of(context)) and bench.listing:
        for each in bench.listing.listed.left_out:
            alert(layout, context, each)
        if bench.listing.listed.left_out:
            layout.operator("shape_style.rebuild_steps", icon="FILE_REFRESH")
        _draw_choices(layout, context, choices)
    elif bench.stepping == roles:
        renewal(layout, context, "listing")
    else:
        layout.operator("shape_style.list_edits", icon="PRESET")


def _draw_choices(layout: UILayout, context: Context, choices: Choices) -> None:
    paragraph(layout, context, choices.reason or "Next: click one to preview it", "FORWARD")
    column = layout.column(align=True)
    for rank, choice in enumerate(choices.accepted, start=1):
        row, text = column.row(align=True), f"{choice.gain:+.0%}  {choice.step.words}"
        preview = row.operator(
            "shape_style.preview_edit", text=text, depress=choice is bench.previewed
        )
        preview.rank = row.operator("shape_style.step", text="", icon="PLAY").rank = rank
    if choices.refused:
        settings = context.window_manager.shape_style_overlay
        layout.prop(settings, "refused", text=f"Show Refused ({len(choices.refused)})")
        for each in choices.refused[: MOST_REFUSED * settings.refused]:
            paragraph(layout, context, f"{each.step.words}. {each.refusal}", "X")
