"""A hero: a mid-century teak armchair on splayed, tapered legs, with tweed cushions."""

from dataclasses import replace

import numpy as np

from ..geometry.material import Material
from ..geometry.mesh import Mesh, join
from .modelling import assembled, mirrored, moved, pad, rod, sawn, slab

X, Y = 0.29, 0.27
"""Half the seat."""
HIP, SEAT = 0.29, 0.328
LEAN = 10


def armchair(wood: Material, cloth: Material) -> Mesh:
    leg = rod((X + 0.02, Y + 0.04, 0), (X - 0.06, Y - 0.06, HIP), [0.011, 0.019, 0.026], wood)
    edge = [(HIP - 0.01, 0.025), (HIP + 0.02, 0), (SEAT - 0.005, 0), (SEAT, 0.004)]
    return assembled(
        [
            mirrored(_cut_level(leg), "xy"),
            slab((-X - 0.02, -Y - 0.02), (X + 0.02, Y + 0.03), edge, wood, 0.04, 4),
            pad((-0.26, -Y - 0.01, SEAT - 0.002), (0.26, Y - 0.04, 0.43), cloth, 0.04),
            moved(_back(wood, cloth), (0, Y - 0.01, SEAT - 0.008), -LEAN, about=0),
            mirrored(_arm(wood), "x"),
        ]
    )


def _cut_level(leg: Mesh) -> Mesh:
    """Sawn off along the floor."""
    vertices = leg.vertices.copy()
    vertices[vertices[:, 2] < HIP / 4, 2] = 0
    return replace(leg, vertices=vertices)


def _back(wood: Material, cloth: Material) -> Mesh:
    """Upright, with its foot at the origin."""
    along = np.linspace(-1, 1, 13)
    spindle = rod((0, 0, 0), (0, 0, 0.48), [0.007, 0.011, 0.007], wood)
    return join(
        [
            mirrored(rod((X - 0.02, 0, 0), (X - 0.02, 0, 0.5), [0.016, 0.019, 0.014], wood), "x"),
            *(moved(spindle, (place, 0, 0)) for place in np.linspace(-0.18, 0.18, 5)),
            sawn(along * (X + 0.04), 0.46 + 0.02 * along**4, 0.55 - 0.035 * along**2, 0.028, wood),
            pad((-0.25, -0.075, 0.14), (0.25, -0.008, 0.44), cloth, 0.022),
        ]
    )


def _arm(wood: Material) -> Mesh:
    edge = [(0.55, 0.01), (0.56, 0), (0.568, 0), (0.574, 0.005)]
    foot, head = (X, -0.17, SEAT - 0.008), (X + 0.005, -0.24, 0.555)
    rest = slab((X - 0.03, -0.28), (X + 0.04, 0.33), edge, wood, 0.02, 3)
    return join([rest, rod(foot, head, [0.013, 0.016, 0.021], wood)])
