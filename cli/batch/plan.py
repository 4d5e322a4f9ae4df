"""Which models a run restyles, and which files their results go to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...algorithm import InputError
from ..files import FORMATS, format_of, is_model
from ..files.finding import model_files
from ..files.names import unused_name


@dataclass(frozen=True)
class Target:
    """`name` is its path within the folder that was given, or else its file's name."""

    path: Path
    name: Path


def find_targets(
    given: Sequence[Path], exemplar: Path, output: Path
) -> tuple[list[Target], dict[str, str]]:
    """The files, and the models in the folders; and by path, why some folders cannot be read."""
    targets, unread = [], dict[str, str]()
    for path in given:
        if not path.is_dir():
            targets.append(Target(path, Path(path.name)))
            continue
        if path.resolve().is_relative_to(output.resolve()):
            raise InputError(f"{output}: is or holds an input folder; change the output")
        # Results that lie inside the folder are no targets for the next run.
        models, shut = model_files(path, but=output)
        unread |= shut
        prefix = Path(path.resolve().name if len(given) > 1 else "")
        others = (each for each in models if each.resolve() != exemplar.resolve())
        targets += (Target(each, prefix / each.relative_to(path)) for each in others)
    if not targets:
        raise InputError(f"{given[0]}: has no readable model but the exemplar")
    return targets, unread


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
