"""Fits the labeller's network to examples."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import cross_entropy, softplus

from ...algorithm.geometry.arrays import Floats
from ...algorithm.parts.clues import Clues
from ...algorithm.parts.labeller import MIRROR, TURNS, glance
from ...algorithm.parts.network import OUTPUTS, inputs, scores
from ..torch_layers import Learning, descend, short_floats
from .examples import Example

BATCH, POSED = 16, 10
RATE = 0.012
CELLS = 128
"""Of a model's cells at a time, which is quicker, and teaches it not to lean on any one."""
FORGETTING = 0.1
GENERATED_SHARE = 0.35


def train(
    real: Sequence[Example], generated: Sequence[Example], steps: int, seed: int
) -> dict[str, Floats]:
    random, layers = np.random.default_rng(seed), Learning(seed)
    torch.manual_seed(seed)

    def draw() -> Example:
        pile = generated if generated and random.random() < GENERATED_SHARE else real
        example = pile[random.integers(len(pile))]
        clues = example.clues.turned(MIRROR) if random.random() < 0.5 else example.clues
        return replace(example, clues=clues)

    def answers(batch: Sequence[Clues]) -> Tensor:
        features, leanings = map(torch.from_numpy, inputs(batch))
        features = features * (torch.rand(len(batch), 1, features.shape[2]) > FORGETTING)
        with short_floats():
            return scores(layers, features / (1 - FORGETTING), leanings).float()

    def loss() -> Tensor:
        batch = [draw() for _ in range(BATCH)]
        few = [_some_cells(each, random) for each in batch]
        readings = [each for example in batch[:POSED] for each in _readings(example, random)]
        kinds = torch.tensor([each.kind for each in batch])
        return _part_loss(answers([each.clues for each in few]), few, kinds) + 0.3 * _reading_loss(
            answers(readings).mean(dim=1).reshape(POSED, 3, -1), kinds[:POSED]
        )

    descend(layers, loss, steps, RATE, "parts")
    return layers.weights


def _some_cells(example: Example, random: Generator) -> Example:
    cells = np.resize(random.permutation(len(example.votes)), CELLS)
    return replace(example, clues=example.clues.select(cells), votes=example.votes[cells])


def _readings(example: Example, random: Generator) -> list[Clues]:
    """A glance at it as it stands, facing another way, and tipped over."""
    right = glance(example.clues.select(random.permutation(len(example.votes))))
    return [right, *(right.turned(TURNS[random.integers(*span)]) for span in ((1, 4), (4, 24)))]


def _part_loss(answers: Tensor, batch: Sequence[Example], kinds: Tensor) -> Tensor:
    votes = torch.from_numpy(np.stack([each.votes for each in batch]))
    total = 0.1 * cross_entropy(answers[..., OUTPUTS["kind"]].mean(dim=1), kinds)
    sizes = torch.tensor([each.meters for each in batch]).log()
    misses = answers[..., OUTPUTS["size"].start].mean(dim=1) - sizes.nan_to_num()
    total = total + 0.3 * (misses.abs() * sizes.isfinite()).mean()
    for name, weight in (("role", 1.0), ("assembly", 0.4), ("soft", 0.3)):
        wanted, logs = votes[..., OUTPUTS[name]], answers[..., OUTPUTS[name]].log_softmax(dim=-1)
        total = total - weight * (wanted * logs).sum() / wanted.sum()
    return total


def _reading_loss(answers: Tensor, kinds: Tensor) -> Tensor:
    """`answers` (b, 3, outputs) are for the `_readings`."""
    upright, facing = (answers[..., OUTPUTS[name].start] for name in ("upright", "facing"))
    standing = softplus(-upright[:, :2]).mean() + softplus(upright[:, 2]).mean()
    kind = cross_entropy(answers[:, 0, OUTPUTS["kind"]], kinds)
    return standing + softplus(facing[:, 1] - facing[:, 0]).mean() + 0.3 * kind
