"""Random cabinets and shelves, and the drawers and handles that other things have too."""

from itertools import pairwise

import numpy as np

from ..algorithm.geometry.arrays import Floats
from . import bases
from .building import ball, bent, stack, sweep
from .framing import board
from .shop import Shop, maker


class Fronts:
    """Doors and drawers of one design, on a face at `y`."""

    def __init__(self, s: Shop, y: float) -> None:
        self.s, self.y = s, y
        # Overlaid, inset behind a groove, or barely more than drawn on.
        self.proud = s.pick(s.thickness(0.012, 0.022), s.thickness(0.012, 0.022), 0, 0.003)
        self.gap = s.between(0.002, 0.012)
        self.stile = s.maybe(0.35, 0.03, 0.06)
        self.pull, self.size = (
            s.pick("knob", "knob", "bow", "bow", "tab", ""),
            s.thickness(0.01, 0.017),
        )
        self.reach = s.between(0.03, 0.09)

    def leaf(self, left: float, right: float, low: float, high: float, glass: bool = False) -> None:
        s, face, rear = self.s, self.y - self.proud, self.y + 0.012
        left, right, low, high = left + self.gap, right - self.gap, low + self.gap, high - self.gap
        stile = min(self.stile or 0.04 * glass, 0.25 * (right - left), 0.25 * (high - low))
        if not stile:
            return s.box("front", (left, face, low), (right, rear, high))
        x = (right - left) / 2
        with s.moved((left + x, 0, 0)):
            s.box("front", (x - stile, face, low), (x, rear, high), "x")
            for z in (low, high - stile):
                s.box("front", (stile - x, face, z), (x - stile, rear, z + stile))
            inner = (stile - x, face + 0.006, low + stile), (x - stile, rear - 0.002, high - stile)
            s.box("pane" if glass else "front", *inner)

    def handle(self, x: float, z: float, upright: bool, room: float) -> None:
        s, size, reach = self.s, self.size, min(self.reach, room)
        with s.moved((x, self.y - self.proud + 0.002, z), (0, 90 * upright, 0)):
            if self.pull == "knob":
                path, radii = (
                    stack(0, [0, -size, -1.6 * size, -2.4 * size], 0),
                    [0.5, 0.5, 1.3, 0.8],
                )
                s.add("handle", sweep(path, size * np.c_[radii], s.wire, axis=1))
            if self.pull == "bow":
                path = stack([-reach, -reach, reach, reach], [0, -0.03, -0.03, 0], 0)
                s.bar("handle", bent(path, 0.015), 0.4 * size)
            if self.pull == "tab":
                s.box("handle", (-reach, -1.8 * size, -0.6 * size), (reach, 0, 0.6 * size))

    def drawers(self, left: float, right: float, low: float, high: float) -> None:
        count, wide = int(np.clip((high - low) / self.s.between(0.14, 0.3), 1, 5)), right - left
        shares = (0.25, 0.75) if wide > 0.6 and self.s.chance(0.5) else (0.5,)
        for under, over in pairwise(np.linspace(low, high, count + 1)):
            self.leaf(left, right, under, over)
            for share in shares:
                self.handle(left + share * wide, (under + over) / 2, False, 0.2 * wide)

    def doors(self, left: float, right: float, low: float, high: float, glass: bool) -> None:
        edges = np.linspace(left, right, 3 if right - left > 0.55 else 2)
        z = low + (high - low) * self.s.between(0.4, 0.75)
        for side, (start, end) in enumerate(pairwise(edges)):
            self.leaf(start, end, low, high, glass)
            self.handle(start + 0.04 if side else end - 0.04, z, True, 0.2 * (high - low))


def clutter(s: Shop, left: float, right: float, y: float, z: float, room: float) -> None:
    """A few books or a pot, standing at height `z`."""
    at = s.between(left, (left + right) / 2)
    if s.chance(0.3):
        size = min(room / 2, s.between(0.05, 0.12), (right - left) / 4)
        radii = (0.7 * size, 0.7 * size, size)
        return s.add("loose", ball((at + size, 0, z + 0.95 * size), radii, s.wire))
    for _ in range(s.count(2, 7)):
        thick, tall = s.thickness(0.02, 0.04), min(room, 0.3) * s.between(0.6, 0.9)
        if at + thick < right:
            s.box(
                "loose",
                (at, -min(y * s.between(0.6, 0.8), 0.1), z),
                (at + thick, 0.6 * y, z + tall),
            )
        at += thick + 0.002


def _shelves(
    s: Shop, left: float, right: float, y: float, levels: Floats, thick: float, books: bool
) -> None:
    """At each of `levels` but the last, which is what is over them."""
    for low, high in pairwise(levels):
        s.box("shelf", (left, -y, low), (right, y, low + thick))
        if books and s.chance(0.6):
            clutter(s, left, right, min(y, 0.15), low + thick, high - low - thick)


