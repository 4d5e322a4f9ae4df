"""The restyled models, and the alternatives of the chosen one."""

from collections import Counter
from typing import Any

from bpy.types import Context, Panel, UILayout, UIList

from ..scene.models.selection import remembered
from ..scene.results.records import ShapeStyleResult
from ..scene.results.showing import is_readable, ranks_left, shown_rank
from .sidebar import SidebarPanel, paragraph

THUMBNAIL_ROWS = 3.8
SHOW = "shape_style.show_alternative"


@remembered
def _rows(context: Context) -> dict[int, tuple[list[int], int]]:
    """By a result's index: its ranks that are left, and how many linked duplicates it covers."""
    listed = context.scene.shape_style.results
    counts = Counter(each.batch for each in listed)
    rows = {}
    for index, result in enumerate(listed):
        ranks = ranks_left(result, context.scene) if is_readable(result) else [-1]
        # With its alternatives deleted, a result stays listed until its original is back.
        needed = any(ranks) or (ranks and not result.original.visible_get())
        if needed and (not result.batch or result.batch in counts):
            rows[index] = ranks, counts.pop(result.batch) if result.batch else 1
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
        _, copies = _rows(context).get(index, ([], 1))
        icon = "CHECKMARK" if result.kept else "HIDE_OFF" if shown_rank(result) else "HIDE_ON"
        layout.label(text=_title(result, copies), icon=icon, translate=False)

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
        result, (ranks, copies) = stored.results[index], rows[index]
        if len(rows) > 1:
            _draw_list(layout, stored, len(rows))
        else:
            layout.label(text=_title(result, copies), translate=False)
        if not is_readable(result):
            paragraph(layout, context, "Made by a newer version of Shape Style", "ERROR")
        elif result.kept:
            paragraph(layout, context, "Kept. The original is put away, out of renders", "INFO")
            layout.operator("shape_style.restore", icon="LOOP_BACK").result = index
        else:
            _draw_actions(layout, result, index, has_original=0 in ranks)
            for rank in filter(None, ranks):
                _draw_rank(layout.box(), context, result, index, rank)


def _title(result: ShapeStyleResult, copies: int) -> str:
    kept = result.alternatives[result.kept - 1].stand_ins[:1] if result.kept else []
    name = next((pair.name for pair in kept if pair.name), None)
    name = name or (result.original.name if result.original else "Deleted model")
    return f"{name}{f' ({copies})' * (copies > 1)} like {result.exemplar_name}"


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


def _draw_actions(
    layout: UILayout, result: ShapeStyleResult, index: int, has_original: bool
) -> None:
    beside, shown = result.side_by_side, shown_rank(result)
    row = layout.row(align=True)
    keep = row.row(align=True)
    keep.active = bool(shown or beside)
    keep.operator("shape_style.keep", text="Keep", icon="CHECKMARK").result = index
    row.operator("shape_style.discard", text="Discard", icon="TRASH").result = index
    row = layout.row(align=True)
    row.enabled = has_original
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
    paragraph(column, context, entry.changes, "NONE", indent=16 * THUMBNAIL_ROWS)
    count = column.row()
    count.active, count.scale_y = False, 0.8
    count.label(text=f"{entry.triangles:,} triangles", translate=False)
