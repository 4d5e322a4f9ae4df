"""Picking targets from a library, for Blender, the command line and Python callers."""

import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..analysis.orientation.overrides import KINDS
from ..geometry.errors import InputError
from ..geometry.mesh import Mesh
from ..measures.parameters import Preset, find_preset
from ..parts.frame import Frame
from ..parts.shape import Shape
from ..search.merit import merit
from ..search.picking import search_library
from ..search.prospects import Prospects
from ..search.summary import Summary, summarize
from .api import analyze
from .library import Cache
from .mix import Mix
from .pair import Pair
from .picks import Entry, Pick, Picks, Skip
from .results import Progress, Settings


def pick(
    exemplar: Mesh | Shape | Entry,
    library: Sequence[Entry],
    cache: Path | None = None,
    *,
    count: int = 5,
    kind: str | None = None,
    preset: str | None = None,
    trials: int = 0,
    exhaustive: bool = False,
    progress: Progress | None = None,
) -> Picks:
    """The `count` models of `library` that promise to take the exemplar's style best.

    `cache` is a folder for the analyses. Only the exemplar's category is admitted, or with a
    `kind`, one of `KINDS`, only that class, whatever its category.
    The `trials` most promising are loaded, cached or not, and ranked by a real transfer's merit.
    A large library is searched by its representatives unless `exhaustive`.
    Raises `InputError` for a bad exemplar or option; a bad entry is only skipped.
    """
    _check(count, kind, trials)
    parameters, store = find_preset(preset), Cache(cache)
    run = _Run(library, progress or (lambda stage, done: None), trials)
    run.report("Analyzing the exemplar", 0.0)
    exemplar = analyze(exemplar) if isinstance(exemplar, Mesh) else exemplar
    prospects = Prospects(_summary(exemplar, store), parameters)
    own_key = exemplar.key if isinstance(exemplar, Entry) else None
    found = [
        (place, summary)
        for place, summary in run.summaries(store).items()
        if _admitted(summary.frame, prospects.exemplar.frame, kind)
        and library[place].key != own_key
    ]
    wanted = len(found) if exhaustive else max(count, trials)
    scores = search_library(prospects, [summary for _, summary in found], wanted)
    ranked = [
        Pick(place, library[place].name, summary.frame.kind, scores[index])
        for index, (place, summary) in enumerate(found)
        if index in scores
    ]
    ranked.sort(key=lambda each: -each.score)
    if trials and ranked:
        shape = analyze(exemplar.load()) if isinstance(exemplar, Entry) else exemplar
        ranked[:trials] = run.tried(shape, ranked[:trials], parameters)
        # A sure result comes before a promise, and a promise before a sure failure.
        ranked.sort(key=lambda each: (each.merit is None, each.gain == 0, -(each.merit or 0)))
    return Picks(tuple(ranked[:count]), tuple(run.skipped), len(found), len(scores))


def trial(exemplar: Shape, target: Shape, preset: Preset) -> tuple[float, float | None]:
    """The gain and the merit of the best result, which is not built; or else 0 and None."""
    pair = Pair(Mix.of(exemplar), target, preset)
    found, _ = pair.search(Settings(1), lambda stage, done: None)
    return (
        (float(pair.trials.gain(found[0])), merit(found[0], pair.trials)) if found else (0.0, None)
    )


def _check(count: int, kind: str | None, trials: int) -> None:
    if count < 1:
        raise InputError("the count must be at least 1")
    if trials < 0:
        raise InputError("the number of trials cannot be negative")
    if kind not in (None, *KINDS):
        raise InputError(f"{kind}: no such class; give one of {', '.join(KINDS)}")


def _admitted(target: Frame, exemplar: Frame, kind: str | None) -> bool:
    return target.kind == kind if kind else target.category == exemplar.category


def _summary(exemplar: Shape | Entry, cache: Cache) -> Summary:
    if isinstance(exemplar, Shape):
        return summarize(exemplar)
    try:
        return cache.summary(exemplar)
    except InputError as error:
        raise InputError(f"{exemplar.name}: {_reason(exemplar, error)}") from error


def _reason(entry: Entry, error: InputError) -> str:
    return str(error).removeprefix(f"{entry.name}: ")


@dataclass
class _Run:
    """The steps that touch the models, any of which may fail."""

    library: Sequence[Entry]
    report: Progress
    trials: int
    skipped: list[Skip] = field(default_factory=list)

    def summaries(self, cache: Cache) -> dict[int, Summary]:
        found = {}
        for place, entry in enumerate(self.library):
            self._step(f"Analyzing {entry.name}", place)
            with self._skipping(place):
                found[place] = cache.summary(entry)
        return found

    def tried(self, exemplar: Shape, picks: list[Pick], preset: Preset) -> list[Pick]:
        found = []
        for done, each in enumerate(picks, len(self.library)):
            self._step(f"Trying {each.name}", done)
            with self._skipping(each.place):
                gain, worth = trial(exemplar, analyze(self.library[each.place].load()), preset)
                found.append(replace(each, gain=gain, merit=worth))
        return found

    def _step(self, stage: str, done: int) -> None:
        self.report(stage, done / (len(self.library) + min(self.trials, len(self.library))))

    @contextmanager
    def _skipping(self, place: int) -> Iterator[None]:
        entry = self.library[place]
        try:
            yield
        except InputError as error:
            self.skipped.append(Skip(place, entry.name, _reason(entry, error)))
        except Exception as error:  # A fault of ours on one model must not cost the others.
            traceback.print_exc()
            self.skipped.append(Skip(place, entry.name, f"failed with {error!r}"))
