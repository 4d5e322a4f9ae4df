"""Random chairs, stools, benches and sofas, in meters."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ..algorithm.geometry.arrays import Floats
from . import bases
from .building import bent, block, oval, stack, sweep, tube
from .framing import filling, finials, infill
from .shop import Shop, maker


def _seat(s: Shop, x: float, y: float, hip: float, deck: float, style: str, circular: bool) -> None:
    name = "seat~" if style == "soft" else "seat"
    if circular:
        ease = s.between(0.85, 1)
        heights = hip + (deck - hip) * np.array([0, 0.3, 0.7, 1])
        halves = np.outer([ease, 1, 1, ease], (x, y))
        s.add(name, sweep(stack(0, 0, heights), halves, oval(s.pick(2, 2, 3), 20)))
    elif style == "planks":
        for front, rear in pairwise(np.linspace(-y, y + 0.008, s.count(4, 7))):
            s.box(name, (-x, front, hip), (x, rear - 0.008, deck))
    else:
        s.box(name, (-x, -y, hip), (x, y, deck + s.thickness(0.02, 0.05) * (style == "soft")))
    if style == "padded" and not circular:
        pad = deck + s.thickness(0.02, 0.06)
        s.box("seat~", (0.02 - x, 0.01 - y, deck - 0.005), (x - 0.02, y - 0.04, pad))


def _arms(s: Shop, x: float, y: float, hip: float, high: float, half: float, posts: bool) -> None:
    """From the back, which is at `y`."""
    front = -y * s.between(0.5, 1) if posts else -y
    if posts and s.chance(0.3):
        s.bar("post@arm", bent([(x, front, hip), (x, front, high), (x, y, high)], 0.07), half, "x")
        return s.rename("rail@arm", lambda z: z > high - half - 0.015)
    if posts and s.chance(0.2):
        return s.box(
            s.pick("panel@arm", "cushion@arm"), (x - half, -y, hip), (x + half, y, high), "x"
        )
    if posts:
        s.bar("post@arm", [(x, front, hip), (x, front, high)], half, "x")
    wide = half * s.between(1, 1.8)
    s.box("rail@arm", (x - wide, front - 2 * half, high), (x + wide, y, high + 1.3 * half), "x")
    if s.chance(0.25):
        for at in np.linspace(front, y, s.count(4, 6))[1:-1]:
            s.bar("infill@arm", [(x, at, hip), (x, at, high)], 0.5 * half, "x")


def _shell(s: Shop, x: float, y: float, hip: float, top: float, lean: float) -> None:
    """A seat and a back in one piece."""
    soft = s.chance(0.3)
    half = s.thickness(0.02, 0.03) if soft else s.thickness(0.005, 0.012)
    bend, z = s.between(0.08, 0.16), hip + half
    path = bent([(0, -y, z), (0, y, z), (0, y + lean * (top - hip), top)], bend)
    widths = x * np.array([s.between(0.85, 1), 1, 1, 0.95, s.between(0.7, 1), s.between(0.7, 1.05)])
    s.add("seat~" if soft else "seat", tube(path, stack(widths, half), s.pick(s.square, oval(5))))
    s.rename(
        "cushion@back" if soft else "panel@back",
        lambda up: up > z + max(1.05 * half, 0.3 * bend - half),
    )


@maker
def chair(s: Shop) -> None:
    bench, backed = s.chance(0.14), s.chance(0.78)
    x, y = s.between(0.5, 0.9) if bench else s.between(0.19, 0.29), s.between(0.19, 0.27)
    hip = s.between(0.32, 0.46) + s.maybe(0.1 if backed else 0.5, 0.1, 0.35) * (not bench)
    deck, half = hip + s.thickness(0.015, 0.045), s.thickness(0.012, 0.024)
    top, lean = deck + s.between(0.25, 0.65), s.maybe(0.7, 0.04, 0.28)
    high = deck + s.between(0.16, 0.24) if backed and s.chance(0.3) else 0
    others = [bases.slabs, bases.crossed, bases.sled]
    others += [bases.trestles] if bench else [bases.pedestal] * 3 + [bases.radial] * (2 - backed)
    base = None if s.chance(0.62 if backed else 0.4) else s.pick(*others)
    circular = not bench and s.chance(0.12 if backed else 0.55)
    shell = backed and s.chance(0.35 if base else 0.08)
    through = backed and not (base or shell or circular) and s.chance(0.8)
    style, s.padding = s.pick("hard", "hard", "soft", "padded", "planks"), s.padding / 2
    # Legs must meet the flat of the underside, within any rounding.
    inset = half + max(s.maybe(0.5, 0, 0.025), 0.8 * s.padding * (style == "soft"))
    a, b = (np.array([x, y]) * (0.73 if circular else 1)) - inset
    post = [(a, b, deck), (a, b + lean * (top - deck), top)]
    with s.warped(_narrowing(s.maybe(0.3, 0.04, 0.14) * (not bench) / y)):
        if base:
            wide, deep = (x, y) if base is bases.pedestal else (a, b)
            base(s, wide, deep, hip, half)
        else:
            front = ("post@arm", [(a, -b, high)]) if through and high else None
            rear = ("post@back", post) if through else None
            bases.legs(s, a, b, hip, half, front, rear, rocking=backed and s.chance(0.08))
            if s.chance(0.6):
                bases.apron(s, a, b, hip, half)
        if shell:
            _shell(s, x, y, hip, top, lean)
        else:
            _seat(s, x, y, hip, deck, style, circular)
        if backed and not shell:
            _back(s, a, b, hip, deck, top, lean, half, posts=not through)
        if high:
            with s.warped(lambda p: p + np.outer((p[:, 1] > 0) * (p[:, 2] - deck), (0, lean, 0))):
                _arms(s, a, b, hip + 0.005, high, half, posts=not through)


def _narrowing(rate: float) -> Callable[[Floats], Floats]:
    return lambda points: points * stack(1 - rate * points[:, 1], 1, 1)


def _back(
    s: Shop,
    x: float,
    y: float,
    hip: float,
    deck: float,
    top: float,
    lean: float,
    half: float,
    posts: bool,
) -> None:
    bow = s.maybe(0.4, 0.01, 0.05)

    def placed(points: Floats) -> Floats:
        leaning = lean * (points[:, 2] - deck).clip(0)
        return points + stack(0, y + leaning + bow * (1 - (points[:, 0] / x) ** 2), 0)

    with s.warped(placed):
        if posts and s.chance(0.35):  # As on an office chair.
            low, name = deck + s.between(0, 0.15), s.pick("cushion", "cushion", "panel")
            s.box("post@back", (-0.03, -bow, hip), (0.03, 0.02 - bow, low + 0.1))
            thick = s.thickness(0.03, 0.07) if name == "cushion" else half
            return s.box(name + "@back", (-x - half, -thick, low), (x + half, 0.01, top))
        if posts:
            s.add("post@back", sweep(stack(x, 0, [hip, deck, top]), half, s.section), "x")
        proud = s.maybe(0.5, 0.01, 0.05)
        filling(s, "@back", x + (1.1 * half if not proud else 0), deck, top - proud + 0.004, half)
        if proud and s.chance(0.3):
            finials(s, "@back", x, 0, top, half)


def _upholstered(s: Shop, x: float, y: float, deck: float, top: float, thick: float) -> float:
    """Feet, base, back and arms, round a seat of half width `x`. Returns the base's height."""
    arm, high = s.maybe(0.88, 0.07, 0.26), min(deck + s.between(0.08, 0.3), top)
    hip = bases.feet(s, x + arm - s.padding, y - s.padding - 0.02, 0.2)
    base = max(deck - s.maybe(0.8, 0.08, 0.17), hip + 0.06)
    long_arms, lap = s.chance(0.5), 0.6 * s.padding
    s.box("seat~", (-x - lap * (arm > 0), -y, hip), (x + lap * (arm > 0), y - thick + lap, base))
    wide, lean = x + (min(lap, arm) if long_arms else arm), s.maybe(0.5, 0.05, 0.25)
    hump = s.maybe(0.25, 0.05, 0.2)
    with s.warped(lambda p: p + np.outer((p[:, 2] - deck).clip(0), (0, lean, 0))):
        s.box("cushion@back", (-wide, y - thick, hip), (wide, y, top))
        if hump:
            crown = (-wide, y - thick, top - hump - 0.03), (wide, y, top + hump - 0.03)
            s.add("cushion@back", block(*crown, oval(2, 16), axis=1))
    if not arm:
        return base
    front, rear = -y + s.between(-0.03, 0.06), y if long_arms else y - thick + lap
    flare, slope = s.maybe(0.25, 0.05, 0.25), s.maybe(0.25, 0.1, 0.3)

    def shaped(points: Floats) -> Floats:
        up = (points[:, 2] - hip) / (high - hip)
        drop = slope * (high - deck) * (y - points[:, 1]) / y
        return points + up[:, None] * stack(0.4 * flare * np.sign(points[:, 0]), 0, -drop)

    with s.warped(shaped):
        s.box("cushion@arm", (x, front, hip), (x + arm, rear, high), "x")
        if s.chance(0.3):
            roll = (x - 0.01, front - 0.01, high - 0.8 * arm), (x + 1.3 * arm, rear, high + 0.03)
            s.add("cushion@arm", block(*roll, oval(), axis=1), "x")
    return base


