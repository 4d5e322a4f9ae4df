"""Random doors, windows, mirrors, fences, coat racks and swords: parts without a category."""

import numpy as np

from .building import SQUARE, ball, bent, oval, stack, sweep
from .cases import Fronts
from .framing import board, finials, infill
from .shop import STEPS, Shop, maker


def _frame(s: Shop, x: float, top: float, wide: float, half: float, sill: bool) -> None:
    """Round an opening from z = 0 to `top`."""
    through = s.pick(0, wide)
    s.box("post", (x, -half, -through * sill), (x + wide, half, top + through), "x")
    for z in (top, -wide) if sill else (top,):
        s.box("rail", (through - x - wide, -half, z), (x + wide - through, half, z + wide))
    if s.chance(0.15):
        board(s, "crest", x + wide, top + wide, top + 1.3 * wide, 1.2 * half, s.maybe(0.7, 0, 0.2))


@maker
def door(s: Shop) -> None:
    x, top, half = s.between(0.35, 0.5), s.between(1.9, 2.2), s.thickness(0.015, 0.025)
    if s.chance(0.75):
        _frame(s, x, top, s.thickness(0.04, 0.1), half * s.between(1.5, 3), sill=False)
    s.box("front", (-x, -half, 0), (x, half, top))
    levels, glazed = np.linspace(0.15, top, s.pick(1, 3, 3, 4)), s.chance(0.3)
    wide, proud = s.pick(-0.7 * x, 0.1 * x), half + s.between(0.003, 0.012)
    for low, high in zip(levels, levels[1:] - 0.15, strict=False):
        name = "pane" if glazed and low > 0.7 else "front"
        s.box(name, (wide, -proud, low), (0.7 * x, proud, high), "x" * (wide > 0))
    at, size = s.pick(-1, 1) * (x - 0.06), s.thickness(0.008, 0.013)
    lever = [(at, 0, 1), (at, half + 0.05, 1), (0.7 * at, half + 0.05, 1)]
    if s.chance(0.5):
        s.bar("handle", bent(lever, 0.02), size, "y")
    else:
        s.add("handle", ball((at, half + 2 * size, 1), 3 * size, s.wire), "y")


@maker
def window(s: Shop) -> None:
    """Or a mirror or a picture, without the bars."""
    x, top, wide = s.between(0.2, 0.7), s.between(0.4, 1.5), s.thickness(0.025, 0.08)
    half = s.thickness(0.012, 0.04)
    _frame(s, x, top, wide, half, sill=True)
    s.box("pane", (-x - 0.003, -0.003, -0.003), (x + 0.003, 0.003, top + 0.003))
    if s.chance(0.5):
        return
    for at in np.linspace(-x, x, s.count(3, 4))[1:-1]:
        s.box("infill", (at - wide / 5, -0.7 * half, 0), (at + wide / 5, 0.7 * half, top))
    for z in np.linspace(0, top, s.count(2, 5))[1:-1]:
        s.box("infill", (-x, -0.6 * half, z - wide / 5), (x, 0.6 * half, z + wide / 5))
    if s.chance(0.4):
        s.box("rail", (-x - 1.4 * wide, -3 * half, -1.4 * wide), (x + 1.4 * wide, half, -wide))


@maker
def fence(s: Shop) -> None:
    """Or a railing or a gate."""
    x, top, half = s.between(0.4, 1.1), s.between(0.7, 1.4), s.thickness(0.02, 0.045)
    low, high, rail = (
        top * s.between(0.08, 0.3),
        top * s.between(0.7, 0.97),
        s.thickness(0.015, 0.04),
    )
    style, bays = s.pick("pickets", "railing", "railing", "rails"), s.pick(1, 1, 2)
    knobs = s.chance(0.35)
    for at in np.arange(bays + 1) * 2 * x - x:
        with s.moved((at, 0, 0)):
            s.bar("post", stack(0, 0, [0, top + rail]), half)
            if knobs:
                finials(s, "", 0, 0, top + rail, half)
    with s.warped(*(lambda p, at=at: p + np.array([2 * x * at, 0, 0]) for at in range(bays))):
        for z in np.linspace(low, high, s.count(2, 4) if style == "rails" else 2):
            s.box("rail", (-x, -0.6 * half, z - rail), (x, 0.6 * half, z + rail))
        if style == "railing":
            infill(s, "infill", x, low, high, 0.4 * half)
        if style == "pickets":
            places, tip = np.linspace(-x, x, s.count(6, 12))[1:-1], s.pick(0.1, 0.5, 1)
            wide = (places[1] - places[0]) * s.between(0.2, 0.45)
            for at in places:
                path = stack(at, -0.6 * half - 0.006, [0.04, top, top + 1.5 * wide])
                s.add("infill", sweep(path, stack([wide, wide, tip * wide], 0.008)))
    if bays == 1 and s.chance(0.25):
        Fronts(s, -half).handle(x, high, True, 0.08)


@maker
def coat_rack(s: Shop) -> None:
    top, half, reach = s.between(1.5, 1.9), s.thickness(0.014, 0.028), s.between(0.16, 0.3)
    hub = s.maybe(0.5, 0.15, 0.4)
    s.add("post", sweep(stack(0, 0, 0.02 + top * STEPS), half * s.turning(0.3)[:, None], s.section))
    if hub:
        with s.around(s.count(3, 4)):
            s.bar("leg", stack(0, reach * STEPS, half / 2 + hub * (1 - STEPS**1.5)), 0.7 * half)
    else:
        s.turn("mount", [reach, reach, 2 * half], [0, 0.025, s.between(0.03, 0.1)])
    for z in top - 0.15 - 0.25 * np.arange(s.count(1, 2)):
        with s.around(s.count(3, 5)):
            s.rod(
                "handle",
                stack(0, 0.7 * reach * STEPS, z + 0.12 * STEPS ** s.pick(1, 3)),
                0.4 * half,
            )
    if s.chance(0.5):
        s.add("ornament", ball((0, 0, top + 0.02 + half), 1.6 * half, s.wire))


@maker
def sword(s: Shop) -> None:
    """Standing on its pommel, or lying like cutlery."""
    grip, length, half = s.between(0.1, 0.25), s.between(0.35, 1), s.thickness(0.012, 0.018)
    widths = s.thickness(0.018, 0.04) * np.sqrt(1.002 - STEPS ** s.between(3, 12))
    path = stack(s.maybe(0.25, 0.03, 0.12) * STEPS**2, 0, grip + length * STEPS)
    guard = stack(s.between(2, 4) * widths[0] * (2 * STEPS - 1), 0, grip)
    guard[:, 2] += s.maybe(0.5, -0.03, 0.04) * (2 * STEPS - 1) ** 2
    with s.moved(0, (s.pick(0, -90), 0, 0)):
        s.turn("handle", half * s.turning(0.3), grip * STEPS)
        s.add("handle", ball((0, 0, 0), half * s.between(1.1, 1.9), s.pick(s.wire, SQUARE)))
        s.bar("ornament", guard, (1.1 * half, 0.7 * half))
        s.add("blade", sweep(path, stack(widths, 0.2 * widths), oval(2, 4)))
