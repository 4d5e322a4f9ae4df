"""The restyled models, and the alternatives of the chosen one."""

from collections import Counter
from typing import Any

from bpy.types import Context, Panel, UILayout, UIList

from ..scene.models.selection import remembered
from ..scene.results.listing import (
    is_newer,
    is_side_by_side,
    likeness,
    ranks_left,
    shown_rank,
    usable,
)
from ..scene.results.records import ShapeStyleResult
from ..scene.workbench.history import Draft
from ..scene.workbench.rows import in_hand
from ..scene.workbench.step_jobs import StepJob
from .rows import draw_rows
from .sidebar import SidebarPanel, notices, paragraph

THUMBNAIL_ROWS = 3.8
SHOW = "shape_style.show_alternative"


@remembered
def _rows(context: Context) -> dict[int, int]:
    """By a result's index: how many linked duplicates it covers."""
    listed = context.scene.shape_style.results
    names = {each.name for each in usable(context.scene)}
    counts = Counter(each.batch for each in listed if each.name in names)
    rows = {}
    for index, result in enumerate(listed):
        if is_newer(result) or (result.name in names and result.batch in counts):
            rows[index] = counts.pop(result.batch, 1)
    return rows


class SHAPE_STYLE_UL_results(UIList):
    def draw_item(
        self,
        context: Context,
        layout: UILayout,
        _data: Any,
        result: ShapeStyleResult,
        _icon: int,
        _owner: Any,
        _name: str,
        index: int,
    ) -> None:
        is_shown = index in _rows(context) and not is_newer(result) and shown_rank(result)
        icon = "CHECKMARK" if result.kept else "HIDE_OFF" if is_shown else "HIDE_ON"
        layout.label(text=_title(result, _rows(context).get(index, 1)), icon=icon, translate=False)

    def filter_items(self, context: Context, data: Any, _name: str) -> tuple[list[int], list[int]]:
        rows = _rows(context)
        return [self.bitflag_filter_item * (n in rows) for n in range(len(data.results))], []

    def draw_filter(self, _context: Context, _layout: UILayout) -> None:
        pass


class SHAPE_STYLE_PT_results(SidebarPanel, Panel):
    bl_label = "Alternatives"
    bl_order = 1

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(_rows(context))

    def draw(self, context: Context) -> None:
        layout, stored, rows = self.layout, context.scene.shape_style, _rows(context)
        index = stored.active_result if stored.active_result in rows else max(rows)
        if index >= len(stored.results):
            return
        result, copies = stored.results[index], rows[index]
        if len(rows) > 1:
            _draw_list(layout, stored, len(rows))
        else:
            layout.label(text=_title(result, copies), translate=False)
        if is_newer(result):
            paragraph(layout, context, "Made by a newer version of Shape Style", "ERROR")
        elif result.kept:
            paragraph(layout, context, "Kept. The original is put away in this file", "INFO")
            row = layout.row(align=True)
            row.operator("shape_style.restore", icon="LOOP_BACK").result = index
            row.operator("shape_style.delete_original", text="", icon="TRASH").result = index
        else:
            _draw_actions(layout, result, index)
            for rank in ranks_left(result):
                _draw_rank(layout.box(), context, result, index, rank)


def _title(result: ShapeStyleResult, copies: int) -> str:
    name = result.original.name if result.original else "Deleted model"
    return f"{name}{f' ({copies})' * (copies > 1)} {likeness(result)}"


def _draw_list(layout: UILayout, stored: Any, count: int) -> None:
    column = layout.column(align=True)
    lines = min(count, 4)
    column.template_list(
        "SHAPE_STYLE_UL_results", "", stored, "results", stored, "active_result", rows=lines
    )
    row = column.row(align=True)
    row.operator("shape_style.keep", text="Keep All").all = True
    row.operator("shape_style.discard", text="Discard All").all = True
    layout.separator(type="LINE")


def _draw_actions(layout: UILayout, result: ShapeStyleResult, index: int) -> None:
    beside, shown = is_side_by_side(result), shown_rank(result)
    row = layout.row(align=True)
    keep = row.row(align=True)
    keep.active = bool(shown or beside)
    keep.operator("shape_style.keep", text="Keep", icon="CHECKMARK").result = index
    row.operator("shape_style.discard", text="Discard", icon="TRASH").result = index
    row = layout.row(align=True)
    show = row.operator(SHOW, text="Original", depress=not (shown or beside))
    show.result, show.rank = index, 0
    row.operator("shape_style.side_by_side", depress=beside).result = index


def _draw_rank(
    layout: UILayout, context: Context, result: ShapeStyleResult, index: int, rank: int
) -> None:
    entry, row = result.alternatives[rank - 1], layout.row()
    if entry.collection and entry.collection.preview:
        row.template_icon(entry.collection.preview.icon_id, scale=THUMBNAIL_ROWS)
    column, way = row.column(align=True), "further" if entry.gain < 0 else "closer"
    buttons, label = column.row(align=True), f"#{rank}: {abs(entry.gain):.0%} {way}"
    show = buttons.operator(SHOW, text=label, depress=shown_rank(result) == rank)
    discard = buttons.operator("shape_style.discard", text="", icon="X")
    show.result, show.rank = discard.result, discard.rank = index, rank
    draft = in_hand(context) if shown_rank(result) == rank else None
    paragraph(column, context, entry.changes, "NONE", indent=16 * THUMBNAIL_ROWS)
    count = column.row()
    count.active, count.scale_y = False, 0.8
    count.label(text=f"{entry.triangles:,} triangles", translate=False)
    if isinstance(draft, Draft):
        draw_rows(layout, context, draft)
        notices(layout, context, StepJob)
    elif draft:
        paragraph(layout, context, draft, "INFO")
