"""The convolutional stages over voxels, which the networks share.

Like the networks, each is written once, over `Layers`, so that training and use cannot drift apart.
"""

import numpy as np

from ..layers import Array, Layers

WIDTHS = (16, 32, 48)
CODE = 128


def encoded(layers: Layers, voxels: Array) -> list[Array]:
    """Three grids, each half as fine as the last."""
    stages = [_halved(layers, "down0", voxels, WIDTHS[0])]
    for stage in (1, 2):
        halved = _halved(layers, f"down{stage}", stages[-1], WIDTHS[stage])
        stages.append(refined(layers, f"encode{stage}", halved))
    return stages


def coded(layers: Layers, grid: Array, facts: Array) -> Array:
    narrow = layers.rectify(layers.dense("narrow", grid, 24)).reshape(len(grid), -1)
    code = layers.rectify(layers.dense("code", narrow, CODE) + layers.dense("facts", facts, CODE))
    for depth in range(2):
        code = code + layers.rectify(layers.dense(f"mix{depth}", code, CODE))
    return code


def refined(layers: Layers, name: str, grid: Array) -> Array:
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
