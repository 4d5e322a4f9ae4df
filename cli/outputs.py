"""Which files a run's results go to."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ..algorithm import InputError
from .files import FORMATS, format_of
from .files.names import unused_name


def output_paths(
    targets: Sequence[Path], output: str, ending: str | None, count: int
) -> list[list[Path]]:
    """For each target, the files of its `count` alternatives, the best first.

    `output` is a file's name or a folder's. `ending` is the format for the files in a folder,
    by default each target's own.
    """
    path = Path(output)
    is_model = path.suffix[1:].lower() in FORMATS
    is_folder = output.endswith(("/", "\\")) or path.is_dir() or not path.suffix
    if is_folder or (len(targets) > 1 and not is_model):
        bests = [path / (each.stem + (f".{ending}" if ending else each.suffix)) for each in targets]
    elif len(targets) > 1:
        raise InputError(f"{path}: several targets need a folder for their output, not a file")
    elif format_of(path) != FORMATS.get(ending or "", format_of(path)):
        raise InputError(f"{path}: the name does not end in .{ending}, as --format asks")
    else:
        bests = [path]
    marks = ["", *(f".alt{rank}" for rank in range(2, count + 1))]
    taken: defaultdict[str, set[str]] = defaultdict(set)

    def unused(best: Path, mark: str) -> Path:
        return best.with_stem(unused_name(best.stem + mark, taken[best.suffix.lower()]))

    return [[unused(best, mark) for mark in marks] for best in bests]
