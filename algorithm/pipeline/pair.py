"""An exemplar and a target, matched once for any number of searches and steps."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ..analysis.shape import Shape
from ..assembly.finish import finish
from ..edits.candidates import substitutions
from ..edits.deformations import deformations
from ..edits.edit import Edit
from ..edits.naming import name_of
from ..measures.guard import Guard
from ..measures.looks import Looks
from ..measures.parameters import Preset, preset_text
from ..measures.style import StyleMeasure
from ..search.ranking import distinct_best
from ..search.tabu import FIRST_TRIES, TabuSearch, Veto
from ..search.trials import Solution, Trials
from .results import EDIT_KINDS, Alternative, Progress, Settings, Transfer

CATEGORY_WORDS = {
    "furniture": "furniture",
    "lamp": "a lamp",
    "cutlery": "cutlery",
    "vessel": "a cup or a pot",
}


@dataclass(frozen=True, eq=False)
class Pair:
    exemplar: Shape
    target: Shape
    preset: Preset

    @property
    def mismatch(self) -> str | None:
        """Why no part of the one can suit the other, in a sentence."""
        one, other = (CATEGORY_WORDS[s.frame.category] for s in (self.exemplar, self.target))
        if one == other:
            return None
        return f"The exemplar looks like {one} and the target like {other}: no part fits."

    @cached_property
    def trials(self) -> Trials:
        style = StyleMeasure(Looks(self.exemplar), Looks(self.target), self.preset.style)
        kernel = self.preset.between(self.exemplar.frame, self.target.frame)
        return Trials(style, Guard(self.target, kernel))

    @cached_property
    def edits(self) -> list[Edit]:
        """All that are worth trying, of every kind."""
        style, guard = self.trials.style, self.trials.guard
        return [*substitutions(style, guard), *deformations(style, guard, self.preset)]

    def transfer(
        self,
        settings: Settings,
        progress: Progress,
        start: Solution | None = None,
        allowed: Callable[[Edit], bool] = lambda edit: True,
        veto: Veto = lambda solution: None,
    ) -> Transfer:
        """Search on from `start`, or from the untouched target, and build the best results."""
        if self.mismatch:
            return Transfer((), self.mismatch)
        progress("Matching parts", 0.2)
        solutions, reason = self.search(settings, progress, start, allowed, veto)
        progress("Building results", 0.9)
        return Transfer(tuple(self.built(each, settings) for each in solutions), reason)

    def search(
        self,
        settings: Settings,
        progress: Progress,
        start: Solution | None = None,
        allowed: Callable[[Edit], bool] = lambda edit: True,
        veto: Veto = lambda solution: None,
    ) -> tuple[list[Solution], str | None]:
        """The alternatives, best first, or else a sentence that says why there are none."""

        def report(tries: int) -> None:
            progress("Trying edits", 0.3 + 0.6 * min(tries / (1.5 * FIRST_TRIES), 1))

        search = TabuSearch(self.trials, veto, report)
        kinds = [kind for kind in EDIT_KINDS if kind in settings.edits]
        phases = [[e for e in self.edits if e.kind == kind and allowed(e)] for kind in kinds]
        search.run(start or self.trials.start, phases)
        best = distinct_best(search.solutions, settings.alternatives)
        return best, None if best else _reason(search.refusals)

    def built(self, solution: Solution, settings: Settings) -> Alternative:
        """The solution in full detail, with its materials."""
        assembly = solution.assembly
        mesh, face_parts = finish(assembly, self.exemplar)
        names = (name_of(self.exemplar, piece.element) for piece in assembly.pieces)
        return Alternative(
            mesh,
            self.trials.gain(solution),
            tuple(change.words for change in assembly.changes),
            ("Body", *(name.removeprefix("the ").capitalize() for name in names)),
            face_parts,
        )


_latest: list[Pair] = []


def pair_of(exemplar: Shape, target: Shape, preset: Preset) -> Pair:
    """The latest pair is kept, so that other settings for it make few trials anew."""
    for pair in _latest:
        same = pair.exemplar is exemplar and pair.target is target
        if same and preset_text(pair.preset) == preset_text(preset):
            return pair
    pair = Pair(exemplar, target, preset)
    _latest[:] = [pair]
    return pair


def _reason(refusals: Counter[str]) -> str:
    if not refusals:
        return "No part of the exemplar can do the job of a part of the target."
    commonest = " or ".join(reason for reason, _ in refusals.most_common(2))
    return f"With the exemplar's parts, the target would {commonest}."
