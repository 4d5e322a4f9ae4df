"""What the panels of the sidebar tab share."""

import textwrap
from functools import lru_cache

from bpy.types import Context, UILayout

from ..scene.jobs.job import Job

# In pixels at a scale of one. Labels do not wrap by themselves.
CHARACTER_WIDTH = 6.2
MARGINS = 75
MOST_NOTICES = 6


class SidebarPanel:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Shape Style"


def paragraph(
    layout: UILayout, context: Context, text: str, icon: str = "BLANK1", indent: float = 0
) -> None:
    """`indent` is the width, in pixels, of what stands beside it."""
    width = context.region.width / context.preferences.system.ui_scale - MARGINS - indent
    column = layout.column(align=True)
    column.scale_y = 0.8
    below = "NONE" if icon == "NONE" else "BLANK1"
    for number, line in enumerate(_lines(text, max(int(width / CHARACTER_WIDTH), 10))):
        column.label(text=line, icon=below if number else icon, translate=False)


@lru_cache(maxsize=256)
def _lines(text: str, length: int) -> list[str]:
    return [line for part in text.splitlines() for line in textwrap.wrap(part, length)]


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
