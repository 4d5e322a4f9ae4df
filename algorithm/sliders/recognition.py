"""Which category a cloud of points belongs to, if any, as it stands in the room.

Points have no faces, and so no parts to tell it by.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ..geometry.arrays import Floats
from ..layers import Array, Layers, load_layers
from .grids import coded, encoded
from .names import NAMES
from .voxels import Cube, voxelize


@dataclass(frozen=True)
class Impression:
    """How likely each of `NAMES` is, and whether the points were seen from one side only."""

    chances: dict[str, float]
    scanned: bool

    @property
    def likeliest(self) -> str:
        """Of the known names."""
        return max(NAMES[:-1], key=self.chances.__getitem__)


def name_scores(layers: Layers, voxels: Array, extents: Array) -> Array:
    """(batch, names + 1) unnormalized logarithms of how well each name fits, and of a scan."""
    return layers.dense("out", coded(layers, encoded(layers, voxels)[-1], extents), len(NAMES) + 1)


def recognize(points: Floats, layers: Layers | None = None) -> Impression:
    """`points` (n, 3) have Z up, and any heading."""
    cube = Cube.around(points)
    voxels, extents = voxelize(cube.inside(points))[None], cube.extent[None].astype(np.float32)
    scores = name_scores(layers or load_layers("names"), voxels, extents)[0]
    chances = special.softmax(scores[:-1]).tolist()
    return Impression(dict(zip(NAMES, chances, strict=True)), bool(scores[-1] > 0))
