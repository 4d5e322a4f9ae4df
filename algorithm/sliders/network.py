"""The two convolutional networks: F2-32 for flows, and a smaller one that names a shape.

Each is written once, over `Layers`, so that training and use cannot drift apart.
"""

from dataclasses import dataclass

import numpy as np

from ..layers import Array, Layers
from .anatomy import ATTRIBUTES

WIDTHS = (16, 32, 48)
CODE = 128
READER = 96
LINE = 12
TYPICAL_MOVE = 0.02


@dataclass(frozen=True)
class FlowNetwork:
    """An encoder, dense layers, and a decoder that each stage of the encoder also feeds."""

    layers: Layers

    def flows(self, voxels: Array, extents: Array, categories: Array, points: Array) -> Array:
        """(batch, n, 5, 3) each attribute's flow at `points` (batch, n, 3), in the cube's edges.

        `extents` (batch, 3) are the shapes' sizes, and `categories` (batch, c) is one-hot.
        """
        layers = self.layers
        profiles = _profiles(layers, voxels, extents)
        facts = layers.join([extents, categories, *(p.reshape(len(p), -1) for p in profiles)])
        code, grids = self.decode(voxels, facts)
        centered = points - layers.constant(np.array([0.5, 0.5, 0]))
        seen = [layers.read(grid, points) for grid in grids[1:]]
        seen += [self._line(axis, code, profiles[axis], points) for axis in range(3)]
        places = [
            2 * centered,
            2 * centered / extents[:, None],
            2 * abs(centered) / extents[:, None],
        ]
        hidden = layers.dense("read", layers.join(seen + places), READER)
        hidden = layers.rectify(hidden + layers.dense("whole", code, READER)[:, None])
        hidden = hidden + layers.rectify(layers.dense("think", hidden, READER))
        heads = layers.dense("out", hidden, categories.shape[-1] * ATTRIBUTES * 3)
        heads = heads.reshape(*points.shape[:2], categories.shape[-1], ATTRIBUTES, 3)
        return TYPICAL_MOVE * (heads * categories[:, None, :, None, None]).sum(2)

    def decode(self, voxels: Array, facts: Array) -> tuple[Array, list[Array]]:
        """The shape's code (batch, CODE), and the decoder's grids, the coarsest first."""
        layers = self.layers
        stages = _encoded(layers, voxels)
        code = _coded(layers, stages[-1], facts)
        coarsest = stages[-1].shape
        grid = layers.dense("spread", code, int(np.prod(coarsest[1:4])) * 16)
        grid = layers.dense("widen", grid.reshape(*coarsest[:4], 16), WIDTHS[-1])
        grids = []
        for stage in reversed(range(len(WIDTHS))):
            grids.append(_refined(layers, f"decode{stage}", self.skip(grid, stages[stage])))
            if stage:
                grid = doubled(layers, f"up{stage}", grids[-1], WIDTHS[stage - 1])
        return code, grids

    def _line(self, axis: int, code: Array, profile: Array, points: Array) -> Array:
        """(batch, n, LINE) from a decoder along one axis, for what whole slices do together."""
        layers, (count, side) = self.layers, profile.shape[:2]
        line = layers.dense(f"line{axis}", code, side * LINE).reshape(count, side, LINE)
        shifts = [layers.constant(np.eye(side, k=step)) @ profile for step in range(-2, 3)]
        line = self.skip(line, layers.dense(f"profile{axis}", layers.join(shifts), LINE))
        gaps = side * points[..., axis : axis + 1] - layers.constant(np.arange(side) + 0.5)
        return layers.rectify(1 - abs(gaps)) @ layers.rectify(line)

    def skip(self, decoded: Array, encoded: Array) -> Array:
        return decoded + encoded


def name_scores(layers: Layers, voxels: Array, extents: Array, count: int) -> Array:
    """(batch, count) unnormalized logarithms of how well each name fits."""
    return layers.dense("out", _coded(layers, _encoded(layers, voxels)[-1], extents), count)


def _profiles(layers: Layers, voxels: Array, extents: Array) -> list[Array]:
    """(batch, side, 3) for each axis: how full each slice across it is, and its two silhouettes."""
    solid, side = voxels[..., 0], voxels.shape[1]
    counts = [solid.sum(axis + 1) for axis in range(3)]
    shadows = [1 - layers.rectify(1 - each) for each in counts]
    profiles = []
    for axis in range(3):
        one, other = (each for each in range(3) if each != axis)
        widths = [1 + side * extents[:, each : each + 1] for each in (one, other)]
        shares = [
            shadows[other].sum(1 + (one > axis)) / widths[0],
            shadows[one].sum(1 + (other > axis)) / widths[1],
            counts[one].sum(1 + (other > axis)) / (widths[0] * widths[1]),
        ]
        profiles.append(layers.join([each[..., None] for each in shares]))
    return profiles


def _encoded(layers: Layers, voxels: Array) -> list[Array]:
    """Three grids, each half as fine as the last."""
    stages = [_halved(layers, "down0", voxels, WIDTHS[0])]
    for stage in (1, 2):
        halved = _halved(layers, f"down{stage}", stages[-1], WIDTHS[stage])
        stages.append(_refined(layers, f"encode{stage}", halved))
    return stages


def _coded(layers: Layers, grid: Array, facts: Array) -> Array:
    narrow = layers.rectify(layers.dense("narrow", grid, 24)).reshape(len(grid), -1)
    code = layers.rectify(layers.dense("code", narrow, CODE) + layers.dense("facts", facts, CODE))
    for depth in range(2):
        code = code + layers.rectify(layers.dense(f"mix{depth}", code, CODE))
    return code


def _refined(layers: Layers, name: str, grid: Array) -> Array:
    return grid + layers.rectify(layers.convolve(name, grid))


def _halved(layers: Layers, name: str, grid: Array, width: int) -> Array:
    """A convolution of size and stride two. Each voxel is also told where it is."""
    count, side = len(grid), grid.shape[1] // 2
    blocks = grid.reshape(count, side, 2, side, 2, side, -1).swapaxes(2, 3).swapaxes(3, 5)
    mixed = layers.dense(name, blocks.reshape(count, side, side, side, -1), width)
    places = layers.constant(np.moveaxis(np.indices((side,) * 3), 0, -1) / (side - 1) - 0.5)
    return layers.rectify(mixed + layers.dense(f"{name}.place", places, width))


def doubled(layers: Layers, name: str, grid: Array, width: int) -> Array:
    """A transposed convolution of size and stride two."""
    count, side = grid.shape[:2]
    blocks = layers.dense(name, grid, 8 * width).reshape(count, side, side, side, 2, 2, -1)
    return blocks.swapaxes(3, 5).swapaxes(2, 3).reshape(count, *(2 * side,) * 3, width)
