"""The flow network: voxels for the whole, slices for thin members, and each place's neighbors."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ..geometry.arrays import Floats, grid
from ..layers import Array, Layers
from .anatomy import ATTRIBUTES
from .grids import CODE, WIDTHS, doubled, encoded
from .sight import SLICES, Sight

LINE = 32
TOKEN = 64
HEADS = 2
RUN = 8
"""This many slices make one token."""
READER = 96
TYPICAL_MOVE = 0.02


@dataclass(frozen=True, eq=False)
class Reading:
    """What the network makes of a batch of shapes, before it is asked about any place.

    code: (batch, CODE). grid: (batch, 8, 8, 8, d). lines: (batch, 3, SLICES, LINE).
    odds: (batch, 2, SLICES) unnormalized logarithms of where each of `Anatomy.heights` is.
    """

    code: Array
    grid: Array
    lines: Array
    odds: Array


def likely_heights(odds: Floats) -> Floats:
    """(..., 2) the medians, as shares of the shape's height."""
    chances = special.softmax(odds, axis=-1)
    before = np.cumsum(chances, axis=-1) - chances
    return ((0.5 - before) / (chances + 1e-9)).clip(0, 1).mean(axis=-1)


@dataclass(frozen=True)
class FlowNetwork:
    """Encoders of the voxels and of the slices, attention among them, and a decoder for each."""

    layers: Layers

    def answers(self, looks: Sight) -> Floats:
        """`flows` for several looks at one shape, which agree on its heights first."""
        reading = self.read(looks)
        odds = np.broadcast_to(reading.odds.mean(axis=0), reading.odds.shape)
        return self.flows(looks, reading, likely_heights(odds))

    def read(self, sight: Sight) -> Reading:
        layers, count = self.layers, len(sight.voxels)
        sizes = np.c_[sight.extents, np.log(sight.extents)]
        facts = layers.constant(np.c_[sizes, sight.traits, sight.categories])
        stages, lines = encoded(layers, layers.constant(sight.voxels)), self._lines(sight, facts)
        runs = self._placed("runs", lines.reshape(count, 3, -1, RUN * LINE), TOKEN)
        runs = runs + layers.rectify(self._along("run", layers.normalize(runs), 1))
        kinds = layers.dense("facts", facts, TOKEN), runs, layers.dense("cells", stages[-1], TOKEN)
        tokens = layers.join([each.reshape(count, -1) for each in kinds]).reshape(count, -1, TOKEN)
        tokens = layers.normalize(self._attended("second", self._attended("first", tokens)))

        summary = layers.join([tokens[:, 0], tokens.mean(1), facts])
        code = layers.rectify(layers.dense("code", summary, CODE))
        code = code + layers.rectify(layers.dense("mix", code, CODE))
        end = 1 + 3 * SLICES // RUN
        cells = tokens[:, end:].reshape(*stages[-1].shape[:4], TOKEN)
        lines = self._decoded(lines, tokens[:, 1:end].reshape(runs.shape), code)
        odds = layers.dense("heights", lines[:, 2], 2).swapaxes(1, 2)
        return Reading(code, stages[1] + doubled(layers, "up", cells, WIDTHS[1]), lines, odds)

    def flows(self, sight: Sight, reading: Reading, heights: Floats) -> Array:
        """(batch, n, 5, 3) in the cube's edges, given the `heights` (batch, 2) as shares."""
        layers, (count, asked) = self.layers, sight.places.shape[:2]
        sizes = np.c_[heights, np.diff(heights)] * sight.extents[:, 2:]
        told = layers.constant(np.c_[2 * heights, sizes * (2, 2, 4), sight.extents])
        whole = layers.join([reading.code, layers.rectify(layers.dense("told", told, 32))])
        on_lines = layers.constant(_hats(sight.shares.swapaxes(1, 2))) @ reading.lines
        seen = [
            on_lines.swapaxes(1, 2).reshape(count, asked, -1),
            layers.read(reading.grid, layers.constant(sight.places)),
            layers.constant(_whereabouts(sight, heights)),
        ]
        hidden = layers.dense("read", layers.join(seen), READER)
        hidden = layers.rectify(hidden + layers.dense("whole", whole, READER)[:, None])
        for depth in range(2):  # Flows are products, such as of a height and a way outward.
            gate = layers.dense(f"gate{depth}", hidden, READER)
            gate = 0.5 + 0.3 * (gate + layers.dense(f"lean{depth}", whole, READER)[:, None])
            hidden = hidden + gate * layers.rectify(layers.dense(f"think{depth}", hidden, READER))
        return by_category(layers, hidden, sight.categories)

    def _lines(self, sight: Sight, facts: Array) -> Array:
        layers = self.layers
        lines = self._placed("slices", _beside(layers, layers.constant(sight.slices), 1), LINE)
        lines = layers.rectify(lines + layers.dense("size", facts, LINE)[:, None, None])
        return lines + layers.rectify(self._along("line", lines, 2))

    def _decoded(self, lines: Array, runs: Array, code: Array) -> Array:
        layers = self.layers
        told = layers.dense("spread", code, TOKEN)[:, None, None]
        runs = runs + layers.rectify(self._along("rerun", runs, 1) + told)
        lines = lines + layers.dense("split", runs, RUN * LINE).reshape(lines.shape)
        for step in (3, 1):
            lines = lines + layers.rectify(self._along(f"reline{step}", lines, step))
        return lines

    def _attended(self, name: str, tokens: Array) -> Array:
        layers, (count, length) = self.layers, tokens.shape[:2]
        mixed = layers.dense(f"{name}.ask", layers.normalize(tokens), 3 * TOKEN)
        mixed = mixed.reshape(count, length, 3, HEADS, -1).swapaxes(1, 3)
        even = layers.constant(np.zeros((length, length)))
        heard = layers.attend(mixed[:, :, 0], mixed[:, :, 1], mixed[:, :, 2], even)
        heard = heard.swapaxes(1, 2).reshape(tokens.shape)
        tokens = tokens + layers.dense(f"{name}.hear", heard, TOKEN)
        wide = layers.rectify(layers.dense(f"{name}.widen", layers.normalize(tokens), 2 * TOKEN))
        return tokens + layers.dense(f"{name}.narrow", wide, TOKEN)

    def _along(self, name: str, lines: Array, step: int) -> Array:
        """A convolution of size three, whose taps are `step` apart. All axes share it."""
        return self.layers.dense(name, _beside(self.layers, lines, step), lines.shape[-1])

    def _placed(self, name: str, lines: Array, width: int) -> Array:
        """A dense layer that is also told each entry's axis, and its place along it."""
        layers, at = self.layers, grid(-1, 1, lines.shape[2])
        own = np.c_[at, np.abs(at), (8 * np.abs(at) - 7).clip(0), np.ones(len(at))]
        places = layers.constant(np.kron(np.eye(3), own).reshape(3, len(at), -1))
        return layers.dense(name, lines, width) + layers.dense(f"{name}.place", places, width)


