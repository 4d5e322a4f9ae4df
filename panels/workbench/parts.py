"""The parts that were found, and what the artist has said about them."""

from bpy.types import Context, Panel, UILayout

from ...algorithm import InputError
from ...scene.presets import kind_label
from ...scene.wording import counted
from ...scene.workbench.bench import bench
from ...scene.workbench.overlay_jobs import SegmentJob
from ...scene.workbench.roles import models_in_hand
from ...scene.workbench.snapshots import Handle
from ...scene.workbench.storage import marks_of
from ..sidebar import notices, paragraph
from .shared import WorkbenchPanel, alert, detail_slider, mark_buttons, overlay_button, role_menu

MARKS = (
    ("roles", "BOOKMARKS"),
    ("corrections", "EDITMODE_HLT"),
    ("locks", "LOCKED"),
    ("shape_locks", "MESH_DATA"),
    ("finish_locks", "MATERIAL"),
    ("bans", "CANCEL"),
)
MOST_MODELS = 6


class SHAPE_STYLE_PT_parts(WorkbenchPanel, Panel):
    bl_label = "Parts"

    def draw(self, context: Context) -> None:
        layout, on = self.layout, bench.mode == "parts"
        hint = "Click a part to pick it" if on else "See, correct and lock parts"
        overlay_button(layout, context, SegmentJob, "shape_style.segment", "MOD_EXPLODE", hint, on)
        if on and bench.is_live and context.mode == "OBJECT":
            _draw_tools(layout, context)
        if on or context.mode == "EDIT_MESH":
            layout.operator("shape_style.make_part", icon="FACESEL")
        notices(layout, context, SegmentJob)
        for handle in models_in_hand(context)[:MOST_MODELS]:
            _draw_marks(layout, context, handle)


def _draw_tools(layout: UILayout, context: Context) -> None:
    for shown in bench.shown[:MOST_MODELS]:
        words = f"{shown.handle.name}: read as {kind_label(shown.view.kind)}"
        layout.label(text=words, icon="OBJECT_DATA", translate=False)
    detail_slider(layout, context)
    toggles = layout.grid_flow(columns=2, row_major=True, even_columns=True, align=True)
    for name in ("symmetry", "slots", "curves", "graph"):
        toggles.prop(context.window_manager.shape_style_overlay, name, toggle=True)
    picked = ", ".join(map(bench.name_of, bench.picked[:3])) or "nothing"
    paragraph(layout, context, f"Picked: {picked}", "RESTRICT_SELECT_OFF")
    role_menu(layout)
    mark_buttons(layout)
    layout.operator("shape_style.merge_parts", icon="AUTOMERGE_ON")


def _draw_marks(layout: UILayout, context: Context, handle: Handle) -> None:
    try:
        marks = marks_of(handle.root)
    except InputError as error:
        alert(layout, context, f"{handle.name}: {error}")
        layout.operator("shape_style.clear_marks").model = handle.uids[0]
        return
    for kind, icon in MARKS:
        if count := len(getattr(marks, kind)):
            row, noun = layout.row(), kind[:-1].replace("_", " ")
            row.label(text=f"{handle.name}: {counted(count, noun)}", icon=icon, translate=False)
            clear = row.operator("shape_style.clear_marks", text="", icon="X", emboss=False)
            clear.kind, clear.model = kind.upper(), handle.uids[0]
