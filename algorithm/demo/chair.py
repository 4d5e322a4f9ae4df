"""The exemplar: a turned walnut side chair with a velvet cushion."""

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.material import Material
from ..geometry.mesh import Mesh, join
from .modelling import assembled, board, mirrored, moved, sawn, slab, turned

WALNUT = Material("Walnut", (0.17, 0.062, 0.024, 1.0), roughness=0.36)
VELVET = Material("Velvet", (0.018, 0.13, 0.125, 1.0), roughness=0.75)

X, Y = 0.205, 0.19
"""Where the legs stand."""
BLOCK = 0.024
"""Half the width of the square blocks that take the joints."""
STRETCHER, APRON, SEAT = 0.12, 0.355, 0.43
SEAT_TOP = 0.452
LEAN = 7

# Turnings, as a height and a radius in millimeters.
FOOT = [(0, 12), (5, 16), (14, 17), (22, 12), (30, 17), (42, 24), (55, 26), (68, 22), (78, 13)]
FOOT += [(83, 13), (87, 19), (92, 20), (98, 16)]
BALUSTER = [(0, 17), (6, 21), (12, 17), (15, 12), (22, 11), (27, 16), (32, 12), (60, 14)]
BALUSTER += [(95, 19), (122, 26), (140, 29), (155, 27), (167, 19), (173, 13), (181, 12)]
BALUSTER += [(187, 17), (192, 23), (198, 23), (203, 16), (211, 19)]
POST = [(0, 21), (10, 22), (18, 15), (26, 13), (32, 19), (38, 13), (50, 17), (68, 23), (90, 24)]
POST += [(130, 19), (200, 14), (270, 11), (277, 17), (284, 11), (296, 12), (304, 19), (314, 17)]
FINIAL = [(0, 17), (5, 18), (10, 10), (17, 8), (22, 14), (32, 19), (43, 18), (55, 11), (63, 5)]
FINIAL += [(69, 7), (74, 6), (78, 2)]
SPINDLE = [(0, 7), (18, 7), (24, 11), (30, 6), (44, 9), (66, 13), (90, 12), (150, 7.5), (236, 5.5)]
SPINDLE += [(243, 10), (250, 6), (265, 8), (330, 6)]
HALF_STRETCHER = [(0, 9), (30, 9), (36, 14), (42, 9), (70, 10), (125, 16), (150, 17), (165, 13)]
HALF_STRETCHER += [(172, 9), (178, 16), (185, 19)]


def chair() -> Mesh:
    seat_edge = [(SEAT, 0.008), (0.434, 0.007), (0.437, 0.001), (0.443, 0), (0.449, 0.002)]
    seat = slab((-0.245, -0.232), (0.245, 0.228), [*seat_edge, (SEAT_TOP, 0.008)], WALNUT, 0.016, 3)
    return assembled(
        [
            mirrored(moved(_leg(), (X, Y, 0)), "xy"),
            mirrored(moved(_apron(X), (0, Y + 0.008, 0)), "y"),
            mirrored(moved(_apron(Y), (X + 0.008, 0, 0), 90), "x"),
            mirrored(moved(_stretcher(X), (0, Y, STRETCHER)), "y"),
            mirrored(moved(_stretcher(Y), (X, 0, STRETCHER), 90), "x"),
            seat,
            _cushion(),
            moved(_back(), (0, Y, SEAT_TOP - 0.004), -LEAN, about=0),
        ]
    )


def _profile(turning: list) -> Floats:
    heights, radii = np.array(turning, dtype=float).T
    return np.stack([heights / heights[-1], radii / 1000], axis=1)


def _upright(turning: list, bottom: float, top: float, sides: int = 12) -> Mesh:
    return turned((0, 0, bottom), (0, 0, top), _profile(turning), WALNUT, sides)


def _block(bottom: float, top: float, half: float = BLOCK) -> Mesh:
    return board((-half, -half, bottom), (half, half, top), WALNUT, 0.004)


def _leg() -> Mesh:
    low, high = STRETCHER - BLOCK, STRETCHER + BLOCK
    return join(
        [
            _upright(FOOT, 0, low),
            _block(low, high, 0.022),
            _upright(BALUSTER, high, APRON),
            _block(APRON, SEAT),
        ]
    )


def _stretcher(reach: float) -> Mesh:
    half = _profile(HALF_STRETCHER) * (0.5, 1)
    profile = np.concatenate([half, half[-2::-1] * (-1, 1) + (1, 0)])
    end = reach - BLOCK + 0.004
    return turned((-end, 0, 0), (end, 0, 0), profile, WALNUT, 10)


def _apron(reach: float) -> Mesh:
    """An ogee arch each side of a rounded drop."""
    along = [0, 0.07, 0.14, 0.2, 0.24, 0.3, 0.4, 0.5, 0.6, 0.68, 0.74, 0.77, 0.83, 0.91, 1]
    depth = [72, 70, 63, 53, 42, 47, 46, 39, 33, 34, 40, 49, 51, 58, 68]
    x, drop = _both_sides(along, depth)
    return sawn(x * (reach - BLOCK + 0.002), SEAT - drop, np.full(len(x), SEAT), 0.018, WALNUT)


def _both_sides(along: list, millimeters: list) -> tuple[Floats, Floats]:
    """An outline from the middle (0) to one end (1), mirrored, and in meters."""
    return (
        np.r_[-np.array(along[:0:-1]), along],
        np.r_[millimeters[:0:-1], millimeters] / 1000,
    )


def _cushion() -> Mesh:
    rise = [(0, 12), (4, 3), (12, 0), (21, 2), (29, 10), (36, 28), (41, 60), (44, 105), (45, 140)]
    edge = [(SEAT_TOP + height / 1000, inset / 1000) for height, inset in rise]
    return slab((-0.218, -0.21), (0.218, 0.158), edge, VELVET, 0.04, 4)


def _back() -> Mesh:
    """Upright, with its foot at the origin."""
    rail, crest, top, half = 0.1, 0.41, 0.49, 0.02
    post = [
        _block(0, rail + 0.012, half),
        _upright(POST, rail + 0.012, crest - 0.008),
        _block(crest - 0.008, top, half),
        _upright(FINIAL, top, top + 0.078),
    ]
    reach = X - half + 0.002
    along = [0, 0.08, 0.16, 0.23, 0.28, 0.34, 0.43, 0.53, 0.63, 0.73, 0.82, 0.9, 1]
    x, rise = _both_sides(along, [128, 126, 119, 108, 95, 101, 101, 93, 79, 67, 62, 63, 70])
    arch = 0.022 * np.cos(x * np.pi / 2) ** 2
    spindle = _upright(SPINDLE, rail - 0.004, crest + 0.03, 10)
    return join(
        [
            mirrored(moved(join(post), (X, 0, 0)), "x"),
            board((-reach, -0.011, rail - 0.032), (reach, 0.011, rail), WALNUT, 0.003),
            sawn(x * reach, crest + arch, crest + rise, 0.022, WALNUT),
            *(moved(spindle, (place, 0, 0)) for place in np.linspace(-0.128, 0.128, 5)),
        ]
    )
