"""Where to look for a target, and what was found."""

from bpy.types import Context, Panel, UILayout

from ..algorithm import InputError
from ..scene.jobs.fetch import FetchJob
from ..scene.jobs.job import Job
from ..scene.jobs.pick import PickJob
from ..scene.models import sources
from ..scene.models.selection import NO_EXEMPLAR, exemplar_of, remembered
from ..scene.wording import counted
from .sidebar import SidebarPanel, form, job_button, notices, paragraph


class SHAPE_STYLE_PT_pick(SidebarPanel, Panel):
    bl_label = "Find a Target"
    bl_order = 20
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout = self.layout
        _draw_source(form(layout), context)
        job_button(layout, context, PickJob, "shape_style.pick_target", "VIEWZOOM", _plan(context))
        notices(layout, context, PickJob)
        _draw_options(layout, context)


class SHAPE_STYLE_PT_picks(SidebarPanel, Panel):
    """A panel of its own, so that a run from the menu shows its result too."""

    bl_label = "Picks"
    bl_order = 20

    @classmethod
    def poll(cls, context: Context) -> bool:
        return len(context.window_manager.shape_style_picks) > 0

    def draw(self, context: Context) -> None:
        layout, picks = self.layout, context.window_manager.shape_style_picks
        target = context.scene.shape_style.target
        paragraph(layout, context, f"Click a target for {picks[0].exemplar_name}", "INFO")
        column = layout.column(align=True)
        for rank, pick in enumerate(picks, start=1):
            row = column.split(factor=0.62)
            chosen = target is not None and target.session_uid == pick.object_uid
            name = pick.member_name or pick.name.rpartition("/")[2] if pick.path else pick.name
            row.operator(
                "shape_style.use_pick", text=name, translate=False, depress=chosen
            ).rank = rank
            row.label(text=f"{pick.gain:.0%} closer" if pick.tried else f"Score {pick.score:.2f}")
        if isinstance(Job.running, FetchJob):
            layout.progress(factor=Job.running.status.done, text=Job.running.status.stage)
        notices(layout, context, FetchJob)


def _draw_source(layout: UILayout, context: Context) -> None:
    settings = context.scene.shape_style
    layout.prop(settings, "pick_source")
    match settings.pick_source:
        case "COLLECTION":
            layout.prop(settings, "pick_collection")
        case "FOLDER":
            layout.prop(settings, "pick_folder")
        case "ASSET_LIBRARY":
            paths = context.preferences.filepaths
            layout.prop_search(
                settings, "pick_library", paths, "asset_libraries", icon="ASSET_MANAGER"
            )
    layout.prop(settings, "pick_kind")


def _draw_options(layout: UILayout, context: Context) -> None:
    header, body = layout.panel("shape_style_pick_options", default_closed=True)
    header.label(text="Options")
    if body:
        fields = form(body)
        fields.prop(context.scene.shape_style, "pick_count")
        fields.prop(context.scene.shape_style, "pick_trials")


@remembered
def _plan(context: Context) -> str:
    exemplar = exemplar_of(context)
    if exemplar is None:
        return NO_EXEMPLAR
    try:
        source = sources.from_panel(context)
    except InputError as error:
        return str(error)
    subject = counted(len(source.objects), "model") if source.objects else source.name
    return f"Rank {subject} for {exemplar.name}"
