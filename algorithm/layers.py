"""The layers of a network, in NumPy. Training supplies the same ones in PyTorch."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .geometry.arrays import Floats

WEIGHTS = Path(__file__).parents[1] / "presets" / "flows"

Array = Any
"""NumPy's or PyTorch's. A grid is (batch, x, y, z, channels)."""


class Layers(Protocol):
    def dense(self, name: str, values: Array, width: int) -> Array:
        """Mixes the last axis into `width` channels."""

    def convolve(self, name: str, grid: Array) -> Array:
        """Over 3 x 3 x 3 voxels, into as many channels."""

    def read(self, grid: Array, points: Array) -> Array:
        """(batch, n, channels) at `points` (batch, n, 3) in the unit cube, trilinearly."""

    def attend(self, queries: Array, keys: Array, values: Array, leanings: Array) -> Array:
        """Each (batch, heads, n, d). `leanings` (batch, heads, n, n) add to the attention."""

    def normalize(self, values: Array) -> Array:
        """To a mean square of one along the last axis."""

    def rectify(self, values: Array) -> Array: ...

    def join(self, parts: Sequence[Array]) -> Array:
        """Along the last axis."""

    def constant(self, values: Floats) -> Array: ...


class Trained:
    """`weights` has a matrix for each layer, (inputs + 1, outputs), with the biases last."""

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._weights = {name: matrix.astype(np.float32) for name, matrix in weights.items()}

    def dense(self, name: str, values: Array, width: int) -> Array:
        matrix = self._weights[name]
        mixed = values.reshape(-1, len(matrix) - 1) @ matrix[:-1]
        mixed += matrix[-1]
        return mixed.reshape(*values.shape[:-1], width)

    def convolve(self, name: str, grid: Array) -> Array:
        padded = np.pad(grid, [(0, 0), (1, 1), (1, 1), (1, 1), (0, 0)])
        windows = np.moveaxis(sliding_window_view(padded, (1, 3, 3, 3, 1)), 4, -1)
        return self.dense(name, windows.reshape(*grid.shape[:-1], -1), grid.shape[-1])

    def read(self, grid: Array, points: Array) -> Array:
        side = grid.shape[1]
        places = np.clip(points * side - 0.5, 0, side - 1)
        cells = np.minimum(places.astype(int), side - 2)
        shares = (places - cells).astype(np.float32)
        batch = np.arange(len(grid))[:, None]
        return sum(
            np.where(corner, shares, 1 - shares).prod(axis=-1, keepdims=True)
            * grid[(batch, *np.moveaxis(cells + corner, -1, 0))]
            for corner in product((0, 1), repeat=3)
        )

    def attend(self, queries: Array, keys: Array, values: Array, leanings: Array) -> Array:
        scores = queries @ keys.swapaxes(-1, -2)
        scores *= queries.shape[-1] ** -0.5
        scores += leanings
        scores -= scores.max(axis=-1, keepdims=True)
        # Far below this, results are denormal, and arithmetic on them is many times slower.
        odds = np.exp(np.maximum(scores, -30, out=scores), out=scores)
        return odds @ values / odds.sum(axis=-1, keepdims=True)

    def normalize(self, values: Array) -> Array:
        return values / np.sqrt((values * values).mean(axis=-1, keepdims=True) + 1e-5)

    def rectify(self, values: Array) -> Array:
        return np.maximum(values, 0)

    def join(self, parts: Sequence[Array]) -> Array:
        return np.concatenate(parts, axis=-1)

    def constant(self, values: Floats) -> Array:
        return values.astype(np.float32)


@cache
def load_layers(name: str, folder: Path = WEIGHTS) -> Trained:
    with np.load(folder / f"{name}.npz") as stored:
        return Trained(stored)
