"""How much of an exemplar's style a target promises to take, from their summaries (section 8).

The paper adds up how well each of the target's elements is matched. What a transfer gains follows
the converse better: how much of what draws the eye on the exemplar, and is new to the target,
finds a place there.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..geometry.arrays import Floats, Ints, unit
from ..measures.compatibility import affinities, base_kernel, kernel, to_distance
from ..measures.parameters import STYLE_TERMS, KernelParameters, Preset
from ..parts.graph import Graph
from ..parts.roles import DECKS
from .summary import Summary

DECK = 0.3
"""The odds of an exchange, against any other part's, for a seat or a top."""
MISFIT = 0.7
"""The odds fall with this power of the stretch that a part needs."""


@dataclass(frozen=True, eq=False)
class Prospects:
    exemplar: Summary
    preset: Preset
    _norms: dict[KernelParameters, Floats] = field(default_factory=dict, init=False)

    def score(self, target: Summary) -> float:
        """From 0, where no part of the exemplar has a place, to 1."""
        parameters = self.preset.between(self.exemplar.frame, target.frame)
        distances = to_distance(self.similarities(target.graph, parameters))
        compatibility = np.maximum(1 - (distances / parameters.element_threshold) ** 2, 0)
        return float(np.linalg.norm(self._terms(target, compatibility)))

    def similarities(self, target: Graph, parameters: KernelParameters) -> Floats:
        """(n, m) Eq. 5, with the exemplar's norms, which take the longest, found only once."""
        exemplar = self.exemplar.graph
        if parameters not in self._norms:
            self._norms[parameters] = kernel(exemplar, exemplar, parameters).diagonal()
        norms = np.outer(kernel(target, target, parameters).diagonal(), self._norms[parameters])
        return kernel(target, exemplar, parameters) / np.sqrt(norms)

    def outline(self, target: Summary) -> Floats:
        """(groups,) the terms of the score by the kernel without walks, which is far quicker."""
        parameters = self.preset.between(self.exemplar.frame, target.frame)
        features = target.graph.features, self.exemplar.graph.features
        alike = base_kernel(*features, parameters.node_weights, parameters.node_sigmas)
        return self._terms(target, alike / parameters.node_weights.sum())

    def _terms(self, target: Summary, compatibility: Floats) -> Floats:
        """(groups,) what each of the exemplar's is worth at its best place, by a table (n, m)."""
        old, new = target.parts[:, None], self.exemplar.parts
        possible = affinities(
            *(each[["job", "certainty"]].tolist() for each in (target.parts, new))
        )
        stretch = np.abs(np.log(old["size"] + 0.05) - np.log(new["size"] + 0.05)).mean(axis=2)
        odds = possible * compatibility * np.exp(-MISFIT * stretch)
        best = np.zeros(len(self._stakes))
        np.maximum.at(best, new["group"], odds.max(axis=0, initial=0))
        return best * self._stakes * self._novelty(target)

    def _novelty(self, target: Summary) -> Floats:
        """(groups,) from 0 for a look that the target has already, to 1."""
        style = self.preset.style
        weights, ceilings = (
            np.array([table[name] for name in STYLE_TERMS], np.float32)
            for table in (style.weights, style.ceilings)
        )
        old, new = (each.parts["looks"][_leaders(each)] for each in (target, self.exemplar))
        distances = np.minimum(np.abs(old[:, None] - new).mean(axis=3) / ceilings, 1) @ weights
        return (distances / style.match_threshold).min(axis=0, initial=1)

    @cached_property
    def _stakes(self) -> Floats:
        """(groups,) of length one: how much each of the exemplar's groups matters."""
        parts = self.exemplar.parts[_leaders(self.exemplar)]
        decks = np.isin(parts["job"], DECKS)
        return unit(parts["share"] * np.where(decks, DECK, 1))


def _leaders(summary: Summary) -> Ints:
    return np.unique(summary.parts["group"], return_index=True)[1]
