"""Rank the models of a folder by how well they will take an exemplar's style."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from ...algorithm import Entry, InputError, Picks, pick
from ...algorithm.pipeline.picking import KINDS
from ..console import NAME, complain, progress_bar, say
from ..files.finding import model_files
from ..library import file_entry


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("exemplar", type=Path, metavar="EXEMPLAR", help="the model with the style")
    add("folder", type=Path, metavar="FOLDER", help="the library; subfolders are searched too")
    add("-n", "--count", type=int, default=5, metavar="N", help="list the N best (default: 5)")
    add("--class", dest="kind", type=str.lower, choices=KINDS, help="only models shaped like this")
    add("--preset", metavar="PRESET", help="a preset's name or file (default: by the classes)")
    add("--try", dest="trials", type=int, default=0, metavar="N", help="really transfer to N best")
    add("--exhaustive", action="store_true", help="compare every model, however many there are")
    add("--cache", type=Path, metavar="FOLDER", help="default: in your cache folder")
    axis: dict[str, Any] = {"type": str.lower, "choices": ("y", "z")}
    add("--up", **axis, help="the up axis of the library, and of an exemplar in its format")
    add("--exemplar-up", **axis, help="the up axis of the exemplar")


def run(arguments: Namespace) -> int:
    from platformdirs import user_cache_path

    paths, skipped = model_files(arguments.folder)
    alike = any(each.suffix.lower() == arguments.exemplar.suffix.lower() for each in paths)
    up = arguments.exemplar_up or (arguments.up if alike else None)
    exemplar = file_entry(arguments.exemplar, up)
    entries, unread = _entries(paths, arguments.up)
    with progress_bar(str(arguments.folder)) as progress:
        picks = pick(
            exemplar,
            entries,
            arguments.cache or user_cache_path(NAME, appauthor=False),
            count=arguments.count,
            kind=arguments.kind,
            preset=arguments.preset,
            trials=arguments.trials,
            exhaustive=arguments.exhaustive,
            progress=progress,
        )
    skipped |= unread | {each.name: each.reason for each in picks.skipped}
    skipped = {name: skipped[name].removeprefix(f"{name}: ") for name in sorted(skipped)}
    for name, reason in skipped.items():
        complain(f"skipped {name}: {reason}")
    if not picks.best:
        wanted = (
            f"of the class {arguments.kind}" if arguments.kind else "in the exemplar's category"
        )
        raise InputError(f"{arguments.folder}: has no other usable model {wanted}")
    if arguments.json:
        _print_json(exemplar.name, picks, skipped)
    else:
        for rank, each in enumerate(picks.best, 1):
            gain = "" if each.gain is None else f": style gain {each.gain:.0%}"
            say(f"{rank:2}. {each.score:.2f}  {each.kind:8}  {each.name}{gain}")
    return 0


def _entries(paths: list[Path], up: str | None) -> tuple[list[Entry], dict[str, str]]:
    """The entries, and by name the reasons why there are no more."""

    entries, skipped = [], {}
    for path in paths:
        try:
            entries.append(file_entry(path, up))
        except InputError as error:
            skipped[str(path)] = str(error)
    return entries, skipped


def _print_json(exemplar: str, picks: Picks, skipped: dict[str, str]) -> None:
    report = {
        "exemplar": exemplar,
        "picks": [
            {
                "model": each.name,
                "class": each.kind,
                "score": round(each.score, 4),
                "gain": each.gain and round(each.gain, 4),
                "merit": each.merit and round(each.merit, 4),
            }
            for each in picks.best
        ],
        "candidates": picks.candidates,
        "compared": picks.compared,
        "skipped": [{"model": name, "reason": reason} for name, reason in skipped.items()],
    }
    print(json.dumps(report, indent=2))
