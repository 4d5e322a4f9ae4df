"""What the workbench's panels share."""

from functools import lru_cache
from typing import get_args

import bpy
from bpy.types import Context, UILayout

from ...scene.jobs.job import Job
from ...scene.workbench import marking
from ...scene.workbench.asking import BenchJob
from ...scene.workbench.bench import bench
from ..sidebar import SidebarPanel, job_button, paragraph


class WorkbenchPanel(SidebarPanel):
    bl_parent_id = "SHAPE_STYLE_PT_workbench"


def overlay_button(
    layout: UILayout,
    context: Context,
    job: type[Job],
    operator: str,
    icon: str,
    hint: str,
    on: bool,
) -> None:
    """The button that starts an overlay becomes the one that closes it, in the same place."""
    if on and not isinstance(Job.running, job):
        paragraph(layout, context, hint, "INFO")
        row = layout.row()
        row.scale_y = 1.5
        row.operator("shape_style.close_overlay", icon=icon, depress=True)
        renewal(layout, context, "overlay")
    else:
        job_button(layout, context, job, operator, icon, hint)


def renewal(layout: UILayout, context: Context, what: str) -> None:
    """Why the overlay or the listing is missing for now, if it is."""
    if what in bench.trouble:
        alert(layout, context, bench.trouble[what])
    elif what in bench.stale and context.mode == "OBJECT":
        done = BenchJob.quiet.status.done if BenchJob.quiet else 0
        layout.progress(factor=done, text="Updating")


def alert(layout: UILayout, context: Context, text: str) -> None:
    column = layout.column()
    column.alert = True
    paragraph(column, context, text, "ERROR")


def detail_slider(layout: UILayout, context: Context) -> None:
    layout.prop(context.window_manager.shape_style_overlay, "detail")


def role_menu(layout: UILayout) -> None:
    """Blender does not gray out a menu whose operator cannot run."""
    column = layout.column()
    column.enabled, column.operator_context = bpy.ops.shape_style.set_role.poll(), "INVOKE_DEFAULT"
    column.operator_menu_enum("shape_style.set_role", "role")


def mark_buttons(layout: UILayout) -> None:
    row = layout.row(align=True)
    marked = _marked(bench.revision)
    icon = "LOCKED" if marked["locks"] else "UNLOCKED"
    row.operator("shape_style.lock_part", text="Lock", icon=icon, depress=marked["locks"])
    row.operator("shape_style.ban_part", text="Ban", icon="CANCEL", depress=marked["bans"])
    row = layout.row(align=True)
    for what in ("shape", "finish"):
        row.operator(f"shape_style.lock_{what}", depress=marked[f"{what}_locks"])


@lru_cache(maxsize=1)
def _marked(_revision: int) -> dict[str, bool]:
    return {kind: marking.is_marked(kind) for kind in get_args(marking.Kind)}
