"""The targets: square-legged pine furniture with no ornament."""

import numpy as np

from ..geometry.material import Material
from ..geometry.mesh import Mesh
from .modelling import assembled, board, mirrored, moved, turned

PINE = Material("Pine", (0.62, 0.44, 0.25, 1.0), roughness=0.6)
STEEL = Material("Steel", (0.55, 0.55, 0.56, 1.0), metallic=1.0, roughness=0.35)

RAIL = 0.01
"""Half a rail's thickness."""


def table() -> Mesh:
    x, y, height, leg = 0.56, 0.32, 0.715, 0.03
    return assembled(
        [
            legs(x, y, height, leg),
            *rails(x, y, height - 0.085, height, leg),
            _top(x + 0.08, y + 0.07, height, 0.032),
        ]
    )


def bench() -> Mesh:
    x, y, height, leg = 0.53, 0.18, 0.425, 0.022
    seat, reach = height + 0.026, x - leg
    post = board((reach, y - leg, seat), (x + leg, y + leg, 0.9), PINE)
    slats = [
        board((-reach, y - RAIL, bottom), (reach, y + RAIL, bottom + 0.085), PINE)
        for bottom in (0.61, 0.795)
    ]
    return assembled(
        [
            legs(x, y, height, leg),
            *rails(x, y, height - 0.06, height, leg),
            _top(x + 0.04, y + 0.04, height, seat - height),
            mirrored(post, "x"),
            *slats,
        ]
    )


def stool() -> Mesh:
    half, height, leg = 0.145, 0.47, 0.019
    return assembled(
        [
            legs(half, half, height, leg),
            *rails(half, half, height - 0.055, height, leg),
            *rails(half, half, 0.125, 0.15, leg),
            _top(half + 0.04, half + 0.04, height, 0.028),
        ]
    )


def nightstand() -> Mesh:
    x, y, height, leg = 0.2, 0.16, 0.575, 0.021
    case, reach = height - 0.15, x - leg
    drawer = board(
        (0.014 - reach, -y - 0.019, case + 0.016),
        (reach - 0.014, -y - RAIL, height - 0.016),
        PINE,
    )
    middle = (case + height) / 2
    profile = np.array([(0, 0.006), (0.55, 0.006), (0.56, 0.013), (1, 0.013)])
    knob = turned((0, 0, 0), (0, -0.024, 0), profile, STEEL)
    return assembled(
        [
            legs(x, y, height, leg),
            *rails(x, y, case, height, leg),
            board((-x, -y, case + 0.002), (x, y, case + 0.012), PINE),
            drawer,
            moved(knob, (0, -y - 0.019, middle)),
            _top(x + 0.042, y + 0.042, height, 0.024),
        ]
    )


def legs(x: float, y: float, height: float, half: float) -> Mesh:
    return mirrored(board((x - half, y - half, 0), (x + half, y + half, height), PINE), "xy")


def rails(x: float, y: float, bottom: float, top: float, leg: float) -> list[Mesh]:
    """Four rails between legs that stand at (x, y) and are `2 * leg` wide."""
    return [
        mirrored(board((leg - x, y - RAIL, bottom), (x - leg, y + RAIL, top), PINE), "y"),
        mirrored(board((x - RAIL, leg - y, bottom), (x + RAIL, y - leg, top), PINE), "x"),
    ]


def _top(x: float, y: float, bottom: float, thickness: float) -> Mesh:
    return board((-x, -y, bottom), (x, y, bottom + thickness), PINE, 0.003)
