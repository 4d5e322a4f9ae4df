"""The words and the scale at the bottom of the viewport."""

import math

import blf
import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ...algorithm.geometry.arrays import Floats
from ...algorithm.pipeline.workbench.coloring import heat_colors, role_color
from ...algorithm.pipeline.workbench.views import THRESHOLD_SCORE
from . import painting
from .bench import Spot, bench
from .pointing import scores_for, source

# In pixels at a scale of one.
WIDTH, BAR, ROW, MARGIN = 460, 340, 20, 10
KEYS_ACROSS = 6
WHITE, FAINT = (1.0, 1.0, 1.0), (0.72, 0.72, 0.72)
KEYS = {
    "parts": "Click: pick    Shift Click: pick more    Ctrl Wheel: detail    Esc: close",
    "compatibility": "Click a part on each model to swap    Ctrl Wheel: detail    Esc: close",
    None: "New parts are orange    Esc: close",
}


def headline() -> str:
    if bench.previewed:
        return f"Preview: {bench.previewed.step.words}"
    if not bench.compatibility:
        spot = bench.hovered or next(reversed(bench.picked), None)
        return _capital(bench.describe(spot)) if spot else "Point at a part"
    if not (spot := source()):
        return "Each part, by its best match in the other model"
    scores = scores_for(spot)
    others = (each for each in (bench.hovered, *bench.picked) if each and each.model != spot.model)
    other = next(others, None)
    if not (other or scores.any()):
        return _capital(f"{bench.name_of(spot)} matches nothing by itself")
    joint = "and" if other else "best matches"
    other = other or Spot(1 - spot.model, int(scores.argmax()))
    return _capital(f"{bench.name_of(spot)} {joint} {bench.name_of(other)}: {scores[other[1]]:.0%}")


def draw() -> None:
    """In rows from the bottom, and in units that follow the interface's scale."""
    context, mode = bpy.context, None if bench.previewed else bench.mode
    settings, scale = (
        context.window_manager.shape_style_overlay,
        context.preferences.system.ui_scale,
    )
    keys = {
        **(painting.SLOT_COLORS if settings.slots and mode == "parts" else {}),
        **(painting.LINK_COLORS if settings.graph and mode == "parts" else {}),
    }
    if mode == "parts" and not keys:
        roles = (role for each in bench.shown for role in each.view.roles_shown(each.level))
        keys = {role.title(): tuple(role_color(role)) for role in roles}
    rows = 4 if mode == "compatibility" else 2 + math.ceil(len(keys) / KEYS_ACROSS)
    sidebar = next(each.width for each in context.area.regions if each.type == "UI")
    covered = sidebar * context.preferences.system.use_region_overlap
    gpu.state.blend_set("ALPHA")
    with gpu.matrix.push_pop():
        gpu.matrix.translate((int(context.region.width - covered) // 2, 2 * MARGIN * scale))
        _box(-WIDTH / 2, -MARGIN, WIDTH / 2, rows * ROW + MARGIN / 4, np.full((2, 3), 0.08), 0.85)
        _text(KEYS[mode], 0, 0, FAINT)
        _text(headline(), 0, (rows - 1) * ROW, WHITE, 13)
        if mode == "compatibility":
            _draw_scale()
        for place, (name, color) in enumerate(keys.items()):
            row, column = divmod(place, KEYS_ACROSS)
            x, y = 76 * (column - (min(len(keys), KEYS_ACROSS) - 1) / 2), (rows - 2 - row) * ROW
            _box(x - 34, y, x - 25, y + 9, np.array([color, color]))
            _text(name, x - 21, y, FAINT, anchor=0)
    gpu.state.blend_set("NONE")


def _draw_scale() -> None:
    mark = BAR * (THRESHOLD_SCORE - 0.5)
    _box(-BAR / 2, 2 * ROW - 2, BAR / 2, 2 * ROW + 10, heat_colors(np.linspace(0, 1, 171)))
    _box(mark - 1, 2 * ROW - 6, mark + 1, 2 * ROW + 13, np.ones((2, 3)))
    for x, text in ((-BAR / 2, "Unsuited"), (mark, "Threshold"), (BAR / 2, "Same job")):
        _text(text, x, ROW + 1, WHITE)


def _box(
    left: float, bottom: float, right: float, top: float, colors: Floats, opacity: float = 1.0
) -> None:
    """`colors` (n, 3) run from left to right."""
    scale, shader = bpy.context.preferences.system.ui_scale, gpu.shader.from_builtin("SMOOTH_COLOR")
    corners = [(x, y, 0) for x in np.linspace(left, right, len(colors)) for y in (bottom, top)]
    shades = np.repeat(np.insert(colors, 3, opacity, axis=1), 2, axis=0)
    content = {"pos": (scale * np.array(corners)).astype("f4"), "color": shades.astype("f4")}
    batch_for_shader(shader, "TRI_STRIP", content).draw(shader)


def _text(
    text: str,
    x: float,
    bottom: float,
    color: tuple[float, ...],
    size: int = 11,
    anchor: float = 0.5,
) -> None:
    """`anchor` is the share of its width that lies left of `x`."""
    scale = bpy.context.preferences.system.ui_scale
    blf.size(0, size * scale)
    blf.color(0, *color, 1)
    blf.position(0, round(x * scale - anchor * blf.dimensions(0, text)[0]), bottom * scale, 0)
    blf.draw(0, text)
    gpu.state.blend_set("ALPHA")  # Text leaves it off.


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
