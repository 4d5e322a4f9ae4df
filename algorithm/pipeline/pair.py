"""An exemplar and a target, matched once for any number of searches and steps."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from ..assembly.finishing.locks import NO_LOCKS, Locks
from ..edits.edit import Edit
from ..edits.proposals import proposals
from ..measures.guard import Guard
from ..measures.parameters import Preset, preset_text
from ..measures.style import StyleMeasure
from ..measures.style_features import StyleFeatures
from ..parts.naming import name_of
from ..parts.shape import Shape
from ..search.motifs import as_thick, follows, motifs_of
from ..search.ranking import alternatives, least_fitness
from ..search.tabu import FIRST_TRIES, TabuSearch
from ..search.trials import Solution, Trials, Veto
from .finishing import fewest_triangles, finished
from .results import SHAPE_EDITS, Alternative, Progress, Settings, Transfer

NOTHING_TO_FINISH = "No part of the target can take a finish that it does not have already."
FINISH_IS_OFF = "Finish is the only edit, and the materials setting rules it out."
FINISH_WORDS = {"frame": "frame", "surface": "surfaces", "soft": "fabric", "metal": "hardware"}

_exemplar_features = lru_cache(maxsize=1)(StyleFeatures)
"""One exemplar serves a whole room."""


@dataclass(frozen=True, eq=False)
class Pair:
    exemplar: Shape
    target: Shape
    preset: Preset
    _shown: list[tuple[tuple[Solution, Settings, Locks], Alternative]] = field(
        default_factory=list, init=False, repr=False
    )

    @cached_property
    def trials(self) -> Trials:
        looks = _exemplar_features(self.exemplar), StyleFeatures(self.target)
        style = StyleMeasure(*looks, self.preset.style)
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
        locks: Locks = NO_LOCKS,
    ) -> Transfer:
        """Search on from `start`, or from the untouched target, and build the best results."""
        progress("Matching parts", 0.2)
        solutions, reason = self.search(settings, progress, start, allowed, veto)
        progress("Building results", 0.9)
        if solutions or not settings.refinishes:
            return Transfer(self._all_built(solutions, settings, locks), reason)
        alone = self.built(start or self.trials.start, settings, locks)
        if settings.max_triangles and alone.mesh.triangle_count > settings.max_triangles:
            return Transfer((), f"The target has over {settings.max_triangles:,} triangles.")
        return Transfer((alone,)) if alone.changes else Transfer((), reason)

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

        if not (kinds := [kind for kind in SHAPE_EDITS if kind in settings.edits]):
            return [], NOTHING_TO_FINISH if settings.refinishes else FINISH_IS_OFF
        begin = start or self.trials.start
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
        if limit and fewest_triangles(solution.assembly, [self.exemplar]) > limit:
            return f"have over {limit:,} triangles"
        return None

    def _chosen(self, solutions: list[Solution], settings: Settings) -> list[Solution]:
        best = alternatives(self.trials, solutions, settings.strength, settings.alternatives)
        final = [as_thick(each, settings.motifs, self.trials) for each in best]
        if limit := settings.max_triangles:  # Only a built result has an exact count.
            plain = replace(settings, materials="own")
            counts = (self.built(each, plain).mesh.triangle_count for each in final)
            if over := [each for each, count in zip(best, counts, strict=True) if count > limit]:
                return self._chosen([each for each in solutions if each not in over], settings)
        return final

    def _all_built(
        self, solutions: list[Solution], settings: Settings, locks: Locks
    ) -> tuple[Alternative, ...]:
        """The latest are kept, since another Strength mostly chooses among the same."""
        settings = replace(settings, strength=0, alternatives=1)
        keys = [(each, settings, locks) for each in solutions]
        kept = {key[0]: made for key, made in self._shown if key in keys}
        self._shown.clear()  # The others make room first.
        self._shown[:] = [(key, kept.get(key[0]) or self.built(*key)) for key in keys]
        return tuple(made for _, made in self._shown)

    def built(self, solution: Solution, settings: Settings, locks: Locks = NO_LOCKS) -> Alternative:
        """The solution in full detail, and with its finishes if that edit is on."""
        assembly, exemplar = solution.assembly, self.exemplar
        made = finished(assembly, [exemplar], exemplar, settings, locks)
        names = (name_of(exemplar, piece.element) for piece in assembly.pieces)
        changes = tuple(change.words for change in assembly.changes)
        return Alternative(
            made.mesh,
            self.trials.gain(solution),
            (*changes, _finish_words(made.finishes)) if made.finishes else changes,
            ("Body", *(name.removeprefix("the ").capitalize() for name in names)),
            made.parts,
            tuple(motifs_of(solution, exemplar)),
            made.origins,
            made.refinished,
            made.loans,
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


def _finish_words(finishes: tuple[str, ...]) -> str:
    """Such as "Refinish the frame, surfaces and hardware"."""
    *others, last = (FINISH_WORDS[name] for name in finishes)
    return f"Refinish the {', '.join(others)} and {last}" if others else f"Refinish the {last}"


def _reason(refusals: Counter[str]) -> str:
    if not refusals:
        return "No part of the exemplar can do the job of a part of the target."
    commonest = " or ".join(reason for reason, _ in refusals.most_common(2))
    return f"With the exemplar's parts, the target would {commonest}."
