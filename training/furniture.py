"""Random tables, desks and beds, in meters."""

from itertools import pairwise

import numpy as np

from . import bases
from .building import SQUARE, oval, rounded, stack, sweep
from .cases import Fronts, carcass, clutter
from .framing import board, filling, finials
from .shop import Shop, maker


def _legged(s: Shop, x: float, y: float, hip: float, half: float) -> None:
    bases.legs(s, x, y, hip, half)
    if s.chance(0.18):
        low, fronts = hip - s.between(0.1, 0.16), Fronts(s, -y - half / 2)
        s.box("rail", (-x, fronts.y + 0.004, low), (x, y, hip))
        for left, right in pairwise(np.linspace(half - x, x - half, 2 + int(x / 0.35))):
            fronts.drawers(left, right, low + 0.01, hip - 0.005)
    elif s.chance(0.6):
        bases.apron(s, x, y, hip, half)
    if s.chance(0.2):
        z = hip * s.between(0.2, 0.55)
        s.box(
            "shelf", (-x - half, -y - half, z), (x + half, y + half, z + s.thickness(0.012, 0.025))
        )


def _desk(s: Shop, x: float, y: float, hip: float, half: float) -> None:
    wide, side, both = min(s.between(0.16, 0.24), 0.4 * x), s.pick(-1, 1), s.chance(0.35)
    hung, slabs = s.maybe(0.4, 0.3, 0.7) * hip, s.chance(0.6)
    x, y = x + half, y + half
    for at in (-1, 1) if both else (side,):
        with s.moved((at * (x - wide - 2 * half * (hung > 0)), 0, 0)):
            low = hung or s.pick(0, 0.06)
            if low and not hung:
                bases.plinth(s, wide - 0.01, y - 0.02, low, half)
            carcass(s, wide, y - 0.01, low, hip, ("drawers", "drawers", "drawers", "doors", "open"))
    for at in (-1, 1) if hung else () if both else (-side,):
        if slabs:
            s.box("slab", (at * (x - 2 * half), -y, 0), (at * (x - half / 2), y, hip))
        else:
            s.bar("leg", stack(at * (x - half), y - half, [0, hip]), half, "y")
    if s.chance(0.5):
        s.box(
            "panel", (half - x, y - 0.035, hip * s.between(0.2, 0.65)), (x - half, y - 0.015, hip)
        )


def _block(s: Shop, x: float, y: float, hip: float, half: float) -> None:
    share = s.between(0.5, 0.9)
    bases.plinth(s, share * x, share * y, hip, half)


@maker
def table(s: Shop) -> None:
    desk = s.chance(0.18)
    hip = (0.72 if desk else s.pick(0.38, 0.5, 0.72, 0.72)) * s.between(0.8, 1.15)
    y, circular = s.between(0.27, 0.4) if desk else s.between(0.2, 0.55), not desk and s.chance(0.3)
    x = s.between(0.5, 0.9) if desk else y * (1 + s.maybe(0.3 if circular else 0.8, 0.2, 1.4))
    top, half = hip + s.thickness(0.012, 0.05), s.thickness(0.012, 0.04)
    others = [bases.slabs, bases.slabs, bases.trestles, bases.crossed, bases.sled, bases.pedestal]
    others = [bases.pedestal] * 4 + [bases.radial] * 3 if circular else others
    base = _desk if desk else _legged if s.chance(0.35 if circular else 0.6) else s.pick(*others)
    base = _block if hip < 0.45 and s.chance(0.08) else base
    inset = half + s.maybe(0.7, 0, 0.05 if desk else 0.2) * y
    share = 0.72 if circular and base is not bases.pedestal else 1
    base(s, share * x - inset, share * y - inset, hip, min(half, 0.15 * y))
    if circular or s.chance(0.25):
        edge = np.array([[s.maybe(0.5, 0, 0.025)], [0], [0], [s.maybe(0.5, 0, 0.012)]])
        section = oval(2, s.pick(8, 16, 32)) if circular else s.pick(SQUARE, oval(12, 32))
        s.add("top", sweep(stack(0, 0, np.linspace(hip, top, 4)), (x, y) - edge, section))
    else:
        for front, rear in pairwise(np.linspace(-y, y, s.pick(2, 2, 2, 2, 2, 4, 6))):
            s.box("top", (-x, front, hip), (x, rear - 0.004, top))
    if s.chance(0.08):
        clutter(s, -x / 2, x / 2, 0.12, top, 0.25)


