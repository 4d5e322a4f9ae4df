"""The heatmap's controls, and its best matches in words."""

from functools import lru_cache

from bpy.types import Context, Panel, UILayout

from ...algorithm.pipeline.workbench.views import NONE, THRESHOLD_SCORE
from ...scene.workbench.bench import Spot, bench
from ...scene.workbench.overlay_jobs import CompatibilityJob
from ...scene.workbench.painting import best_matches, matches_for
from ...scene.workbench.roles import NO_ROLES, roles_of
from ..sidebar import notices, paragraph
from .shared import WorkbenchPanel, detail_slider, mark_buttons, overlay_button

MOST_ROWS = 6


class SHAPE_STYLE_PT_compatibility(WorkbenchPanel, Panel):
    bl_label = "Compatibility"

    def draw(self, context: Context) -> None:
        layout, on = self.layout, bench.mode == "compatibility"
        hint = "See which parts suit which" if roles_of(context) else NO_ROLES
        hint = "Point at a part, or click it" if on else hint
        operator = "shape_style.show_compatibility"
        overlay_button(layout, context, CompatibilityJob, operator, "COLOR", hint, on)
        if on and bench.is_live and context.mode == "OBJECT":
            detail_slider(layout, context)
            mark_buttons(layout)
            layout.operator("shape_style.swap_parts", icon="ARROW_LEFTRIGHT")
            _draw_matches(layout, context)
        notices(layout, context, CompatibilityJob)


def _draw_matches(layout: UILayout, context: Context) -> None:
    title = f"For the {bench.name_of(bench.picked[0])}:" if bench.picked else "Best matches:"
    paragraph(layout, context, title, "RESTRICT_SELECT_OFF")
    column = layout.column(align=True)
    for spot, match, text, passes in _rows(bench.revision):
        row = column.row()
        row.active = passes
        button = row.operator(
            "shape_style.pick_part", text=text, translate=False, depress=spot in bench.picked
        )
        button.model, button.element, button.match = *spot, match


@lru_cache(maxsize=1)
def _rows(_revision: int) -> list[tuple[Spot, int, str, bool]]:
    """The element that each row picks, the exemplar's that it picks with it or `NONE`, its words,
    and whether it passes the threshold."""

    def name(spot: Spot) -> str:
        return bench.shown[spot.model].view.names[spot.element].capitalize()

    if bench.picked:
        rows = [(spot, NONE, name(spot), score) for spot, score in matches_for(bench.picked[0])]
    else:
        rows = [(a, b.element, f"{name(a)} ← {name(b)}", score) for a, b, score in best_matches()]
    return [
        (spot, match, f"{text}  {score:.0%}", score > THRESHOLD_SCORE)
        for spot, match, text, score in rows
        if score
    ][:MOST_ROWS]
