"""Which models a run restyles, and which files their results go to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...algorithm import InputError
from ..files import FORMATS, format_of, is_model
from ..files.finding import model_files
from ..files.names import unused_name
from ..wildcards import is_pattern
from .ledger import Ledger


@dataclass(frozen=True)
class Target:
    """`name` is its path within the folder that was given, or else its file's name."""

    path: Path
    name: Path


@dataclass(frozen=True)
class Plan:
    """`unread` says, by path, why a folder or a wildcard gave no target."""

    targets: list[Target]
    unread: dict[str, str]
    earlier_results: int
    of_folder: bool


def find_targets(
    given: Sequence[Path], exemplars: Sequence[Path], output: Path, ledger: Ledger
) -> Plan:
    """The files, and the models in the folders. Earlier results count only if that is all."""
    # The second time, `room/*` also names `room/styled`.
    given = [each for each in given if not _is_earlier_output(each, output, ledger)] or given
    found, unread = [], dict[str, str]()
    for path in given:
        if is_pattern(str(path)):
            unread[str(path)] = "no file matches"
        elif not path.is_dir():
            found.append(Target(path, Path(path.name)))
        elif _is_within(path, output):
            raise InputError(f"{output}: is or holds an input folder; change the output")
        else:
            models, shut = model_files(path, but=output)
            unread |= shut
            prefix = Path(path.resolve().name if len(given) > 1 else "")
            others = (each for each in models if each.resolve() not in map(Path.resolve, exemplars))
            found += (Target(each, prefix / each.relative_to(path)) for each in others)
    if not found:
        cause = unread.get(str(given[0]), "has no readable model but the exemplar")
        raise InputError(f"{given[0]}: {cause}")
    targets = [each for each in found if not ledger.is_result(each.path)] or found
    return Plan(targets, unread, len(found) - len(targets), any(each.is_dir() for each in given))


def _is_earlier_output(path: Path, output: Path, ledger: Ledger) -> bool:
    if not (path.is_dir() and _is_within(path, output)):
        return False
    return all(ledger.is_result(each) for each in path.rglob("*") if is_model(each))


def _is_within(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def output_paths(
    targets: Sequence[Target], output: str, ending: str | None, count: int, several: bool
) -> list[list[Path]]:
    """For each target, the files of its `count` alternatives, the best first.

    `output` is a file's name or a folder's; there must be room in it for `several` targets.
    `ending` is the format for the files in a folder, by default each target's own.
    """
    path = Path(output)
    is_folder = output.endswith(("/", "\\")) or path.is_dir() or not path.suffix
    if is_folder or (several and not is_model(path)):
        names = (each.name for each in targets)
        bests = [path / (name.with_suffix(f".{ending}") if ending else name) for name in names]
    elif several:
        raise InputError(f"{path}: several targets need a folder for their output, not a file")
    elif format_of(path) != FORMATS.get(ending or "", format_of(path)):
        raise InputError(f"{path}: the name does not end in .{ending}, as --format asks")
    else:
        bests = [path]
    marks = ["", *(f".alt{rank}" for rank in range(2, count + 1))]
    taken: defaultdict[str, set[str]] = defaultdict(set)

    def unused(best: Path, mark: str) -> Path:
        rivals = taken[f"{best.parent}{best.suffix}".casefold()]
        return best.with_stem(unused_name(best.stem + mark, rivals))

    return [[unused(best, mark) for mark in marks] for best in bests]
