"""Picking targets from a library, for Blender, the command line and Python callers."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from ..analysis.frame import Kind
from ..analysis.shape import Shape
from ..geometry.errors import InputError
from ..geometry.mesh import Mesh
from ..measures.parameters import find_preset
from ..search.picking import prospect
from ..search.summary import Summary, summarize
from .api import analyze
from .library import Cache
from .picks import Entry, Pick, Picks, Skip
from .results import Progress

KINDS: tuple[str, ...] = get_args(Kind)


def pick(
    exemplar: Mesh | Shape | Entry,
    library: Sequence[Entry],
    cache: Path | None = None,
    *,
    count: int = 5,
    kind: str | None = None,
    preset: str | None = None,
    exhaustive: bool = False,
    progress: Progress | None = None,
) -> Picks:
    """The `count` models of `library` that promise to take the exemplar's style best.

    `cache` is a folder for the analyses. `kind`, one of `KINDS`, admits only that class.
    A large library is searched by its representatives unless `exhaustive`.
    Raises `InputError` for a bad exemplar or option; a bad entry is only skipped.
    """
    if count < 1:
        raise InputError("the count must be at least 1")
    if kind not in (None, *KINDS):
        raise InputError(f"{kind}: no such class; give one of {', '.join(KINDS)}")
    parameters, store = find_preset(preset), Cache(cache)
    report = progress or (lambda stage, done: None)
    report("Analyzing the exemplar", 0.0)
    source = _summary(exemplar, store)
    picks, skipped = [], []
    for place, entry in enumerate(library):
        report(f"Analyzing {entry.name}", place / len(library))
        try:
            summary = store.summary(entry)
        except InputError as error:
            skipped.append(Skip(place, entry.name, str(error)))
            continue
        if kind in (None, summary.frame.kind):
            score = prospect(source, summary, parameters)
            picks.append(Pick(place, entry.name, summary.frame.kind, score))
    best = sorted(picks, key=lambda each: -each.score)[:count]
    return Picks(tuple(best), tuple(skipped), len(picks), len(picks))


def _summary(model: Mesh | Shape | Entry, cache: Cache) -> Summary:
    if isinstance(model, Entry):
        return cache.summary(model)
    return summarize(model if isinstance(model, Shape) else analyze(model.bare()))
