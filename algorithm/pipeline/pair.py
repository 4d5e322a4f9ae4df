"""A style, of one exemplar or several, and a target: matched once for any number of searches."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from ..assembly.finishing.locks import NO_LOCKS, Locks
from ..edits.candidates import conceivable
from ..edits.edit import Edit
from ..edits.proposals import proposals
from ..measures.guard import Guard
from ..measures.parameters import Preset, preset_text
from ..measures.style import MixedMeasure, StyleMeasure
from ..measures.style_features import StyleFeatures
from ..parts.aspects import FINISH
from ..parts.shape import Shape
from ..search.motifs import as_thick, follows
from ..search.offers import best_offer, offers
from ..search.ranking import alternatives, least_fitness
from ..search.tabu import FIRST_TRIES, TabuSearch
from ..search.trials import Solution, Trials, Veto
from .building import built
from .finishing import fewest_triangles
from .mix import Mix
from .results import SHAPE_EDITS, Alternative, Progress, Settings, Transfer

NOTHING_TO_FINISH = "It has the exemplar's finishes already. Allow other edits to change its shape."
FINISH_IS_OFF = "Finish is the only edit, and the materials setting rules it out. Change either."
NO_MATCH = "It has no part like one of the exemplar's. Try another exemplar, or set its class."

_exemplar_features = lru_cache(maxsize=4)(StyleFeatures)
"""The same few exemplars serve a whole room."""


@dataclass(frozen=True, eq=False)
class Pair:
    mix: Mix
    target: Shape
    preset: Preset
    _shown: list[tuple[tuple[Solution, Settings, Locks], Alternative]] = field(
        default_factory=list, init=False, repr=False
    )

    @cached_property
    def preset_text(self) -> str:
        return preset_text(self.preset)

    @cached_property
    def measures(self) -> dict[Shape, StyleMeasure]:
        """By exemplar."""
        own, parameters = StyleFeatures(self.target), self.preset.style
        return {e: StyleMeasure(_exemplar_features(e), own, parameters) for e in self.mix.exemplars}

    @cached_property
    def trials(self) -> Trials:
        first, *others = self.measures.values()
        style = MixedMeasure((first, *others)) if others else first
        return Trials(style, self._guard(first.exemplar.shape))

    @cached_property
    def edits(self) -> list[Edit]:
        """All that are worth trying, of every kind. A loose part is there to be used."""
        found: list[Edit] = []
        for exemplar, measure in self.measures.items():
            found += conceivable(measure) if exemplar.is_loose_part else ()
            found += proposals(measure, self._guard(exemplar), self.preset)
        return list(dict.fromkeys(found))

    @cached_property
    def candidates(self) -> list[Edit]:
        """Those, and the exchanges that score too low to be tried unasked."""
        others = (edit for each in self.measures.values() for edit in conceivable(each))
        return list(dict.fromkeys((*self.edits, *others)))

    def transfer(
        self,
        settings: Settings,
        progress: Progress,
        allowed: Callable[[Edit], bool] = lambda edit: True,
        veto: Veto = lambda solution: None,
        locks: Locks = NO_LOCKS,
    ) -> Transfer:
        """Search, and build the best results."""
        progress("Matching parts", 0.2)
        start, unmet = self.with_given(self.trials.start, settings, allowed, veto)
        solutions, reason = self.search(settings, progress, start, allowed, veto)
        progress("Building results", 0.9)
        if solutions or not settings.refinishes:
            return Transfer(self._all_built(solutions, settings, locks), unmet or reason)
        alone = built(self.mix, self.trials, self.trials.start, settings, locks)
        if settings.max_triangles and alone.mesh.triangle_count > settings.max_triangles:
            limit = f"{settings.max_triangles:,} triangles"
            return Transfer((), f"It has over {limit} as it is. Raise the limit.")
        return Transfer((alone,), unmet) if alone.changes else Transfer((), unmet or reason)

    def with_given(
        self, start: Solution, settings: Settings, allowed: Callable[[Edit], bool], veto: Veto
    ) -> tuple[Solution, str | None]:
        """With each aspect that is given to an exemplar, however little it gains; and a sentence
        on those that the target has a place for, but that would spoil it."""

        def any_veto(solution: Solution) -> str | None:
            return self.objection(solution, settings, len(solution.edits)) or veto(solution)

        unmet = []
        for aspect in dict.fromkeys(filter(None, self.mix.given)):
            if aspect == FINISH:
                continue
            edits = [e for e in self.candidates if e.kind in settings.edits and allowed(e)]
            for motifs in dict.fromkeys((settings.motifs, ())):
                offered = offers(
                    self._suiting(edits, replace(settings, motifs=motifs)), aspect, self.target
                )
                found = best_offer(self.trials, start, offered, any_veto)
                if isinstance(found, Solution):
                    start = found
                    break
            if isinstance(found, str):
                unmet.append(f"It keeps its own {aspect}, or it would {found}.")
        return start, " ".join(unmet) or None

    def search(
        self,
        settings: Settings,
        progress: Progress,
        start: Solution | None = None,
        allowed: Callable[[Edit], bool] = lambda edit: True,
        veto: Veto = lambda solution: None,
    ) -> tuple[list[Solution], str | None]:
        """The alternatives from `start` on, best first, or a sentence on why there are none."""
        tries = FIRST_TRIES * len(self.measures)

        def report(tried: int) -> None:
            progress("Trying edits", 0.3 + 0.6 * min(tried / (1.5 * tries), 1))

        def any_veto(solution: Solution) -> str | None:
            return self.objection(solution, settings, len(begin.edits)) or veto(solution)

        if not (kinds := [kind for kind in SHAPE_EDITS if kind in settings.edits]):
            return [], NOTHING_TO_FINISH if settings.refinishes else FINISH_IS_OFF
        begin = start or self.trials.start
        # A piece that cannot have the room's parts is still restyled.
        for motifs in dict.fromkeys((settings.motifs, ())):
            edits = self._suiting([*filter(allowed, self.edits)], replace(settings, motifs=motifs))
            search = TabuSearch(self.trials, any_veto, report, tries)
            search.run(begin, [[edit for edit in edits if edit.kind == kind] for kind in kinds])
            if best := self._chosen(search.solutions + [begin] * bool(begin.edits), settings):
                return best, None
        return [], _reason(search.refusals)

    def objection(self, solution: Solution, settings: Settings, given: int = 0) -> str | None:
        """Why the settings rule a solution out. Its first `given` edits are the user's choice."""
        changes = solution.assembly.changes[given:]
        if any(change.fitness < least_fitness(settings.strength) for change in changes):
            return "get parts that do not suit it"
        limit = settings.max_triangles
        if limit and fewest_triangles(solution.assembly, self.mix.exemplars) > limit:
            return f"have over {limit:,} triangles"
        return None

    def _guard(self, exemplar: Shape) -> Guard:
        return Guard(self.target, self.preset.between(exemplar.frame, self.target.frame))

    def _suiting(self, edits: list[Edit], settings: Settings) -> list[Edit]:
        """Those that the mix and the room allow."""
        mix, target = self.mix, self.target
        allowed = (edit for edit in edits if mix.allows(edit, target))
        return [edit for edit in allowed if follows(edit, settings.motifs, mix.exemplars, target)]

    def _chosen(self, solutions: list[Solution], settings: Settings) -> list[Solution]:
        best = alternatives(self.trials, solutions, settings.strength, settings.alternatives)
        final = [as_thick(each, settings.motifs, self.mix.exemplars, self.trials) for each in best]
        if limit := settings.max_triangles:  # Only a built result has an exact count.
            counts = (e.mesh.triangle_count for e in self._all_built(final, settings, NO_LOCKS))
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
        self._shown[:] = [(k, kept.get(k[0]) or built(self.mix, self.trials, *k)) for k in keys]
        return tuple(made for _, made in self._shown)


_latest: list[Pair] = []


def pair_of(mix: Mix, target: Shape, preset: Preset) -> Pair:
    """The latest pair is kept, so that other settings for it make few trials anew."""
    for pair in _latest:
        same = pair.mix == mix and pair.target is target
        if same and pair.preset_text == preset_text(preset):
            return pair
    pair = Pair(mix, target, preset)
    _latest[:] = [pair]
    return pair


def _reason(refusals: Counter[str]) -> str:
    if not refusals:
        return NO_MATCH
    commonest = refusals.most_common(1)[0][0]
    return f"No part fits: it would {commonest}. Try a higher strength or another exemplar."
