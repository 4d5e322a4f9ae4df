"""Random lamps and candlesticks, in meters. A wall is behind its lamp, at +Y."""

import numpy as np

from .building import SQUARE, ball, bent, lathe, stack
from .shop import ARCH, STEPS, Shop, maker


def _mount(s: Shop, radius: float, start: float, end: float) -> None:
    """A foot, a ceiling rose or a wall plate, flat at `start`."""
    waist, neck = s.pick((1, 1), (0.9, 0.6), (0.5, 0.2), (0.7, 0.7))
    heights = start + (end - start) * np.array([0, 0.4, 0.6, 1])
    section = s.pick(s.circle, s.circle, s.circle, 0.8 * SQUARE)
    s.add("mount", lathe(radius * np.array([1, 1, waist, neck]), heights, section))


def _stem(s: Shop, radius: float, low: float, high: float) -> None:
    s.turn("stem", radius * s.turning(0.5), low + (high - low) * STEPS)


def _candle(s: Shop, radius: float, height: float) -> None:
    """In its cup, at the origin."""
    s.turn("stem", radius * np.array([0.7, s.between(1.3, 3), 1.3, 1.4]), radius * np.r_[-1:2:4j])
    s.turn("bulb", radius, [radius, height + 2 * radius])
    if s.chance(0.5):
        flame = radius * np.array([0.6, 0.6, 1.6])
        s.add("bulb", ball((0, 0, height + 3.3 * radius), flame, s.wire, 5))


def _light(s: Shop, radius: float, height: float, hung: bool) -> None:
    """A shade over a bulb. The stem reaches the origin from above if `hung`, or else from below."""
    style = s.pick("drum", "cone", "cone", "dome", "bell", "globe", "lantern")
    low = -height if hung else -0.3 * height * (style not in ("globe", "lantern"))
    if style == "globe":
        return s.add("shade", ball((0, 0, (1 - 2 * hung) * 0.95 * radius), radius, s.circle, 9))
    if style == "lantern":
        radii = radius * np.array([0.3, s.between(0.5, 0.8), 0.8, 1, 0.15])
        heights = low + height * np.array([0, 0.05, 0.7, 0.72, 1.02])
        return s.add("shade", lathe(radii, heights, s.pick(SQUARE, s.wire)))
    profiles = {
        "drum": np.ones(2),
        "cone": np.array([1, s.between(0.15 if hung else 0.45, 0.8)]),
        "dome": np.sqrt(1.01 - STEPS**2),
        "bell": 0.35 + 0.65 * (1 - STEPS) ** 2,
    }
    radii = radius * profiles[style]
    heights = np.linspace(low, low + height, len(radii))
    if s.chance(0.2):
        return s.turn("shade", radii, heights)
    inner = radii[::-1] - radius * s.thickness(0.01, 0.04)
    s.turn("shade", np.r_[radii, inner], np.r_[heights, heights[::-1]], looped=True)
    size, way = min(0.25 * radius, 0.2 * height), 1 - 2 * hung
    s.turn("stem", 0.5 * size, [-way * 0.1 * size, way * size])
    if s.chance(0.7):
        s.add("bulb", ball((0, 0, way * 2 * size), (size, size, 1.25 * size), s.wire))
    with s.around(3):
        s.rod("shade", stack(np.r_[0, np.interp(0, heights, radii) - 0.003], 0, -0.003), 0.002)


def _branches(s: Shop, count: int, reach: float, z: float, half: float, candles: bool) -> None:
    hung, rise = not candles and s.chance(0.4), s.between(0, 0.4) * reach
    sag = s.maybe(0.8, 0.15, 0.45) * reach * (1 - 2 * hung)
    with s.around(count):
        s.rod(
            "stem", stack(reach * np.sin(STEPS * np.pi / 2), 0, z + rise * STEPS - sag * ARCH), half
        )
        with s.moved((reach, 0, z + rise)):
            if candles:
                _candle(s, 1.6 * half, reach * s.between(0.3, 0.7))
            else:
                _light(s, reach * s.between(0.18, 0.33), reach * s.between(0.3, 0.5), hung)
        if count > 3 and s.chance(0.25):
            drop = reach * np.array([0.03, 0.03, 0.1])
            s.add("ornament", ball((reach, 0, z + rise - drop[2]), drop, SQUARE, 3))


