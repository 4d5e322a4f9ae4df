"""How much of an exemplar's style a target promises to take, from their summaries (section 8).

The paper adds up how well each of the target's elements is matched. What a transfer gains follows
the converse better: how much of what draws the eye on the exemplar finds a place on the target.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..edits.candidates import DOUBT
from ..geometry.arrays import Floats, unit
from ..measures.compatibility import base_kernel, similarities, to_distance
from ..measures.parameters import Preset
from .summary import Summary

UNCUT = 0.4
DECK = 0.1
"""The odds of an exchange, against a cut part's, for any other part and for a seat or top."""


@dataclass(frozen=True, eq=False)
class Prospects:
    exemplar: Summary
    preset: Preset

    def score(self, target: Summary) -> float:
        """From 0, where no part of the exemplar has a place, to 1."""
        kernel = self.preset.between(self.exemplar.frame, target.frame)
        distances = to_distance(similarities(target.graph, self.exemplar.graph, kernel))
        distances /= kernel.element_threshold
        return float(
            np.linalg.norm(self._places(target, (distances < 1) * (1 - DOUBT * distances**2)))
        )

    def outline(self, target: Summary) -> Floats:
        """(groups,) the terms of the score by the kernel without walks, which is far quicker."""
        kernel = self.preset.between(self.exemplar.frame, target.frame)
        features = target.graph.features, self.exemplar.graph.features
        alike = base_kernel(*features, kernel.node_weights, kernel.node_sigmas)
        return self._places(target, alike / kernel.node_weights.sum())

    def _places(self, target: Summary, compatibility: Floats) -> Floats:
        """(groups,) what each of the exemplar's is worth at its best place, by a table (n, m)."""
        old, new = target.parts[:, None], self.exemplar.parts
        possible = old["spare"] & (old["mounted"] == new["mounted"]) & (old["deck"] == new["deck"])
        misfit = np.abs(np.log((old["size"] + 0.05) / (new["size"] + 0.05))).mean(axis=2)
        values = possible * compatibility * np.exp(-0.35 * misfit) * np.where(old["cut"], 1, UNCUT)
        best = np.zeros(len(self._stakes))
        np.maximum.at(best, new["group"], values.max(axis=0, initial=0))
        return best * self._stakes

    @cached_property
    def _stakes(self) -> Floats:
        """(groups,) of length one: how much each of the exemplar's groups matters."""
        parts = self.exemplar.parts
        decks = parts["deck"] & (self.exemplar.frame.category == "furniture")
        stakes = np.zeros(parts["group"].max(initial=-1) + 1)
        stakes[parts["group"]] = parts["share"] * np.where(decks, DECK, 1)
        return unit(stakes)
