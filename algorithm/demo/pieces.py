"""The room's own pieces: flat boards on square legs, and gray cloth."""

import numpy as np

from ..geometry.material import Material
from ..geometry.mesh import Mesh, join
from .modelling import assembled, board, mirrored, moved, pad, rod, tube
from .plain import PINE, STEEL, legs, rails

CANVAS = Material("Canvas", (0.42, 0.42, 0.41, 1.0), roughness=0.9)
LINEN = Material("Linen", (0.82, 0.8, 0.75, 1.0), roughness=0.9)
GLASS = Material("Mirror", (0.85, 0.88, 0.88, 1.0), metallic=1.0, roughness=0.03)

BOARD = 0.022
"""The thickness of a case's boards."""


def bed() -> Mesh:
    x, y, leg, low, high = 0.74, 1.03, 0.03, 0.24, 0.38
    reach = x - leg
    pillow = moved(pad((-0.29, -0.2, 0), (0.29, 0.2, 0.13), LINEN, 0.06), (0.34, 0.75, 0.56), 12, 0)
    return assembled(
        [
            legs(x, y, high, leg),
            *rails(x, y, low, high, leg),
            mirrored(board((reach, y - leg, high), (x + leg, y + leg, 1.08), PINE), "x"),
            board((-reach, y - 0.012, 0.5), (reach, y + 0.012, 1.05), PINE),
            pad((0.008 - x, 0.008 - y, high - 0.06), (x - 0.008, y - leg, 0.55), LINEN, 0.05),
            pad((-x, -y, 0.43), (x, 0.42, 0.585), LINEN, 0.05),
            pad((-x - 0.006, 0.18, 0.44), (x + 0.006, 0.46, 0.6), LINEN, 0.04),
            mirrored(pillow, "x"),
        ]
    )


def sofa() -> Mesh:
    x, y, arm, low, deck = 0.92, 0.42, 0.15, 0.15, 0.31
    reach = x - arm
    seat = pad((0.002, -y - 0.01, deck - 0.005), (reach, y - 0.15, 0.46), CANVAS)
    cushion = pad((0.004, -0.08, 0), (reach - 0.002, 0.08, 0.42), CANVAS, 0.05)
    return assembled(
        [
            legs(x - 0.075, y - 0.07, low + 0.005, 0.028),
            pad((-reach - 0.01, -y, low), (reach + 0.01, y - 0.1, deck), CANVAS, 0.015),
            pad((-reach - 0.01, y - 0.14, low), (reach + 0.01, y, 0.78), CANVAS, 0.025),
            mirrored(pad((reach, -y, low), (x, y, 0.62), CANVAS, 0.025), "x"),
            mirrored(seat, "x"),
            mirrored(moved(cushion, (0, y - 0.24, 0.44), -9, 0), "x"),
        ]
    )


def wardrobe() -> Mesh:
    x, y, low, high = 0.55, 0.28, 0.14, 1.95
    door = board((0.003, -y - 0.02, low + 0.03), (x - 0.03, -y, high - 0.03), PINE)
    return assembled(
        [
            legs(x - 0.045, y - 0.045, low, 0.028),
            board((-x, -y, low), (x, y, high), PINE),
            board((-x - 0.012, -y - 0.025, high), (x + 0.012, y, high + BOARD), PINE),
            mirrored(join([door, _knob(0.05, -y - 0.02, 1.05)]), "x"),
        ]
    )


def bookcase() -> Mesh:
    x, y, low, high = 0.42, 0.16, 0.12, 1.7
    reach = x - BOARD
    shelves = [
        board((-reach, -y, level), (reach, y - 0.01, level + BOARD), PINE)
        for level in np.linspace(low, high, 6)[:-1]
    ]
    return assembled(
        [
            legs(x - 0.04, y - 0.04, low, 0.024),
            mirrored(board((reach, -y, low), (x, y, high), PINE), "x"),
            board((-reach, y - 0.01, low), (reach, y, high), PINE),
            *shelves,
            board((-x - 0.01, -y - 0.01, high), (x + 0.01, y, high + BOARD), PINE),
        ]
    )


def nightstand() -> Mesh:
    x, y, low, high = 0.22, 0.18, 0.3, 0.58
    height = (high - low - BOARD) / 2
    drawer = board((0.016 - x, -y - 0.016, 0.003), (x - 0.016, -y, height - 0.003), PINE)
    drawer = join([drawer, _knob(0, -y - 0.016, height / 2)])
    return assembled(
        [
            legs(x - 0.035, y - 0.035, low, 0.02),
            board((-x, -y, low), (x, y, high), PINE),
            *(moved(drawer, (0, 0, low + BOARD / 2 + row * height)) for row in (0, 1)),
            board((-x - 0.015, -y - 0.025, high), (x + 0.015, y + 0.005, high + BOARD), PINE),
        ]
    )


def stool() -> Mesh:
    """Low and oblong, to sit at the table."""
    x, y, height, leg = 0.19, 0.145, 0.42, 0.019
    return assembled(
        [
            legs(x, y, height, leg),
            *rails(x, y, height - 0.055, height, leg),
            *rails(x, y, 0.11, 0.135, leg),
            board((-x - 0.03, -y - 0.03, height), (x + 0.03, y + 0.03, height + 0.028), PINE),
        ]
    )


def lamp() -> Mesh:
    low, high, top = 1.27, 1.58, 0.15
    return assembled(
        [
            board((-0.14, -0.14, 0), (0.14, 0.14, 0.035), PINE),
            board((-0.018, -0.018, 0.035), (0.018, 0.018, 1.34), PINE),
            rod((0, 0, 1.34), (0, 0, 1.46), [0.014, 0.016, 0.03, 0.034, 0.016], LINEN),
            mirrored(rod((0.01, 0, 1.33), (top + 0.004, 0, high - 0.01), [0.003] * 2, STEEL), "x"),
            tube([(low, 0.226), (low, 0.23), (high, top + 0.004), (high, top)], LINEN),
        ]
    )


def mirror() -> Mesh:
    x, y, high, frame = 0.34, 0.016, 1.0, 0.06
    reach = x - frame
    return assembled(
        [
            mirrored(board((reach, -y, 0), (x, y, high), PINE), "x"),
            board((-reach, -y, 0), (reach, y, frame), PINE),
            board((-reach, -y, high - frame), (reach, y, high), PINE),
            board((-reach, 0, frame), (reach, 0.008, high - frame), GLASS, 0.001),
        ]
    )


def _knob(x: float, y: float, z: float) -> Mesh:
    return rod((x, y, z), (x, y - 0.03, z), [0.007, 0.007, 0.016, 0.016], STEEL)
