"""Each network's loss and schedule."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..algorithm.geometry.arrays import Floats, grid
from ..algorithm.sliders.network import FlowNetwork, likely_heights
from ..algorithm.sliders.recognition import name_scores
from ..algorithm.sliders.sight import SLICES
from .batches import BATCH, Deck
from .torch_layers import Learning, descend, short_floats

RATE = 0.012
FINE_RATE = 0.004
HEIGHTS_WORTH = 0.06
PROMPTED = 0.5
"""So often the flows are asked for with the right heights, in place of the network's own."""


def flow_miss(found: Tensor, wanted: Floats) -> Tensor:
    """The mean distance from the teacher's flows, in hundredths of the cube's edge."""
    misses = 100 * (found.float() - torch.from_numpy(wanted))
    return (misses.square().sum(-1) + 1e-3).sqrt().mean()


def train_names(deck: Deck, seed: int, steps: int) -> dict[str, Floats]:
    layers = Learning(seed)

    def loss() -> Tensor:
        columns = zip(*(deck.name_example() for _ in range(BATCH)), strict=True)
        voxels, extents, named, scanned = (layers.constant(np.stack(each)) for each in columns)
        scores = name_scores(layers, voxels, extents)
        naming = functional.cross_entropy(scores[:, :-1], named, label_smoothing=0.02)
        return naming + functional.binary_cross_entropy_with_logits(scores[:, -1], scanned)

    descend(layers, loss, steps, RATE, "names", roughly=True)
    return layers.weights


def train_flows(
    deck: Deck, kinds: Sequence[str], seed: int, steps: int, start: dict[str, Floats] | None = None
) -> dict[str, Floats]:
    """From nothing, or fine-tuned from the weights in `start`."""
    layers = Learning(seed, start)
    network = FlowNetwork(layers)

    def loss() -> Tensor:
        sight, heights, wanted = deck.flow_batch(kinds)
        with short_floats():
            reading = network.read(sight)
            odds, prompted = reading.odds.float(), deck.random.random((BATCH, 1)) < PROMPTED
            own = likely_heights(odds.detach().numpy())
            found = network.flows(sight, reading, np.where(prompted, heights, own))
        gaps = SLICES * layers.constant(grid(0, 1, SLICES) - heights[..., None])
        surprise = -((-((gaps / 1.5) ** 2) / 2).softmax(-1) * odds.log_softmax(-1)).sum(-1).mean()
        return flow_miss(found, wanted) + HEIGHTS_WORTH * surprise

    descend(layers, loss, steps, FINE_RATE if start else RATE, " and ".join(kinds), roughly=True)
    return layers.weights
