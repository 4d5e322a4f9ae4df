"""From points, through voxels and the network, to a lattice."""

import numpy as np
from scipy.spatial import cKDTree

from ..geometry.arrays import Floats
from .lattice import Lattice
from .names import CATEGORIES
from .network import FlowNetwork
from .voxels import SIDE, Cube, voxelize

ANCHORS = 600
"""Points at which the flow is read."""
MIRROR = np.array([-1, 1, 1])


def one_hot(category: str) -> Floats:
    return np.array([category == each for each in CATEGORIES], dtype=np.float32)


def scattered(points: Floats, most: int) -> Floats:
    """At most this many of the points, whatever order they were in."""
    return points[np.random.default_rng(0).permutation(len(points))[:most]]


def without_strays(points: Floats) -> Floats:
    """Less the lone points that a scanner adds, one of which would shrink the shape in its cube."""
    gaps = cKDTree(points).query(points, [5])[0][:, 0]
    return points[gaps <= 4 * np.quantile(gaps, 0.9)]


def predict(
    network: FlowNetwork, points: Floats, category: str, symmetric: bool = False, side: int = SIDE
) -> Lattice:
    """The lattice of all five flows, (24, 24, 24, 5, 3), for `points` (n, 3) that face -Y.

    The network also sees the mirror image, and both answers count. For a shape that is
    `symmetric` across x = 0, so is the lattice.
    """
    cube = Cube.around(points)
    anchors = scattered(points, ANCHORS)
    if symmetric:
        anchors = np.concatenate([anchors, anchors * MIRROR])
    seen, asked = (
        np.stack([inside, inside * MIRROR + (1, 0, 0)]).astype(np.float32)
        for inside in (cube.inside(points), cube.inside(anchors))
    )
    voxels = np.stack([voxelize(each, side) for each in seen])
    extents, names = (
        np.tile(each, (2, 1)).astype(np.float32) for each in (cube.extent, one_hot(category))
    )
    direct, mirrored = network.flows(voxels, extents, names, asked)
    flows = cube.edge * (direct + mirrored * MIRROR) / 2
    if symmetric:
        flows = (flows + np.roll(flows, len(flows) // 2, axis=0) * MIRROR) / 2
    return Lattice.fit(anchors, flows)
