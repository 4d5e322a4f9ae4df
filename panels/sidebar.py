"""What the panels of the sidebar tab share."""

import textwrap

from bpy.types import Context, UILayout

from ..scene.job import Job

# In pixels at a scale of one. Labels do not wrap by themselves.
CHARACTER_WIDTH = 6.2
MARGINS = 75
MOST_NOTICES = 6


class SidebarPanel:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Shape Style"


def paragraph(layout: UILayout, context: Context, text: str, icon: str = "BLANK1") -> None:
    width = context.region.width / context.preferences.system.ui_scale - MARGINS
    column = layout.column(align=True)
    column.scale_y = 0.8
    length = max(int(width / CHARACTER_WIDTH), 10)
    lines = [line for part in text.splitlines() for line in textwrap.wrap(part, length)]
    for number, line in enumerate(lines):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)


def form(layout: UILayout) -> UILayout:
    """A column for settings, which are locked while a job runs."""
    column = layout.column()
    column.enabled = Job.running is None
    column.use_property_split = True
    column.use_property_decorate = False
    return column


def job_button(
    layout: UILayout, context: Context, job: type[Job], operator: str, icon: str, hint: str
) -> None:
    """What a job will do and its button; while it runs, its progress and Cancel."""
    # Blender garbles a widget that is disabled or removed under the pointer, so the button
    # gives its place to another button, and the bar goes above.
    if isinstance(Job.running, job):
        layout.progress(factor=Job.running.status.done, text=Job.running.status.stage)
        operator, icon = "shape_style.cancel", "X"
    else:
        paragraph(layout, context, hint, "INFO")
    row = layout.row()
    row.scale_y = 1.5
    row.operator(operator, icon=icon)


def notices(layout: UILayout, context: Context, job: type[Job]) -> None:
    """What the last run had to say, if it was of this job. Errors come first."""
    own = [each for each in context.window_manager.shape_style_notices if each.title == job.title]
    for notice in sorted(own, key=lambda each: not each.is_error)[:MOST_NOTICES]:
        column = layout.column()
        column.alert = notice.is_error
        paragraph(column, context, notice.text, "ERROR" if notice.is_error else "INFO")
    if len(own) > MOST_NOTICES:
        paragraph(layout, context, f"And {len(own) - MOST_NOTICES} more, listed in the Info editor")
