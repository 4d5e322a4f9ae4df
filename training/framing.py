"""What stands between two posts at `x` and `-x`, in the plane y = 0: backs, boards, railings."""

import numpy as np

from .building import ball, stack, sweep
from .shop import ARCH, STEPS, Shop


def board(
    s: Shop, name: str, x: float, low: float, high: float, half: float, arch: float = 0
) -> None:
    """Jointed along its length, so that it can be bowed."""
    top = high + arch * ARCH
    path = stack(x * (2 * STEPS - 1), 0, (low + top) / 2)
    s.add(name, sweep(path, stack(half, (top - low) / 2), s.square, axis=0))


def infill(s: Shop, name: str, x: float, low: float, high: float, half: float) -> None:
    style = s.pick("slats", "slats", "spindles", "ladder", "splat", "cross")
    heights, count = low + (high - low) * STEPS, min(round(x / s.thickness(0.03, 0.07)) + 1, 11)
    if style == "ladder":
        rungs = s.count(1, 4)
        wide = (high - low) / (rungs + 1) * s.between(0.1, 0.3)
        for z in np.linspace(low, high, rungs + 2)[1:-1]:
            board(s, name, x, z - wide, z + wide, half)
    elif style == "cross":
        s.bar(name, [(-x, 0, low), (x, 0, high)], (half, 1.5 * half), "x")
    elif style == "splat" and x < 0.35:
        widths = x * s.between(0.2, 0.4) * s.turning(0.7)
        s.add(name, sweep(stack(0, 0, heights), stack(widths, half)))
    else:
        slat = sweep(stack(0, 0, [low, high]), (x / count * s.between(0.25, 0.6), half), s.square)
        if style == "spindles":
            slat = sweep(stack(0, 0, heights), half * s.turning(0.5)[:, None], s.wire)
        places = np.linspace(-x, x, count + 2)[1:-1]
        with s.warped(*(lambda points, at=at: points + np.array([at, 0, 0]) for at in places)):
            s.add(name, slat)


def filling(s: Shop, part: str, x: float, low: float, high: float, half: float) -> None:
    """Of a back or a bed's end. `part` is its assembly, such as "@back"."""
    style = s.pick("open", "open", "open", "open", "panel", "framed", "padded")
    arch, span = s.maybe(0.4, 0.01, 0.08), high - low
    bottom = low + span * s.maybe(0.6, 0.1, 0.3 if style in ("open", "framed") else 0.6)
    if style == "panel":
        return board(s, "panel" + part, x, bottom, high, half * s.between(0.5, 1), arch)
    if style == "padded" and part == "@back":
        return s.box("cushion@back", (-x, -half - 0.03, bottom), (x, half, high + arch))
    under, rail = high - min(s.thickness(0.03, 0.1), 0.3 * span), s.between(0.6, 1) * half
    board(s, ("crest" if part == "@back" else "rail") + part, x, under, high, rail, arch)
    if bottom > low:
        board(s, "rail" + part, x, bottom - s.thickness(0.02, 0.045), bottom, rail)
    if style == "open":
        infill(s, "infill" + part, x, bottom - 0.005, under + 0.005, 0.6 * rail)
    elif part == "@back" and s.chance(0.4):
        board(s, "cushion@back", x - half / 2, bottom, under, 1.3 * half)
    else:
        board(s, "panel" + part, x, bottom, under, 0.4 * rail)


def finials(s: Shop, part: str, x: float, y: float, z: float, half: float) -> None:
    radii = half * np.array([1.2, 1.2, s.between(1.1, 2.2)])
    s.add("ornament" + part, ball((x, y, z + 0.8 * radii[2]), radii, s.wire, 6), "x")
