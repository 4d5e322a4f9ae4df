"""The labeller: each cell's chances of each role, and the way up in which they make sense."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from scipy.special import log_expit, logsumexp, softmax

from ..analysis.orientation.heading import QUARTER, UPRIGHT, about_z
from ..geometry.arrays import Bools, Floats
from ..geometry.sampling import pick
from ..layers import Layers, load_layers
from .clues import Clues
from .network import OUTPUTS, inputs, scores

WEIGHTS = Path(__file__).parents[2] / "presets" / "parts.npz"
UPS = ("+Z", "+Y", "-Y", "+X", "-X", "-Z")
TURNS = np.array([about_z(k * QUARTER) @ UPRIGHT[up] for up, k in product(UPS, range(4))])
"""(24, 3, 3) every reading of a model: four headings for each way up."""
GLANCE = 48
MIRROR = np.diag([-1.0, 1, 1])


@dataclass(frozen=True, eq=False)
class Chances:
    """For K cells: roles (K, roles), assemblies (K, assemblies), soft (K,).

    Of the whole: its kinds, and how many meters its diagonal seems to be, whatever its units.
    """

    roles: Floats
    assemblies: Floats
    soft: Floats
    kinds: Floats
    meters: float


@dataclass(frozen=True, eq=False)
class Labeller:
    layers: Layers

    def chances(self, clues: Clues) -> Chances:
        """For a model that is upright and faces -Y. Its mirror image has a vote too."""
        found = scores(self.layers, *inputs([clues, clues.turned(MIRROR)]))
        roles, assemblies, soft = (
            softmax(found[..., OUTPUTS[name]], axis=-1).mean(axis=0)
            for name in ("role", "assembly", "soft")
        )
        votes = found.mean(axis=(0, 1))
        kinds, meters = softmax(votes[OUTPUTS["kind"]]), float(np.exp(votes[OUTPUTS["size"].start]))
        return Chances(roles, assemblies, soft[:, 1], kinds, meters)

    def sense(self, clues: Clues, ups: Bools) -> Floats:
        """(6, 4, kinds) the log chance that each of `TURNS` is right, with each kind.

        Only the `ups` (6,) are tried.
        """
        few, turns = glance(clues), TURNS.reshape(6, 4, 3, 3)[ups].reshape(-1, 3, 3)
        votes = scores(self.layers, *inputs([few.turned(turn) for turn in turns])).mean(axis=1)
        votes = votes.reshape(-1, 4, votes.shape[-1])
        upright, facing, kinds = (votes[..., OUTPUTS[n]] for n in ("upright", "facing", "kind"))
        found = np.full((6, 4, kinds.shape[-1]), -np.inf)
        found[ups] = log_expit(upright.mean(axis=1, keepdims=True)) + sum(
            each - logsumexp(each, axis, keepdims=True) for each, axis in ((facing, 1), (kinds, 2))
        )
        return found


def glance(clues: Clues) -> Clues:
    """Few enough cells to try many readings, large ones more likely than small."""
    return clues.select(pick(np.sqrt(clues.areas), GLANCE))


def load_labeller(path: Path = WEIGHTS) -> Labeller:
    return Labeller(load_layers(path.stem, path.parent))
