"""Locking and banning the picked elements."""

from dataclasses import replace
from typing import Literal

from ...algorithm import Part
from .bench import Spot, bench
from .storage import marks_of, store_marks

Kind = Literal["locks", "shape_locks", "finish_locks", "bans"]


def markable(kind: Kind) -> list[Spot]:
    """In the heatmap, only the target is locked and only the exemplar banned."""
    return [e for e in bench.picked if not bench.compatibility or e.model == (kind != "bans")]


def marks_over(spot: Spot, kind: Kind) -> list[Part]:
    """The marks that hold most of an element or its twins, or lie mostly within them."""
    shown = bench.shown[spot.model]
    view = shown.view
    own = view.members[view.twins(spot.element)].any(axis=0)

    def overlaps(part: Part) -> bool:
        cells = view.cells_of(part)
        if cells is None:
            return False
        least = min(view.cell_areas[cells].sum(), view.areas[spot.element])
        return bool(view.cell_areas[cells & own].sum() > 0.5 * least)

    return list(filter(overlaps, getattr(marks_of(shown.handle.root), kind)))


def is_marked(kind: Kind) -> bool:
    """Whether every picked element is wholly locked, or banned."""

    def covered(spot: Spot) -> bool:
        view = bench.shown[spot.model].view
        left = view.members[spot.element].copy()
        for part in marks_over(spot, kind):
            left &= ~view.cells_of(part)  # type: ignore[operator]
        return bool(view.cell_areas[left].sum() < 0.05 * view.areas[spot.element])

    spots = markable(kind)
    return bool(spots) and all(map(covered, spots))


def toggle(kind: Kind) -> None:
    """Twins go together, since every edit changes them together."""
    lift = is_marked(kind)
    for spot in markable(kind):
        shown = bench.shown[spot.model]
        marks = marks_of(shown.handle.root)
        gone = marks_over(spot, kind) if lift else []
        twins = [] if lift else [shown.view.parts[e] for e in shown.view.twins(spot.element)]
        parts = dict.fromkeys(e for e in (*getattr(marks, kind), *twins) if e not in gone)
        store_marks(shown.handle.root, replace(marks, **{kind: tuple(parts)}))  # type: ignore[arg-type]
    bench.touch()