def _bedding(s: Shop, x: float, y: float, low: float, high: float) -> None:
    s.box("mattress", (-x, -y, low), (x, y, high))
    if s.chance(0.6):
        over, end = s.between(0.008, 0.05), y - s.between(0.35, 0.7)
        hem = high - (high - low) * s.between(0.5, 1.3)
        s.box("mattress", (-x - over, -y - 0.008, hem), (x + over, end, high + 0.025))
        if s.chance(0.5):
            fold = (-x - over - 0.005, end - 0.2, hem), (x + over + 0.005, end + 0.01, high + 0.045)
            s.add("mattress", rounded(*fold, 0.03, 2))
    count = (1 + (x > 0.6)) * s.chance(0.85)
    half = (min(x * s.between(0.6, 0.9) / max(count, 1), 0.36), s.between(0.13, 0.2), 0.06)
    for at in range(count):
        s.pillow(half, (x * (at - (count - 1) / 2), y - 0.25, high + 0.045), s.maybe(0.5, 0, 30))


def _bed_end(
    s: Shop, part: str, x: float, hip: float, top: float, half: float, over: float
) -> None:
    """Between posts that rise `over` it."""
    s.add("leg", sweep(stack(x, 0, [0, hip, top + over]), half, s.section), "x")
    s.rename("post" + part, lambda z: z > hip - 1e-6)
    if top > hip + 0.3:
        filling(s, part, x, hip + 0.08, top, 0.7 * half)
    if over > 0.02 and s.chance(0.4):
        finials(s, part, x, 0, top + over, half)


@maker
def bed(s: Shop) -> None:
    bunk, y, half = s.chance(0.12), s.between(0.9, 1.1), s.thickness(0.02, 0.04)
    x, posted = s.between(0.42, 0.55 if bunk else 0.95), bunk or s.chance(0.55)
    hip = s.between(0.08, 0.3) if posted else bases.feet(s, x, y, 0.25)
    rail, thick = s.between(0.07, 0.24), s.between(0.1, 0.26)
    deck = hip + rail + thick
    head, foot = deck + s.between(0.15, 0.65), (deck + s.between(-0.05, 0.25)) * s.chance(0.55)
    over = s.pick(0.003, s.between(0.02, 0.1), s.between(0.02, 0.1), s.maybe(0.4, 0.6, 1.1))
    storey, platform = s.between(0.9, 1.15), s.chance(0.5)
    for lift in (0, storey) if bunk else (0,):
        low, high = hip + lift, hip + lift + rail
        if platform:
            s.box("rail", (-x, -y, low), (x, y, high))
        else:
            s.box("rail", (x - half, -y, low), (x + half / 2, y, high), "x")
            s.box("rail", (-x, y - half, low), (x, y + half / 4, high), "y")
            for at in np.linspace(-y, y, 9)[1:-1]:
                s.box("rail", (-x, at - 0.04, high - 0.05), (x, at + 0.04, high - 0.03))
        _bedding(s, x - half, y - half, high - 0.03, deck + lift)
    for part, side, top in (("@back", 1, head), ("@footboard", -1, foot or bunk * head)):
        with s.moved((0, side * y, 0)):
            if posted and top:
                _bed_end(s, part, x, hip, top, half, storey if bunk else over)
                if bunk:
                    filling(s, part, x, hip + storey + rail, top + storey, 0.7 * half)
            elif posted:
                s.bar("leg", stack(x - half / 2, half / 2, [0, hip + 0.001]), half, "x")
            elif side > 0 and s.chance(0.35):
                s.box("cushion@back", (-x - 0.02, -0.03, hip), (x + 0.02, 3 * half, top))
            elif top:
                board(s, "panel" + part, x + 0.01, s.pick(0, hip), top, half, s.maybe(0.4, 0, 0.2))
    if bunk:
        for at in (-0.75 * y, -0.35 * y):
            s.bar("post", stack(x + half, at, [0, deck + storey]), 0.6 * half)
        for z in np.linspace(0.25, hip + storey, 4):
            s.bar("infill", stack(x + half, [-0.75 * y, -0.35 * y], z), 0.5 * half)
