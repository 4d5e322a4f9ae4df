"""The colors and lines of the overlay, as arrays."""

import bpy
import numpy as np

from ...algorithm import InputError, Segmentation
from ...algorithm.geometry.arrays import Floats, Ints
from ...algorithm.pipeline.workbench import coloring
from ...algorithm.pipeline.workbench.views import THRESHOLD_SCORE
from .bench import Shown, Spot, bench
from .pointing import scores_for, source
from .storage import marks_of

PLAIN, LOCKED, BANNED = 0, 1, 2
SLOT_COLORS = {"Plug": (1.0, 0.45, 0.0), "Socket": (0.0, 0.3, 0.9), "Floor": (0.0, 0.8, 0.3)}
LINK_COLORS = {"Touches": (1.0, 1.0, 1.0), "Twin": (1.0, 0.8, 0.1), "Holds": (0.1, 0.55, 1.0)}
CURVE_COLOR = (0.03, 0.03, 0.03)

Lines = tuple[Floats, Floats]
"""Their ends (n, 2, 3), and their colors (n, 3)."""


def cell_paint(model: int) -> Floats:
    """(K, 4) sRGB, and whether the cell is `PLAIN`, `LOCKED` or `BANNED`."""
    shown = bench.shown[model]
    view = shown.view
    colors = _heat(model) if bench.compatibility else _parts(shown)
    if bench.hovered and bench.hovered.model == model:
        cells = view.members[bench.hovered.element]
        colors[cells] += 0.45 * (1 - colors[cells])
    picked = [*bench.picked, *filter(None, [source() if bench.compatibility else None])]
    for spot in (each for each in picked if each.model == model):
        colors[view.members[spot.element]] = coloring.PICKED
    return np.column_stack([colors, _hatching(shown)])


def guides(shown: Shown) -> Lines:
    """The slots and the graph of the parts at the present level, to be seen through the model."""
    view, settings = shown.view, bpy.context.window_manager.shape_style_overlay
    elements, size = view.shown(shown.level), np.ptp(view.surface.vertices, axis=0).max()
    found = [(np.zeros((0, 2, 3)), np.zeros((0, 3)))]
    if settings.slots:
        own = np.isin(view.slot_labels[:, 0], elements)
        colors = np.array(list(SLOT_COLORS.values()))[view.slot_labels[own, 1]]
        found.append(_crosses(view.slot_points[own], colors, 0.003 * size))
    if settings.graph:
        found += _graph(view, elements, size)
    return np.concatenate([ends for ends, _ in found]), np.concatenate([each for _, each in found])


def curves(view: Segmentation) -> Lines:
    pairs = [np.stack([each[:-1], each[1:]], axis=1) for each in view.curves]
    ends = np.concatenate([np.zeros((0, 2, 3)), *pairs])
    return ends, np.tile(CURVE_COLOR, (len(ends), 1))


def best_matches() -> list[tuple[Spot, Spot, float]]:
    """One of each of the target's groups at the present level, its best match, and their score."""
    target = bench.shown[1]
    elements = target.view.shown(target.level)
    leaders = elements[np.unique(target.view.groups[elements], return_index=True)[1]]
    rows = ((Spot(1, int(each)), scores_for(Spot(1, int(each)))) for each in leaders)
    matches = [(spot, Spot(0, int(row.argmax())), float(row.max())) for spot, row in rows]
    return sorted(matches, key=lambda match: -match[2])


def matches_for(spot: Spot) -> list[tuple[Spot, float]]:
    """One of each of the other model's groups, with its score, the best first."""
    scores, groups = scores_for(spot), bench.shown[1 - spot.model].view.groups
    leaders = np.unique(groups, return_index=True)[1]
    matches = [(Spot(1 - spot.model, int(each)), float(scores[each])) for each in leaders]
    return sorted(matches, key=lambda match: -match[1])


def passing_matches() -> list[tuple[Spot, Spot, float]]:
    return [] if source() else [each for each in best_matches() if each[2] > THRESHOLD_SCORE]


def _parts(shown: Shown) -> Floats:
    by_group = bpy.context.window_manager.shape_style_overlay.symmetry
    colors = coloring.element_colors(shown.view, by_group)
    return coloring.cell_colors(shown.view.owners(shown.level), colors)


def _heat(model: int) -> Floats:
    assert bench.compatibility
    shown, spot = bench.shown[model], source()
    if spot and spot.model == model:
        return np.tile(coloring.NEUTRAL, (shown.view.members.shape[1], 1))
    scores = scores_for(spot) if spot else bench.compatibility.scores.max(axis=model)
    owners = coloring.best_owners(shown.view, scores) if spot else shown.view.owners(shown.level)
    return coloring.cell_colors(owners, coloring.heat_colors(scores))


def _hatching(shown: Shown) -> Ints:
    kinds = np.full(shown.view.members.shape[1], PLAIN)
    try:
        marks = marks_of(shown.handle.root)
    except InputError:  # The panel says so.
        return kinds
    for kind, parts in ((LOCKED, marks.protected), (BANNED, marks.bans), (LOCKED, marks.locks)):
        for cells in map(shown.view.cells_of, parts):
            kinds[cells if cells is not None else []] = kind
    return kinds


def _graph(view: Segmentation, elements: Ints, size: float) -> list[Lines]:
    """With the elements that hold those shown, so that containment has two ends."""
    shown = np.isin(np.arange(len(view.names)), elements)
    holders = (view.links[2] & shown & (view.areas[:, None] > view.areas)).any(axis=1)
    found = []
    for kind, color in enumerate(LINK_COLORS.values()):
        among = np.outer(shown | holders & (kind == 2), shown)
        pairs = np.argwhere(view.links[kind] & among)
        found.append((view.centers[pairs], np.tile(color, (len(pairs), 1))))
    nodes = view.centers[shown | holders]
    return [*found, _crosses(nodes, np.ones_like(nodes), 0.012 * size)]


def _crosses(points: Floats, colors: Floats, radius: float) -> Lines:
    arms = radius * np.stack([-np.eye(3), np.eye(3)], axis=1)
    return (points[:, None, None] + arms).reshape(-1, 2, 3), np.repeat(colors, 3, axis=0)
