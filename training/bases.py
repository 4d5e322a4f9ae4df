"""What holds up a seat, a top or a body of half sizes `x` and `y`, whose underside is at `hip`."""

from collections.abc import Sequence

import numpy as np

from ..algorithm.geometry.arrays import Floats
from .building import ball, bent, block, lathe, stack, sweep, tube
from .shop import ARCH, STEPS, Shop

Onward = tuple[str, Sequence[tuple[float, float, float]]]
"""What a leg becomes above the hip, and its path there."""


def legs(
    s: Shop,
    x: float,
    y: float,
    hip: float,
    half: float,
    front: Onward | None = None,
    rear: Onward | None = None,
    rocking: bool = False,
) -> None:
    """Four, with their tops at (x, y), and perhaps stretchers."""
    down, floor = 1 - STEPS[:, None], 0.06 * rocking
    lean = hip * s.maybe(0.3, 0.04, 0.28) * np.array(s.pick((1, 1), (1, 1), (0, 1), (1, 0)))
    knee = -s.maybe(0.12, 0.02, 0.07) * hip * np.sin(2 * np.pi * (1 - down))
    path = np.c_[(x, y) + lean * down + knee, floor + (hip - floor) * STEPS]
    turning = s.turning(0.2)
    turning[-2:] = 1
    halves = half * (1 - s.maybe(0.4, 0.2, 0.55) * down) * turning[:, None]
    kept = slice(None, None, 1 if knee.any() or np.ptp(turning) else len(STEPS) - 1)
    section = s.wire if np.ptp(turning) else s.section
    for side, onward in ((-1, front), (1, rear)):
        name, more = onward or ("leg", ())
        line = np.vstack([path[kept] * (1, side, 1), *more])
        s.add("leg", sweep(line, np.vstack([halves[kept], *[half] * len(more)]), section), "x")
        s.rename(name, lambda z: z > hip - 1e-6)
    if rocking:
        along = np.linspace(-1.4, 1.9, 9)
        rise = 0.02 + 0.035 * along**2
        s.bar("runner", stack(path[0, 0], along * path[0, 1], rise), (half, 0.025), "x")
    if hip > 0.25 and s.chance(0.3 + 0.4 * (hip > 2.5 * x)):
        _stretchers(s, path[s.count(1, 4)], half * s.between(0.4, 0.8))


def _stretchers(s: Shop, end: Floats, half: float) -> None:
    style, (x, y, z) = s.pick("box", "box", "h", "sides", "x"), end
    if style == "x":
        return s.bar("stretcher", [(x, y, z), (-x, -y, z)], half, "x")
    halves = (half, half * s.pick(1, 1, 1.8))
    s.bar("stretcher", [(x, y, z), (x, -y, z)], halves, "x")
    if style == "h":
        s.bar("stretcher", [(x, 0, z), (-x, 0, z)], halves)
    if style == "box":
        z += s.maybe(0.4, 0.02, 0.06)
        s.bar("stretcher", [(x, y, z), (-x, y, z)], halves, "y")


def apron(s: Shop, x: float, y: float, hip: float, half: float) -> None:
    low, thick = hip - min(s.thickness(0.03, 0.1), 0.35 * hip), half * s.pick(0.4, 0.6, 0.95)
    if s.chance(0.2):
        return s.box("rail", (-x - thick, -y - thick, low), (x + thick, y + thick, hip))
    s.box("rail", (-x, y - thick, low), (x, y + thick, hip), "y")
    s.box("rail", (x - thick, -y, low), (x + thick, y, hip), "x")


def pedestal(s: Shop, x: float, y: float, hip: float, half: float) -> None:
    reach, radius = s.between(0.65, 1.1) * min(x, y), half * s.between(1, 2.4)
    section = s.pick(s.circle, s.circle, s.square)
    if s.chance(0.45):
        flare = (reach - radius) * (1 - STEPS) ** s.pick(4, 8, 50)
        radii = np.r_[reach, radius * s.turning(0.3) + flare]
        heights = np.r_[0, s.thickness(0.01, 0.04) * (1 - STEPS) + hip * STEPS**1.7]
        return s.add("pedestal", lathe(radii, heights, section))
    wheel, hub = s.maybe(0.45, 0.02, 0.03), s.between(0.08, 0.2) * min(1, 2.5 * hip)
    s.add("pedestal", lathe(radius * s.turning(0.4), np.linspace(hub - 0.03, hip, 9), section))
    toe = s.thickness(0.012, 0.02)
    rise = 1.7 * wheel + toe + (hub - 1.7 * wheel - toe) * (1 - STEPS ** s.between(0.7, 3))
    with s.around(5 if wheel else s.count(3, 4)):
        s.add("pedestal", sweep(stack(0, reach * STEPS, rise)[::2], toe, s.section, axis=1))
        if wheel:
            s.add("pedestal", ball((0, reach - wheel, wheel), wheel, s.wire, 5))