def _levels(s: Shop, low: float, high: float) -> Floats:
    return np.linspace(low, high, max(round((high - low) / s.between(0.25, 0.45)), 1) + 1)


def carcass(s: Shop, x: float, y: float, low: float, high: float, bays: tuple[str, ...]) -> None:
    """A body without its top. `bays` says what it may hold."""
    wall, fronts, books = (
        min(s.thickness(0.014, 0.03), 0.2 * (high - low)),
        Fronts(s, -y),
        s.chance(0.3),
    )
    columns = np.linspace(wall - x, x - wall, s.count(1, min(1 + int(x / 0.3), 3)) + 1)
    rows = [low, high]
    if high - low > 0.5 and s.chance(0.55):
        rows.insert(1, s.pick(high - 0.18, low + (high - low) * s.between(0.25, 0.5)))
    choices = [[s.pick(*bays) for _ in range(2)] for _ in rows[1:]]
    solid = not {"open", "glass"} & set(np.ravel(choices)) and s.chance(0.6)
    if solid:
        s.box("panel", (-x, -y + 0.008 * (not fronts.proud), low), (x, y, high))
    if not (solid and fronts.proud):
        s.box("panel", (x - wall, -y, low), (x, y, high), "x")
        for at in columns[1:-1]:
            s.box("panel", (at - wall / 2, -y, low), (at + wall / 2, y, high))
    if not solid and (set(bays) != {"open"} or s.chance(0.7)):
        s.box("panel", (wall - x, y - wall / 2, low), (x - wall, y, high))
    for (under, over), choice in zip(pairwise(rows), choices, strict=True):
        for column, (left, right) in enumerate(pairwise(columns)):
            bay = choice[column % 2] if over - under > 0.25 or choice[0] == "open" else "drawers"
            levels = _levels(s, under, over)
            if bay == "open":
                _shelves(s, left, right, y - 0.002, levels, wall, books)
                continue
            if not (solid and fronts.proud):
                s.box("panel", (left, -y, under), (right, y, under + wall))
            if bay == "drawers":
                fronts.drawers(left, right, under + wall, over)
                continue
            fronts.doors(left, right, under + wall, over, bay == "glass")
            if not solid:
                _shelves(s, left, right, y - 0.02, levels[1:], wall, books)


def _rack(s: Shop, x: float, y: float, top: float) -> None:
    half, hip, thick = s.thickness(0.01, 0.025), s.between(0.04, 0.2), s.thickness(0.012, 0.03)
    s.add("leg", sweep(stack(x, y, [0, hip, top + s.maybe(0.4, 0, 0.08)]), half, s.section), "xy")
    s.rename("post", lambda z: z > hip - 1e-6)
    levels, lip = _levels(s, hip, top), s.pick(0, 1.1 * half)
    _shelves(s, -x - lip, x + lip, y + lip, levels, thick, s.chance(0.3))
    s.box("top", (-x - lip, -y - lip, top - thick), (x + lip, y + lip, top + 0.002))
    if s.chance(0.3):
        for z in levels[1:]:
            s.bar("rail", stack(x, [-y, y], z - thick - half), 0.8 * half, "x")


@maker
def cabinet(s: Shop) -> None:
    x, y = s.between(0.2, s.pick(0.45, 0.9)), s.between(0.15, 0.3)
    tall = s.pick(s.between(0.3, 0.9), s.between(0.5, 1.1), s.between(1.3, 2.1))
    if s.chance(0.13):
        return _rack(s, x, y, tall + 0.3)
    hip, thick = bases.feet(s, x, y, 0.3), s.thickness(0.015, 0.035)
    top, lip = hip + tall, s.maybe(0.55, 0.008, 0.035)
    mixed = ("drawers", "doors"), ("drawers", "doors", "open"), ("doors", "glass")
    carcass(s, x, y, hip, top, s.pick(("open",), ("open",), ("drawers",), ("doors",), *mixed))
    s.box("top", (-x - lip, -y - lip, top), (x + lip, y + s.pick(0, lip), top + thick))
    top += thick
    if tall > 1.2 and s.chance(0.25):
        flare = lip + np.array([[0], [0.008], [0.04], [0.04]])
        heights = top + s.thickness(0.04, 0.08) * np.array([0, 0.4, 0.8, 1])
        s.add("crest", sweep(stack(0, 0, heights), flare + np.array([x, y])))
    elif s.chance(0.1):
        with s.moved((0, (y - 0.01) * (-1 if tall > 1.2 else 1), 0)):
            board(s, "crest", x, top, top + 0.04, 0.01, s.between(0.03, 0.14))
    elif s.chance(0.08):
        clutter(s, -x, x, y / 2, top, 0.3)
