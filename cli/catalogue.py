"""The coordinated sets in a folder: those of its catalogue.csv, or else one per subfolder."""

import csv
from dataclasses import dataclass
from io import StringIO
from pathlib import Path, PureWindowsPath
from unicodedata import normalize

from ..algorithm import InputError
from .files.finding import model_files
from .files.folder import Folder
from .files.names import folded

CATALOGUE = "catalogue.csv"
NEEDED = {"file", "set"}
DELIMITERS = ",;\t|"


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
    """A set goes by its first spelling."""
    sets: dict[str, list[Member]] = {}
    spellings: dict[str, str] = {}
    folder = Folder(path.parent)
    for row in _rows(path):
        author, licence = row.get("author", ""), row.get("licence") or row.get("license")
        credit = f"{author} ({licence})" if author and licence else author
        if (name := row.get("set")) and row.get("file"):
            members = sets.setdefault(spellings.setdefault(_set_key(name), name), [])
            member = Member(_model(path.parent, folder, row["file"]), credit)
            if member not in members:
                members.append(member)
    return sets


def _set_key(name: str) -> str:
    """The same however the name was typed."""
    return " ".join(normalize("NFKC", name).casefold().rstrip(".").split())


def _rows(path: Path) -> list[dict[str, str]]:
    """The header is the first row that names the needed columns, whatever parts them."""
    missing = NEEDED
    try:
        text = path.read_text("utf-8-sig")
        for delimiter in DELIMITERS:
            table = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)
            rows = ([cell.strip() for cell in row] for row in table)
            for row in rows:
                header = [cell.casefold() for cell in row]
                missing = min(missing, NEEDED.difference(header), key=len)
                if not missing:
                    named = (each for each in rows if each != row)
                    return [dict(zip(header, each, strict=False)) for each in named]
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(
            f"{path}: not a readable UTF-8 CSV file ({error}); save it as CSV UTF-8"
        ) from error
    raise InputError(f"{path}: has no column named {' or '.join(sorted(missing))}")


def _model(parent: Path, folder: Folder, name: str) -> Path:
    """The file of that name, which may be spelled as Windows would take it."""
    path = parent / PureWindowsPath(name).as_posix()
    found = None if path.exists() else folder.find(name)
    return found if found and folded(str(found)) == folded(str(path.resolve())) else path
