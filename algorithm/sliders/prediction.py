"""From points, through voxels and the network, to a lattice."""

import numpy as np
from scipy.spatial import cKDTree

from ..geometry.arrays import Floats
from ..layers import Trained, load_layers
from .lattice import Lattice
from .names import CATEGORIES
from .network import FlowNetwork
from .voxels import SIDE, Cube, voxelize

ANCHORS = 300
"""Points at which the flow is read, for each stretch: a surer flow bears a closer fit."""
MIRROR = np.array([-1, 1, 1])
STRETCHES = np.array(
    [(1, 1, 1), MIRROR, (1.05, 1.05, 1), (-0.95, 0.95, 1), (1.03, 0.96, 1), (-0.97, 1.04, 1)]
)
"""Each lays the voxels differently over a shape, and the mean of the answers is better than one."""


def one_hot(category: str) -> Floats:
    return np.array([category == each for each in CATEGORIES], dtype=np.float32)


def shipped(category: str, kind: str) -> Trained:
    """The weights for this kind of input; furniture meshes have their own."""
    return load_layers("furniture" if (category, kind) == ("furniture", "mesh") else kind)


def scattered(points: Floats, most: int) -> Floats:
    """At most this many of the points, whatever order they were in."""
    return points[np.random.default_rng(0).permutation(len(points))[:most]]


def without_strays(points: Floats) -> Floats:
    """Less the lone points that a scanner adds, one of which would shrink the shape in its cube."""
    gaps = cKDTree(points).query(points, [5])[0][:, 0]
    return points[gaps <= 4 * np.quantile(gaps, 0.9)]


def predict(
    network: FlowNetwork,
    points: Floats,
    category: str,
    symmetric: bool = False,
    side: int = SIDE,
    stretches: Floats = STRETCHES,
) -> Lattice:
    """The lattice of all five flows, (24, 24, 24, 5, 3), for `points` (n, 3) that face -Y.

    For a shape that is `symmetric` across x = 0, so is the lattice.
    """
    anchors = scattered(points, ANCHORS * len(stretches) // (1 + symmetric))
    if symmetric:
        anchors = np.concatenate([anchors, anchors * MIRROR])

    def answer(stretch: Floats) -> Floats:
        cube = Cube.around(points * stretch)
        voxels, asked = (
            voxelize(cube.inside(points * stretch), side),
            cube.inside(anchors * stretch),
        )
        given = voxels, cube.extent.astype(np.float32), one_hot(category), asked
        return network.flows(*(each[None] for each in given))[0] * cube.edge / stretch

    flows = np.mean([answer(each) for each in stretches], axis=0)
    if symmetric:
        flows = (flows + np.roll(flows, len(flows) // 2, axis=0) * MIRROR) / 2
    return Lattice.fit(anchors, flows)
