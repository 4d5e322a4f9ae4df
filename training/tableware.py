"""Random vessels and cutlery, in meters."""

import numpy as np

from .building import ball, bent, oval, stack, sweep
from .shop import ARCH, STEPS, Shop, maker


def _lid(s: Shop, radius: float) -> None:
    rise, knob = s.between(0.03, 0.2), s.between(0.04, 0.09)
    s.turn(
        "lid",
        radius * np.array([1, 1, 0.7, 0.1]),
        0.99 + np.array([0, 0.03, 0.03 + 0.6 * rise, 0.03 + rise]),
    )
    s.add("lid", ball((0, 0, 1.01 + rise + 0.7 * knob), knob, s.wire))


@maker
def vessel(s: Shop) -> None:
    """Built one high and then scaled. A single handle is at +X."""
    style, size = (
        s.pick("vase", "vase", "cup", "cup", "pot", "pot", "jug", "bowl"),
        s.between(0.08, 0.3),
    )
    knots = [s.between(0.45, 0.95), 1, s.between(0.75, 1.1), s.between(0.45, 1.15)]
    wide = s.between(0.35, 0.75)
    if style in ("vase", "jug"):
        knots[2:], wide = [s.between(0.25, 0.9), s.between(0.25, 0.8)], s.between(0.2, 0.45)
    if style in ("cup", "bowl"):
        knots[3], wide = knots[2] * s.between(1, 1.2), wide * (2 if style == "bowl" else 0.9)
    heights = np.linspace(0, 1, s.pick(5, 9, 15))
    curve = np.polyfit([0, s.between(0.28, 0.42), s.between(0.68, 0.8), 1], knots, 3)
    radii, wall = wide * np.polyval(curve, heights).clip(0.2), s.thickness(0.012, 0.035)
    depth = s.pick(1, 1, 1, len(heights) - 2)
    inner = np.maximum(radii - wall, 0.5 * radii)[depth:][::-1]
    with s.warped(lambda points: size * points):
        s.turn("wall", np.r_[radii, inner], np.r_[heights, heights[depth:][::-1]])
        foot = s.maybe(0.25, 0.04, 0.5 if style in ("cup", "vase") else 0.1)
        if foot:
            s.turn(
                "wall",
                radii[0] * np.array([1.1, 0.4, 0.3, 0.9]),
                foot * np.array([-1, -0.7, -0.3, 0.02]),
            )
        elif style == "cup" and s.chance(0.3):
            s.turn("wall", wide * np.array([0.8, 1.8, 1.8, 0.8]), [-0.04, 0.1, 0.13, 0.01])
        if style == "pot" or s.chance(0.1):
            _lid(s, radii[-1] * s.between(0.85, 1.05))
        spouted, half = style == "pot" and s.chance(0.75), s.thickness(0.025, 0.05)
        if spouted:
            start, reach = np.interp(0.35, heights, radii) - wall, s.between(0.3, 0.6)
            path = stack(
                -start - reach * STEPS, 0, 0.35 + s.between(0.4, 0.65) * STEPS ** s.between(1, 2)
            )
            s.rod("spout", path, s.between(0.08, 0.13) * (1 - 0.6 * STEPS[:, None]))
        if spouted and s.chance(0.25):
            x, top = radii[-1], s.between(1.4, 1.7)
            s.bar("handle", bent(stack([-x, -x, x, x], 0, [0.95, top, top, 0.95]), 0.3), 0.7 * half)
        elif spouted or s.chance(0.2 if style in ("vase", "bowl") else 0.85):
            bow = 0.56 - np.cos(STEPS * np.pi) * s.between(0.18, 0.33)
            ear = (
                np.interp(bow, heights, radii)
                - wall / 2
                + ARCH ** s.between(0.5, 1) * s.between(0.2, 0.45)
            )
            single = spouted or style in ("cup", "jug")
            s.bar(
                "handle",
                stack(ear, 0, bow),
                (half * s.between(1, 1.8), half),
                "" if single else "x",
            )


@maker
def cutlery(s: Shop) -> None:
    """Standing on its handle, hollow toward -Y."""
    neck, grip, thick = s.between(0.42, 0.75), s.thickness(0.018, 0.04), s.thickness(0.005, 0.02)
    taper = 1 - s.between(0, 0.6) * STEPS
    halves = stack(grip * taper * np.r_[s.between(0.4, 1), np.ones(8)], thick * taper)
    wide, style = s.between(0.05, 0.12), s.pick("knife", "spoon", "fork")
    bend, heights = s.maybe(0.7, 0, 0.05) * (style != "knife"), neck - 0.01 + (1 - neck) * STEPS
    path, root = stack(0, bend * ARCH, heights), 0.9 * halves[-1, 0]
    with s.warped(lambda points: 0.2 * points):
        s.add(
            "handle", sweep(stack(0, -bend * ARCH, neck * STEPS), halves, s.pick(oval(3), s.square))
        )
        if style == "knife":
            blade = 0.5 * wide * np.sqrt(1.01 - STEPS ** s.between(2, 6))
            blade[0] = s.pick(blade[0], root)
            edge = np.array([(-1, 1), (-1, -1), (1, -0.2), (1, 0.2)])
            s.add("blade", sweep(stack(blade - root, 0, heights), stack(blade, 0.004), edge))
        elif style == "spoon":
            widths = np.maximum(wide * np.sqrt(ARCH.clip(0)), root * (1.1 - STEPS))
            dish = s.between(0, 4)
            with s.warped(lambda points: points - stack(0, dish * points[:, 0] ** 2, 0)):
                s.add("blade", sweep(path, stack(widths, 0.007), oval()))
        else:
            palm = root + (0.8 * wide - root) * np.sqrt(ARCH[:5])
            s.add("blade", sweep(path[:5], stack(palm, 0.006)))
            tine = stack(0.13 * wide * np.linspace(1, 0.3, 5), 0.005)
            for at in np.linspace(-0.67, 0.67, s.count(3, 4)) * wide:
                s.add("blade", sweep(path[4:] + np.array([at, 0, -0.003]), tine))
