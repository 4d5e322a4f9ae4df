"""A hero: a painted country cupboard on cabriole legs, with paneled doors and a bare top."""

import numpy as np

from ..geometry.material import Material
from ..geometry.mesh import Mesh, join
from .modelling import assembled, board, loft, mirrored, moved, rod, sawn, slab

BRASS = Material("Brass", (0.83, 0.58, 0.22, 1.0), metallic=1.0, roughness=0.3)

X, Y = 0.39, 0.2
"""Half the case."""
HIP, TOP = 0.3, 1.14

# In millimeters. The leg's is a share of its height, how far out it swings, and its radius.
CABRIOLE = [(0, 17, 12), (0.03, 18, 19), (0.07, 17, 21), (0.13, 11, 17), (0.2, 4, 13)]
CABRIOLE += [(0.3, -1, 13), (0.42, -1, 15), (0.54, 4, 19), (0.66, 12, 25), (0.77, 18, 31)]
CABRIOLE += [(0.86, 19, 34), (0.94, 14, 32), (1, 6, 27)]
# A height and an inset.
DOOR = [(0, 0), (18, 0), (20, 3), (20, 42), (27, 46), (27, 52), (10, 62), (10, 70), (20, 95)]
EDGE = [(0, 28), (12, 20), (18, 2), (30, 0), (40, 6)]


def cupboard(paint: Material, wood: Material) -> Mesh:
    edge = [(TOP + height / 1000, inset / 1000) for height, inset in EDGE]
    return assembled(
        [
            mirrored(moved(_leg(paint), (X - 0.03, Y - 0.03, 0)), "xy"),
            board((-X, -Y, HIP), (X, Y, TOP), paint),
            moved(_apron(X, paint), (0, 0.012 - Y, 0)),
            mirrored(moved(_apron(Y, paint), (X - 0.012, 0, 0), 90), "x"),
            mirrored(_door(paint), "x"),
            slab((-X - 0.04, -Y - 0.05), (X + 0.04, Y + 0.03), edge, wood, 0.01, 2),
        ]
    )


def _leg(paint: Material) -> Mesh:
    """It swings out toward +X and +Y."""
    shares, swings, radii = np.array(CABRIOLE).T[..., None]
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    x, y = ((swings + radii * wave(angles)) / 1000 for wave in (np.cos, np.sin))
    return loft(np.stack(np.broadcast_arrays(x, y, shares * HIP), axis=-1), paint)


def _apron(reach: float, paint: Material) -> Mesh:
    along = np.linspace(-1, 1, 25)
    drop = 0.045 + 0.022 * np.cos(2 * np.pi * along)
    return sawn(along * (reach - 0.04), HIP - drop, np.full(len(along), HIP + 0.002), 0.018, paint)


def _door(paint: Material) -> Mesh:
    edge = [(height / 1000, inset / 1000) for height, inset in DOOR]
    lying = slab((0.003, HIP + 0.03), (X - 0.035, TOP - 0.03), edge, paint, 0.002)
    radii = [0.011, 0.006, 0.013, 0.014, 0.007]
    knob = rod((0.032, -Y - 0.018, 0.76), (0.032, -Y - 0.05, 0.76), radii, BRASS)
    return join([moved(lying, (0, -Y, 0), 90, about=0), knob])
