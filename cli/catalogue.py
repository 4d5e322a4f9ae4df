"""The coordinated sets in a folder: those of its catalogue.csv, or else one per subfolder."""

import csv
from dataclasses import dataclass
from pathlib import Path

from ..algorithm import InputError
from .files.finding import model_files

CATALOGUE = "catalogue.csv"


@dataclass(frozen=True)
class Member:
    """A model's file, and whom it is by, if that is known."""

    path: Path
    credit: str = ""


def find_sets(folder: Path) -> tuple[dict[str, list[Member]], dict[str, str]]:
    """The sets by name, and by path what was left out and why."""
    if (folder / CATALOGUE).is_file():
        return _catalogued(folder / CATALOGUE), {}
    paths, skipped = model_files(folder)
    sets: dict[str, list[Member]] = {}
    for path in paths:
        if path.parent == folder:
            skipped[str(path)] = "is in no set; each set is a subfolder"
        else:
            sets.setdefault(path.relative_to(folder).parts[0], []).append(Member(path))
    return sets, skipped


def _catalogued(path: Path) -> dict[str, list[Member]]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            reader = csv.DictReader(file, restval="")
            missing = {"file", "set"}.difference(reader.fieldnames or ())
            rows = list(reader)
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path}: not a readable UTF-8 CSV file ({error})") from error
    if missing:
        raise InputError(f"{path}: has no column named {' or '.join(sorted(missing))}")
    sets: dict[str, list[Member]] = {}
    for row in rows:
        author, licence = row.get("author", ""), row.get("licence", "")
        credit = f"{author} ({licence})" if author and licence else author
        if name := row["set"].strip():
            sets.setdefault(name, []).append(Member(path.parent / row["file"].strip(), credit))
    return sets
