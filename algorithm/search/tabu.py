"""Tabu search (section 3 and the appendix)."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ..assembly.refusal import Refusal
from ..edits.edit import Edit
from .trials import Solution, Trials, Veto, least_improvement

FIRST_TRIES = 40
"""Edits tried on the best solution so far; what they gain there guides the rest of a phase."""
MOST_SEEDS = 2


@dataclass
class TabuSearch:
    """`solutions` gathers all that passed the guard, `refusals` why the others did not."""

    trials: Trials
    veto: Veto
    on_try: Callable[[int], None]
    first_tries: int = FIRST_TRIES
    solutions: list[Solution] = field(default_factory=list)
    refusals: Counter[str] = field(default_factory=Counter)
    _tabu: set[frozenset[Edit]] = field(default_factory=set)

    def run(self, start: Solution, phases: Sequence[Sequence[Edit]]) -> None:
        """Exhaust one kind of edit, then go on from the best result with the next kind."""
        for edits in phases:
            best = min(self.solutions, key=lambda each: each.distance, default=start)
            hopeful = (e for e in edits if e.promise > least_improvement(best, e) / 2)
            ranked = sorted(hopeful, key=lambda edit: -edit.promise)[: self.first_tries]
            found = filter(None, (self._attempt(best, edit) for edit in ranked))
            seeds = sorted(found, key=lambda each: each.distance)
            self._climb(seeds, [seed.edits[-1] for seed in seeds])

    def _climb(self, seeds: list[Solution], edits: list[Edit]) -> None:
        """From each of the best seeds that no earlier climb passed, by every edit that helps."""
        passed: set[Edit] = set()
        for _ in range(MOST_SEEDS):
            if (solution := next((s for s in seeds if s.edits[-1] not in passed), None)) is None:
                return
            for edit in edits:
                solution = self._attempt(solution, edit) or solution
            passed.update(solution.edits)

    def _attempt(self, seed: Solution, edit: Edit) -> Solution | None:
        edits = frozenset((*seed.edits, edit))
        if edit in seed.edits or edits in self._tabu or not edit.is_open(seed.assembly):
            return None
        self._tabu.add(edits)
        self.on_try(len(self._tabu))
        try:
            self.solutions.append(self.trials.improved(seed, edit, self.veto))
        except Refusal as refusal:
            self.refusals[str(refusal)] += 1
            return None
        return self.solutions[-1]
