"""Each target's alternatives by rank, the latest transfer first."""

from bpy.types import Context, Panel, UILayout

from ..scene.records import ShapeStyleResult
from ..scene.results import is_readable, ranks_left, shown_rank
from .sidebar import SidebarPanel, paragraph


class SHAPE_STYLE_PT_results(SidebarPanel, Panel):
    bl_label = "Alternatives"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return len(context.scene.shape_style.results) > 0

    def draw(self, context: Context) -> None:
        for index, result in reversed(list(enumerate(context.scene.shape_style.results))):
            if not is_readable(result):
                paragraph(self.layout, context, "Made by a newer version of Shape Style", "ERROR")
                continue
            ranks = ranks_left(result, context.scene)
            # With its alternatives deleted, a result stays listed until its original is back.
            if any(ranks) or (ranks and result.original.hide_get()):
                _draw_result(self.layout, context, index, result, ranks)


def _draw_result(
    layout: UILayout, context: Context, index: int, result: ShapeStyleResult, ranks: list[int]
) -> None:
    header, body = layout.panel(f"shape_style_result_{index}")
    name = result.original.name if result.original else "Deleted model"
    header.label(text=f"{name} like {result.exemplar_name}", translate=False)
    if body is None:
        return
    for rank in ranks:
        column = body.column(align=True)
        alternative = result.alternatives[rank - 1] if rank else None
        shown = shown_rank(result) == rank
        button = column.operator(
            "shape_style.show_alternative",
            text=f"#{rank}: {alternative.gain:.0%} closer in style" if alternative else "Original",
            icon="HIDE_OFF" if shown else "HIDE_ON",
            depress=shown,
        )
        button.result, button.rank = index, rank
        if alternative:
            paragraph(column.box(), context, alternative.changes)
