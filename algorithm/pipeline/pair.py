"""An exemplar and a target, matched once for any number of searches and steps."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..analysis.element import Element
from ..analysis.shape import Shape
from ..assembly.finishing.finish import estimated_triangles, finish
from ..edits.candidates import substitutions
from ..edits.edit import Edit
from ..edits.naming import name_of
from ..edits.ornaments.add import additions
from ..edits.ornaments.remove import removals
from ..edits.treatments.proposals import deformations
from ..measures.guard import Guard
from ..measures.parameters import Preset, preset_text
from ..measures.style import StyleMeasure
from ..measures.style_features import StyleFeatures
from ..search.motifs import as_thick, follows, motifs_of
from ..search.ranking import alternatives, least_fitness
from ..search.tabu import FIRST_TRIES, TabuSearch
from ..search.trials import Solution, Trials, Veto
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
        style = StyleMeasure(
            StyleFeatures(self.exemplar), StyleFeatures(self.target), self.preset.style
        )
        kernel = self.preset.between(self.exemplar.frame, self.target.frame)
        return Trials(style, Guard(self.target, kernel))

    @cached_property
    def edits(self) -> list[Edit]:
        """All that are worth trying, of every kind."""
        style, guard = self.trials.style, self.trials.guard
        return [
            *substitutions(style, guard),
            *deformations(style, guard, self.preset),
            *additions(style),
            *removals(style),
        ]

    def transfer(
        self,
        settings: Settings,
        progress: Progress,
        start: Solution | None = None,
        allowed: Callable[[Edit], bool] = lambda edit: True,
        veto: Veto = lambda solution: None,
        locked: Sequence[Element] = (),
    ) -> Transfer:
        """Search on from `start`, or from the untouched target, and build the best results."""
        if self.mismatch:
            return Transfer((), self.mismatch)
        progress("Matching parts", 0.2)
        solutions, reason = self.search(settings, progress, start, allowed, veto)
        progress("Building results", 0.9)
        return Transfer(tuple(self.built(each, settings, locked) for each in solutions), reason)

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

        def any_veto(solution: Solution) -> str | None:
            return self.objection(solution, settings, len(begin.edits)) or veto(solution)

        begin = start or self.trials.start
        kinds = [kind for kind in EDIT_KINDS if kind in settings.edits]
        # A piece that cannot have the room's parts is still restyled.
        for motifs in dict.fromkeys((settings.motifs, ())):
            edits = [e for e in self.edits if allowed(e) and follows(e, motifs, self.exemplar)]
            search = TabuSearch(self.trials, any_veto, report)
            search.run(begin, [[edit for edit in edits if edit.kind == kind] for kind in kinds])
            if best := self._chosen(search.solutions, settings):
                return best, None
        return [], _reason(search.refusals)

    def objection(self, solution: Solution, settings: Settings, given: int = 0) -> str | None:
        """Why the settings rule a solution out. Its first `given` edits are the user's choice."""
        changes = solution.assembly.changes[given:]
        if any(change.fitness < least_fitness(settings.strength) for change in changes):
            return "get parts that do not suit it"
        limit = settings.max_triangles
        if limit and estimated_triangles(solution.assembly, self.exemplar) > limit:
            return f"have over {limit:,} triangles"
        return None

    def _chosen(self, solutions: list[Solution], settings: Settings) -> list[Solution]:
        best = alternatives(solutions, settings.strength, settings.alternatives)
        final = [as_thick(each, settings.motifs, self.trials) for each in best]
        if limit := settings.max_triangles:  # Only a built result has an exact count.
            counts = (self.built(each, settings).mesh.triangle_count for each in final)
            if over := [each for each, count in zip(best, counts, strict=True) if count > limit]:
                return self._chosen([each for each in solutions if each not in over], settings)
        return final

    def built(
        self, solution: Solution, settings: Settings, locked: Sequence[Element] = ()
    ) -> Alternative:
        """The solution in full detail, with its materials; `locked` elements keep their own."""
        assembly, exemplar = solution.assembly, self.exemplar
        mesh, face_parts, origins = finish(
            assembly, exemplar, settings.materials, settings.keep_dimensions, locked
        )
        names = (name_of(exemplar, piece.element) for piece in assembly.pieces)
        return Alternative(
            mesh,
            self.trials.gain(solution),
            tuple(change.words for change in assembly.changes),
            ("Body", *(name.removeprefix("the ").capitalize() for name in names)),
            face_parts,
            tuple(motifs_of(solution, exemplar)),
            origins,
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