@maker
def standing(s: Shop) -> None:
    style = s.pick("table", "urn", "floor", "floor", "desk", "candle", "candle", "street")
    sizes = {"floor": (1.1, 1.6), "street": (2.5, 4), "candle": (0.1, 0.3)}
    top, half = s.between(*sizes.get(style, (0.22, 0.5))), s.thickness(0.005, 0.014)
    radius = s.between(0.09, 0.2) * (1 + 0.35 * top) * (0.45 if style == "candle" else 1)
    foot, height = s.thickness(0.012, 0.04), radius * s.between(0.9, 1.9)
    if style == "street":
        half, foot = 5 * half, s.between(0.15, 0.7)
    if style != "urn" or s.chance(0.5):
        _mount(s, 3 * half if style == "street" else radius * s.between(0.5, 0.95), 0, foot)
    else:
        foot = 0
    if style == "desk" or (style in ("floor", "street") and s.chance(0.3)):
        reach = min(top * s.between(0.3, 0.7), 1)
        elbow = (0, s.maybe(0.6, 0, 0.3) * top * (style == "desk"), s.between(0.6, 1) * top)
        path = [(0, 0, foot / 2), elbow, (0, -reach, 1.15 * top), (0, -reach - 0.01, top)]
        s.rod("stem", bent(path, s.pick(0.03, 0.3)), half)
        with s.moved(path[-1], (-s.maybe(0.6, 0, 45), 0, 0)):
            return _light(s, 0.6 * radius, 0.6 * height, hung=True)
    if style == "urn":
        belly = 0.25 + np.sin(np.pi * (0.1 + 0.9 * STEPS) ** s.between(0.6, 1.5))
        body = np.r_[belly * radius * s.between(0.3, 0.6), half, half]
        neck = max(top - 0.35 * height, 0.5 * top)
        s.turn("stem", body, np.r_[foot + (neck - foot) * STEPS, neck + 0.005, top])
    else:
        _stem(s, half, 0.8 * foot, top)
    if style in ("candle", "street", "floor") and s.chance(0.25):
        reach = 1.8 * radius
        _branches(s, s.count(2, 4), reach, top - 0.3 * reach, 0.6 * half, style == "candle")
    with s.moved((0, 0, top)):
        if style == "candle":
            _candle(s, s.thickness(0.008, 0.016), s.between(0.05, 0.2))
        else:
            _light(s, radius, height, hung=False)


@maker
def ceiling(s: Shop) -> None:
    style = s.pick("pendant", "pendant", "pendant", "cluster", "chandelier", "chandelier", "flush")
    radius, drop, half = s.between(0.1, 0.3), s.between(0.2, 0.9), s.thickness(0.003, 0.01)
    rose = s.thickness(0.015, 0.05)
    _mount(s, radius if style in ("flush", "cluster") else s.between(0.04, 0.09), 0, -rose)
    if style == "flush":
        dome = radius * s.between(0.7, 1.2) * np.sqrt(1.01 - STEPS ** s.between(2, 5))
        s.turn("shade", dome, -0.5 * rose - radius * s.between(0.4, 0.9) * STEPS)
    elif style == "chandelier":
        s.turn("stem", half, [-rose / 2, -0.6 * drop])
        _stem(s, 3 * half, -0.55 * drop, -drop - 0.05)
        _branches(s, s.count(3, 6), radius + 0.12, -drop, 0.003 + 0.6 * half, s.chance(0.5))
    else:
        count = 3 if style == "cluster" else 1
        size = radius / count**0.7
        for angle in np.arange(count) * 2 * np.pi / count:
            low = drop * s.between(0.6, 1.2)
            with s.moved(
                np.r_[0.3 * (count - 1) * radius * np.cos([angle, angle - np.pi / 2]), -low]
            ):
                s.turn("stem", half, [-0.005, low - 0.3 * rose])
                _light(s, size, size * s.between(0.7, 2), hung=True)


@maker
def sconce(s: Shop) -> None:
    radius, hung, candle = s.between(0.05, 0.12), s.chance(0.35), s.chance(0.2)
    reach, half = radius * s.between(1.3, 2.4), s.thickness(0.005, 0.01)
    tall, way = s.pick(1, s.between(1.2, 2.5)), -1 if hung and not candle else 1
    with s.warped(lambda points: points * (1, 1, tall)), s.moved(0, (90, 0, 0)):
        _mount(s, s.between(0.035, 0.07), 0, s.thickness(0.01, 0.025))
    rise, dip = way * s.between(0.05, 0.14), -way * s.maybe(0.5, 0.02, 0.08)
    spread = s.maybe(0.25, 1.1, 1.6) * radius
    for x in {-spread, spread}:
        path = [(0, -0.005, 0), (x, -reach, dip), (x, -reach, rise)]
        s.rod("stem", bent(path, s.pick(0.02, 0.1)), half)
        with s.moved(path[-1]):
            if candle:
                _candle(s, 1.5 * half, s.between(0.06, 0.15))
            else:
                _light(s, radius, radius * s.between(1.2, 2), hung)