def slabs(s: Shop, x: float, y: float, hip: float, half: float) -> None:
    widths = (y + half) * (1 - s.maybe(0.35, 0.2, 0.5) * ARCH)
    s.add("slab", sweep(stack(x, 0, hip * STEPS), stack(0.7 * half, widths)), "x")
    if s.chance(0.4):
        z = hip * s.between(0.25, 0.7)
        s.box("stretcher", (-x, -half / 2, z), (x, half / 2, z + 3 * half))


def trestles(s: Shop, x: float, y: float, hip: float, half: float) -> None:
    apart = s.maybe(0.4, 0.3, 0.6) * y
    s.box("runner", (x - 1.2 * half, -y, 0), (x + 1.2 * half, y, 2 * half), "x")
    s.box("rail", (x - half, -y, hip - 2 * half), (x + half, y, hip), "x")
    path, halves = [(x, apart, 2 * half), (x, apart, hip - half)], (0.9 * half, s.pick(1, 2) * half)
    s.bar("leg", path, halves, "xy" if apart else "x")
    if s.chance(0.7):
        s.bar("stretcher", stack([-x, x], apart, hip * s.between(0.25, 0.6)), 0.7 * half)


def crossed(s: Shop, x: float, y: float, hip: float, half: float) -> None:
    for side, at in ((1, x), (-1, x - s.pick(0, 2) * half)):
        path = [(at, -side * y, 0), (at, side * y, hip)]
        s.add("leg", sweep(path, (half, 1.4 * half), s.section), "x")
    if s.chance(0.6):
        s.bar("stretcher", stack([-x, x], 0, hip / 2), 0.7 * half)


def sled(s: Shop, x: float, y: float, hip: float, half: float) -> None:
    """Bent tube, which without its rear legs is a cantilever."""
    half, bend = 0.6 * half, s.between(0.04, 0.09)
    corners = [(x, y, hip - half), (x, -y, hip - half), (x, -y, half), (x, y, half)]
    cantilever = s.chance(0.45)
    path = corners if cantilever else [(x, -y, hip), *corners[2:], (x, y, hip)]
    s.add("leg", tube(bent(path, bend), half, s.section), "x")
    s.rename("runner", lambda z: z < 2 * half + 0.2 * bend)
    if cantilever:
        s.rename("rail", lambda z: z > hip - 2 * half - 0.2 * bend)
        s.bar("runner", stack([-x, x], y - half, half), half)


def radial(s: Shop, x: float, y: float, hip: float, half: float) -> None:
    """Three or four splayed legs, perhaps with a ring to rest the feet on."""
    top = min(x, y) * s.between(0.6, 1)
    foot = top + hip * s.between(0, 0.25)
    halves = [[half * s.between(0.5, 1)], [half]]
    with s.around(s.count(3, 4)):
        s.add("leg", sweep([(0, foot, 0), (0, top, hip)], halves, s.section))
    if s.chance(0.4):
        ring = 0.5 * half * s.wire + (0.65 * foot + 0.35 * top, 0.35 * hip)
        s.turn("stretcher", ring[:, 0], ring[:, 1], looped=True)


def plinth(s: Shop, x: float, y: float, hip: float, half: float) -> None:
    s.box("plinth", (-x, -y, 0), (x, y, hip))


def feet(s: Shop, x: float, y: float, highest: float) -> float:
    """Under a body. Returns how high they lift it."""
    style, half = s.pick("none", "plinth", "legs", "legs", "buns"), s.thickness(0.015, 0.035)
    hip, half = s.between(0.03, highest if style == "legs" else 0.1), min(half, 0.3 * min(x, y))
    inset = half + s.maybe(0.6, 0, 0.04)
    if style == "plinth":
        inset = s.pick(-0.015, 0.025, 0.04)
        plinth(s, x - inset, y - inset, hip, half)
    if style == "legs":
        legs(s, x - inset, y - inset, hip, half)
    if style == "buns":
        at = np.array([x - inset, y - inset, 0])
        bun = ball(at + np.array([0, 0, hip / 2]), (1.3 * half, 1.3 * half, 0.55 * hip), s.wire, 5)
        s.add("leg", s.pick(bun, block(at - (half, half, 0), at + np.r_[half, half, hip])), "xy")
    return hip * (style != "none")
