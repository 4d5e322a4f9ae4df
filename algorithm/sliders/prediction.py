"""From points, through the network, to a lattice."""

import numpy as np
from scipy.spatial import cKDTree

from ..geometry.arrays import Floats
from ..layers import Trained, load_layers
from .lattice import Lattice
from .network import FlowNetwork
from .sight import Sight
from .voxels import SIDE, Cube

ANCHORS = 1800
"""Points at which the flow is read."""
MIRROR = np.array([-1, 1, 1])
LOOKS = np.array([(1, 1, 1), MIRROR])
"""The mean of the answers for a shape and for its mirror image is better than one."""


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
) -> Lattice:
    """The lattice of all five flows, (24, 24, 24, 5, 3), for `points` (n, 3) that face -Y.

    For a shape that is `symmetric` across x = 0, so is the lattice.
    """
    points = scattered(points, len(points))
    anchors = points[: ANCHORS // (1 + symmetric)]
    if symmetric:
        anchors = np.concatenate([anchors, anchors * MIRROR])

    sights = [
        Sight.of(Cube.around(points * each), points * each, anchors * each, category, side)
        for each in LOOKS
    ]
    answers = network.answers(Sight.together(sights)) * LOOKS[:, None, None]
    flows = Cube.around(points).edge * answers.mean(axis=0)
    if symmetric:
        flows = (flows + np.roll(flows, len(flows) // 2, axis=0) * MIRROR) / 2
    return Lattice.fit(anchors, flows)
