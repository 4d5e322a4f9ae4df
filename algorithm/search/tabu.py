"""Tabu search (section 3 and the appendix)."""

import heapq
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ..edits.edit import Edit, Refusal
from .trials import Solution, Trials, Veto, least_improvement

FIRST_TRIES = 40
"""Edits tried on the untouched target; what they gain there guides the rest of the search."""
LATER_TRIES = 4
MOST_SEEDS = 7


@dataclass
class TabuSearch:
    """`solutions` gathers all that passed the guard, `refusals` why the others did not."""

    trials: Trials
    veto: Veto
    on_try: Callable[[int], None]
    solutions: list[Solution] = field(default_factory=list)
    refusals: Counter[str] = field(default_factory=Counter)
    _tabu: set[frozenset[Edit]] = field(default_factory=set)
    _gains: dict[Edit, float] = field(default_factory=dict)

    def run(self, start: Solution, phases: Sequence[Sequence[Edit]]) -> None:
        """Exhaust one kind of edit, then go on from the results with the next kind."""
        for edits in phases:
            seeds = [(s.distance, n, s) for n, s in enumerate(self.solutions)] + [(-1.0, -1, start)]
            heapq.heapify(seeds)
            for _ in range(MOST_SEEDS):
                if not seeds:
                    break
                for solution in self._improvements(heapq.heappop(seeds)[2], edits):
                    heapq.heappush(seeds, (solution.distance, len(self.solutions), solution))
                    self.solutions.append(solution)

    def _improvements(self, seed: Solution, edits: Sequence[Edit]) -> list[Solution]:
        def expected(edit: Edit) -> float:
            if edit.kind == "add":  # It may have had no host before.
                return edit.promise
            return self._gains.get(edit, edit.promise / 4 if seed.edits else edit.promise)

        hopeful = [
            edit
            for edit in sorted(edits, key=expected, reverse=True)
            if expected(edit) > least_improvement(seed, edit) / (1.5 if seed.edits else 2)
            and frozenset((*seed.edits, edit)) not in self._tabu
            and edit.is_open(seed.assembly)
        ]
        tries = hopeful[: LATER_TRIES if seed.edits else FIRST_TRIES]
        return [solution for edit in tries if (solution := self._attempt(seed, edit))]

    def _attempt(self, seed: Solution, edit: Edit) -> Solution | None:
        self._tabu.add(frozenset((*seed.edits, edit)))
        self.on_try(len(self._tabu))
        self._gains.setdefault(edit, 0.0)
        try:
            solution = self.trials.improved(seed, edit, self.veto)
        except Refusal as refusal:
            self.refusals[str(refusal)] += 1
            return None
        self._gains[edit] = max(self._gains[edit], seed.distance - solution.distance)
        return solution