def by_category(layers: Layers, hidden: Array, categories: Floats) -> Array:
    """(batch, n, 5, 3) the flows, from each shape's own category's output layer."""
    heads = layers.dense("out", hidden, categories.shape[1] * ATTRIBUTES * 3)
    own = np.kron(categories[..., None], TYPICAL_MOVE * np.eye(ATTRIBUTES * 3)[None])
    return (heads @ layers.constant(own)).reshape(*hidden.shape[:2], ATTRIBUTES, 3)


def _beside(layers: Layers, lines: Array, step: int) -> Array:
    """(..., n, 3d) each entry of `lines` (..., n, d) with those `step` before and after it."""
    flat, skip = lines.reshape(*lines.shape[:2], -1), step * lines.shape[-1]
    margin = 0 * flat[..., :skip]
    shifted = layers.join([margin, flat[..., :-skip]]), layers.join([flat[..., skip:], margin])
    return layers.join([lines, *(each.reshape(lines.shape) for each in shifted)])


def _hats(shares: Floats) -> Floats:
    """(..., SLICES) the weights that read a line at `shares` (...), linearly."""
    places = (shares[..., None] * SLICES - 0.5).clip(0, SLICES - 1.001)
    below, weights = places.astype(int), np.zeros((*shares.shape, SLICES), dtype=np.float32)
    np.put_along_axis(weights, below, 1 + below - places, -1)
    np.put_along_axis(weights, below + 1, places - below, -1)
    return weights


def _whereabouts(sight: Sight, heights: Floats) -> Floats:
    """(batch, n, d) each place's neighborhoods, and where it is in the box and between heights."""
    levels = np.pad(heights, [(0, 0), (1, 1)], constant_values=(0, 1))[:, None]
    ramps = (sight.shares[..., 2:] - levels[..., :3]) / (np.diff(levels).clip(0) + 0.01)
    ramps, at = 2 * ramps.clip(0, 1) - 1, 2 * sight.shares - (1, 1, 0)
    parts = [sight.nearby, at, np.abs(at), at**2, at * sight.extents[:, None], ramps, 1 - ramps**2]
    return np.concatenate(parts, axis=-1, dtype=np.float32)
