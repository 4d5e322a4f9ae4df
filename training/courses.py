"""Each network's loss and schedule."""

from collections.abc import Callable, Sequence

import numpy as np
from torch import Tensor
from torch.nn import functional

from ..algorithm.geometry.arrays import Floats
from ..algorithm.sliders.names import NAMES
from ..algorithm.sliders.network import FlowNetwork, name_scores
from ..algorithm.sliders.voxels import SIDE
from .batches import Deck
from .torch_layers import BATCH, Learning, descend

RATE = 0.012
FINE_RATE = 0.004


def batch_of(layers: Learning, example: Callable[[], tuple[Floats, ...]]) -> list[Tensor]:
    columns = zip(*(example() for _ in range(BATCH)), strict=True)
    return [layers.constant(np.stack(column)) for column in columns]


def flow_loss(
    network: FlowNetwork, layers: Learning, deck: Deck, kinds: Sequence[str], side: int = SIDE
) -> Callable[[], Tensor]:
    """The mean distance from the teacher's flows, in hundredths of the cube's edge."""

    def loss() -> Tensor:
        *given, wanted = batch_of(layers, lambda: deck.flow_example(kinds, side))
        misses = 100 * (network.flows(*given) - wanted)
        return (misses.square().sum(-1) + 1e-3).sqrt().mean()

    return loss


def train_names(deck: Deck, seed: int, steps: int) -> dict[str, Floats]:
    layers = Learning(seed)

    def loss() -> Tensor:
        voxels, extents, named, scanned = batch_of(layers, deck.name_example)
        scores = name_scores(layers, voxels, extents, len(NAMES) + 1)
        naming = functional.cross_entropy(scores[:, :-1], named, label_smoothing=0.02)
        return naming + functional.binary_cross_entropy_with_logits(scores[:, -1], scanned)

    descend(layers, loss, steps, RATE, "names")
    return layers.weights


def train_flows(
    deck: Deck, kinds: Sequence[str], seed: int, steps: int, start: dict[str, Floats] | None = None
) -> dict[str, Floats]:
    """From nothing, or fine-tuned from the weights in `start`."""
    layers = Learning(seed, start)
    loss = flow_loss(FlowNetwork(layers), layers, deck, kinds)
    descend(layers, loss, steps, FINE_RATE if start else RATE, " and ".join(kinds))
    return layers.weights
