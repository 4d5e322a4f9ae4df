"""What the panels of the sidebar tab share."""

import textwrap
from functools import lru_cache

from bpy.types import Context, Panel, UILayout

from ..scene.jobs.job import Job

# In pixels at a scale of one. Labels do not wrap by themselves.
CHARACTER_WIDTH = 6.2
MARGINS = 75
NOTICE_LINES = 3
"""The rest is a click away, so that no message pushes the alternatives off the screen."""


class SidebarPanel:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Shape Style"


def paragraph(
    layout: UILayout,
    context: Context,
    text: str,
    icon: str = "BLANK1",
    indent: float = 0,
    most_lines: int | None = None,
) -> bool:
    """`indent` is the width, in pixels, of what stands beside it. Returns whether it all fitted."""
    width = context.region.width / context.preferences.system.ui_scale - MARGINS - indent
    column = layout.column(align=True)
    column.scale_y = 0.8
    below = "NONE" if icon == "NONE" else "BLANK1"
    lines = _lines(text, max(int(width / CHARACTER_WIDTH), 10))
    for number, line in enumerate(lines[:most_lines]):
        column.label(text=line, icon=below if number else icon, translate=False)
    return lines == lines[:most_lines]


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
    """The first that the last run had to say, if it was of this job. Errors come first."""
    own = [each for each in context.window_manager.shape_style_notices if each.title == job.title]
    if not own:
        return
    first, column = max(own, key=lambda each: each.is_error), layout.column()
    column.alert, icon = first.is_error, "ERROR" if first.is_error else "INFO"
    if not paragraph(column, context, first.text, icon, most_lines=NOTICE_LINES) or own[1:]:
        text = f"Read All {len(own)} Messages" if own[1:] else "Read On"
        layout.popover(SHAPE_STYLE_PT_messages.__name__, text=text)


class SHAPE_STYLE_PT_messages(Panel):
    """All that the last run had to say"""

    bl_label = "Messages"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"
    bl_ui_units_x = 26

    def draw(self, context: Context) -> None:
        for each in sorted(
            context.window_manager.shape_style_notices, key=lambda e: not e.is_error
        ):
            column = self.layout.column(align=True)
            column.alert, column.scale_y = each.is_error, 0.8
            for number, line in enumerate(_lines(each.text, 3 * self.bl_ui_units_x)):
                icon = "BLANK1" if number else "ERROR" if each.is_error else "INFO"
                column.label(text=line, icon=icon, translate=False)
