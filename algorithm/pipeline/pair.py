"""An exemplar and a target, matched once for any number of searches and steps."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..assembly.finishing.finish import estimated_triangles, finish
from ..edits.edit import Edit
from ..edits.proposals import proposals
from ..measures.guard import Guard
from ..measures.parameters import Preset, preset_text
from ..measures.style import StyleMeasure
from ..measures.style_features import StyleFeatures
from ..parts.element import Element
from ..parts.naming import name_of
from ..parts.shape import Shape
from ..search.motifs import as_thick, follows, motifs_of
from ..search.ranking import alternatives, least_fitness
from ..search.tabu import FIRST_TRIES, TabuSearch
from ..search.trials import Solution, Trials, Veto
from .results import EDIT_KINDS, Alternative, Progress, Settings, Transfer


@dataclass(frozen=True, eq=False)
class Pair:
    exemplar: Shape
    target: Shape
    preset: Preset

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
        return proposals(self.trials.style, self.trials.guard, self.preset)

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