def _wooden(s: Shop, x: float, y: float, deck: float, top: float, thick: float) -> float:
    """A bare frame for cushions to lie in. Returns its height."""
    half, hip, high = s.thickness(0.018, 0.03), deck - s.between(0.1, 0.16), deck + 0.18
    a, b = x + half, y - thick + half
    with s.moved((0, (b - y + half) / 2, 0)):
        b = (b + y - half) / 2
        ends = ("post@arm", [(a, -b, high)]), ("post@back", [(a, b, top - 0.05)])
        bases.legs(s, a, b, hip, half, *ends)
        s.box("rail", (-a, -b - half / 2, hip - 0.07), (a, b, hip))
        _arms(s, a, b, hip, high, half, posts=False)
        with s.moved((0, b, 0)):
            s.box("crest@back", (-a, -half, top - 0.12), (a, half, top - 0.06))
            infill(s, "infill@back", a, hip, top - 0.11, half / 2)
    return hip


@maker
def sofa(s: Shop) -> None:
    seats, y, deck = s.pick(1, 1, 2, 2, 3, 3, 4), s.between(0.36, 0.52), s.between(0.36, 0.5)
    x, top, thick = seats * s.between(0.25, 0.36), deck + s.between(0.2, 0.55), s.between(0.1, 0.24)
    wooden = s.chance(0.18)
    base = (_wooden if wooden else _upholstered)(s, x, y, deck, top, thick)
    edges, gap = np.linspace(-x, x, s.pick(seats, seats, 1) + 1), s.between(0.001, 0.008)
    pad, lean = s.maybe(1 if wooden else 0.55, 0.09, 0.2), s.between(0, 20)
    front, rear, tall = -y - s.maybe(0.5, 0, 0.04), y - thick, top - deck + s.between(-0.05, 0.1)
    deck = max(deck, base)
    for left, right in pairwise(edges):
        if deck > base + 0.03:
            s.box("seat~", (left + gap, front, base - 0.01), (right - gap, rear, deck))
        if pad:
            with s.moved((0, rear - 0.1 * pad, deck - 0.02), (-lean * (not wooden) / 2, 0, 0)):
                s.box("cushion@back", (left + gap, -pad, 0), (right - gap, 0.03, tall))
    if seats > 2 and not wooden and s.chance(0.35):  # The long end of an L.
        reach, wide = s.between(0.25, 0.45), x / seats
        with s.moved((s.pick(-1, 1) * (x - wide), -y - reach, 0)):
            hip = min(bases.feet(s, wide - s.padding, reach - s.padding, 0.1), base - 0.05)
            s.box("seat~", (-wide, -reach, hip), (wide, reach + 0.05, base))
            s.box("seat~", (-wide, -reach, min(base, deck - 0.04)), (wide, reach + 0.02, deck))
    for _ in range(s.pick(0, 0, 0, 1, 2, seats)):
        size = s.between(0.14, 0.22)
        at = (s.between(-1, 1) * (x - size), rear - pad - 0.1, deck + 0.85 * size)
        s.pillow((size, size, s.between(0.04, 0.07)), at, s.between(55, 80))
