"""How good a result a target promises, from its summary and the exemplar's (section 8).

The paper adds up how well each of the target's elements is matched, which favors targets with many.
Here the transfer is rehearsed, and real transfers have taught what to make of that.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.special import expit

from ..geometry.arrays import Floats
from ..measures.compatibility import kernel, to_distance
from ..measures.parameters import KernelParameters, Preset
from ..parts.graph import Graph
from .forecast import load_forecast
from .rehearsal import Lender, rehearse
from .summary import Summary
from .trials import LEAST_IMPROVEMENT


@dataclass(frozen=True, eq=False)
class Prospects:
    exemplar: Summary
    preset: Preset
    _norms: dict[KernelParameters, Floats] = field(default_factory=dict, init=False)

    def score(self, target: Summary) -> float:
        """From 0, for a target that has the style already, to 1. A half is middling."""
        return float(self.scores(self.rehearsal(target)[None])[0])

    def scores(self, rehearsals: Floats) -> Floats:
        """(k,) of rehearsals or outlines (k, d)."""
        return expit(load_forecast().standings(rehearsals)) * (rehearsals[:, 0] > LEAST_IMPROVEMENT)

    def rehearsal(self, target: Summary) -> Floats:
        """(d,) with only the exchanges that the preset finds compatible."""
        parameters = self.preset.between(self.exemplar.frame, target.frame)
        distances = to_distance(self.similarities(target.graph, parameters))
        return rehearse(self._lender, target, distances < parameters.element_threshold)

    def outline(self, target: Summary) -> Floats:
        """(d,) with all that the table of roles allows, which is far quicker."""
        return rehearse(self._lender, target)

    def similarities(self, target: Graph, parameters: KernelParameters) -> Floats:
        """(n, m) Eq. 5, with the exemplar's norms, which take the longest, found only once."""
        exemplar = self.exemplar.graph
        if parameters not in self._norms:
            self._norms[parameters] = kernel(exemplar, exemplar, parameters).diagonal()
        norms = np.outer(kernel(target, target, parameters).diagonal(), self._norms[parameters])
        return kernel(target, exemplar, parameters) / np.sqrt(norms)

    @cached_property
    def _lender(self) -> Lender:
        return Lender(self.exemplar, self.preset.style)
