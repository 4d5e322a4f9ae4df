"""The labeller's network: every cell hears from those that it touches, and from all the rest."""

from collections.abc import Sequence

import numpy as np

from ..geometry.arrays import Floats
from ..layers import Array, Layers
from .clues import Clues
from .roles import ASSEMBLIES, KINDS, ROLES

WIDTH, HEADS, BLOCKS = 128, 4, 4
_SIZES = {"role": len(ROLES), "assembly": len(ASSEMBLIES), "soft": 2, "kind": len(KINDS)}
_SIZES |= {"size": 1, "upright": 1, "facing": 1}
_ENDS = np.cumsum(list(_SIZES.values()))
OUTPUTS = {name: slice(end - _SIZES[name], end) for name, end in zip(_SIZES, _ENDS, strict=True)}
"""Where each answer lies in a cell's scores. From "kind" on, they are votes on the whole model."""


def inputs(batch: Sequence[Clues]) -> tuple[Floats, Floats]:
    """Features (b, K, f), and each head's leanings (b, HEADS, K, K); short models are padded."""
    longest = max(len(each.areas) for each in batch)
    tables = [_features(each) for each in batch]
    features = np.zeros((len(batch), longest, tables[0].shape[1]), np.float32)
    leanings = np.full((len(batch), HEADS, longest, longest), -30, np.float32)
    for clues, table, padded, leaning in zip(batch, tables, features, leanings, strict=True):
        padded[: len(table)] = table
        _lean(clues, leaning[:, : len(table), : len(table)])
    return features, leanings


def _features(clues: Clues) -> Floats:
    count, size = len(clues.areas), clues.size / np.linalg.norm(clues.size)
    sides = np.tile(size, 2) + 1e-3
    extents = (size - clues.gaps[..., :3] - clues.gaps[..., 3:]).clip(0)
    middles = (clues.gaps[..., :3] - clues.gaps[..., 3:]) / sides[:3]
    tables = (
        3 * np.sqrt(clues.gaps.clip(0) / sides) - 1.5,
        np.log(extents + 0.004) / 2 + 1.2,
        middles,
        2 * np.abs(middles[..., :2]) - 1,
        np.log(clues.lengths + 0.004) / 2 + 1.5,
        2 * clues.lengths / sides - 0.5,
        2 * clues.shares - 0.6,
        4 * clues.slices,
        clues.facts,
        np.tile(np.r_[4 * size - 2, np.log(size + 0.02) + 1], (count, 1)),
    )
    return np.hstack([each.reshape(count, -1) for each in tables])


def _lean(clues: Clues, leanings: Floats) -> None:
    """The heads favor large cells, near ones, those of one loose part, and those that touch."""
    centers = ((clues.gaps[:, 0, :3] - clues.gaps[:, 0, 3:]) / 2).astype(np.float32)
    squares = (centers * centers).sum(axis=1)
    leanings[0] = np.log(clues.areas) / 2
    leanings[1] = -12 * np.sqrt((squares[:, None] + squares - 2 * centers @ centers.T).clip(0))
    leanings[2] = leanings[0] + np.float32(5) * (clues.bodies[:, None] == clues.bodies)
    leanings[3] = np.float32(5) * clues.touching


def scores(layers: Layers, features: Array, leanings: Array) -> Array:
    """(b, K, outputs) logits, laid out as in `OUTPUTS`."""
    batch, count = features.shape[:2]
    state = layers.dense("in", layers.rectify(layers.dense("clues", features, 2 * WIDTH)), WIDTH)
    for block in range(BLOCKS):
        heard = layers.normalize(state)
        queries, keys, values = (
            layers.dense(f"{name}{block}", heard, WIDTH)
            .reshape(batch, count, HEADS, -1)
            .swapaxes(1, 2)
            for name in ("queries", "keys", "values")
        )
        news = layers.attend(queries, keys, values, leanings).swapaxes(1, 2)
        state = state + layers.dense(f"news{block}", news.reshape(batch, count, WIDTH), WIDTH)
        hidden = layers.rectify(layers.dense(f"up{block}", layers.normalize(state), 2 * WIDTH))
        state = state + layers.dense(f"down{block}", hidden, WIDTH)
    return layers.dense("out", layers.normalize(state), int(_ENDS[-1]))
