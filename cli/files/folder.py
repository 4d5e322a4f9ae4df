"""Looking up the files that a model names, without touching anything outside its folder.

A name is only ever compared with what folders list. Handed to the system, a network path in a
downloaded model would make Windows sign in to a stranger's server.
"""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path, PureWindowsPath

from .names import folded

BESIDE = ("textures", "Textures")
"""The folders next to a model's own that it may use."""
MOST_SEARCHED = 20_000
"""A model may lie at the top of a whole disk, so a search ends after this many entries."""
MOST_LINKS = 8
MOST_DEPTH = 64
_UNDECODED, _FOREIGN = re.compile("[\udc80-\udcff]"), re.compile(r"[^\x00-\x7f]+")


class Folder:
    def __init__(self, path: Path) -> None:
        self._spelled, self._root = _tidy(path.absolute()), path.resolve()
        self._allowed = (self._root, *(self._root.parent / name for name in BESIDE))
        self._listings: dict[Path, list[str]] = {}

    def find(self, name: str) -> Path | None:
        """The file at `name`, or at the longest end of it, as its start may be stale."""
        return next(filter(None, map(self._file, self._places(name))), None)

    def search(self, name: str) -> Path | None:
        """The nearest file of that name in any subfolder, unless two are as near."""
        wanted = PureWindowsPath(name).name
        for level in self._levels:
            if found := [each / it for each in level for it in _alike(wanted, self._listed(each))]:
                return self._file(found[0]) if len(found) == 1 else None
        return None

    def vacancies(self, name: str) -> list[Path]:
        """Where a missing file would be found if it turned up. They are safe to look at."""
        places = self._places(name) if name.isprintable() else ()
        return [each for each in places if self._is_vacant(each)]

    def _places(self, name: str) -> Iterator[Path]:
        """Mere spellings, each inside an allowed folder."""
        written = PureWindowsPath(name)
        whole = _tidy(self._root / written.as_posix())
        if whole.is_relative_to(self._spelled) and not whole.is_relative_to(self._root):
            whole = self._root / whole.relative_to(self._spelled)
        parts = written.parts[bool(written.anchor) :][-MOST_DEPTH:]
        ends = [parts[start:] for start in range(len(parts))]
        beside = [end[1:] for end in ends if folded(end[0]) == BESIDE[0]]
        places = [whole, *(self._root.joinpath(*end) for end in ends)]
        places += (top.joinpath(*end) for top in self._allowed[1:] for end in beside)
        return filter(self._top, map(_tidy, places))

    def _top(self, place: Path) -> Path | None:
        return next((top for top in self._allowed if place.is_relative_to(top)), None)

    def _file(self, place: Path, links: int = 0) -> Path | None:
        path = self._top(place)
        if path is None or links > MOST_LINKS or _kind(path) != stat.S_IFDIR:
            return None
        steps = place.relative_to(path).parts
        for taken, step in enumerate(steps, 1):
            names = _alike(step, self._listed(path))
            if not names or (len(names) > 1 and _UNDECODED.search(step)):
                return None
            path = path / names[0]
            if _kind(path) == stat.S_IFLNK:
                target = path.parent.joinpath(path.readlink(), *steps[taken:])
                return self._file(_tidy(target), links + 1)
        return path if _kind(path) == stat.S_IFREG else None

    def _is_vacant(self, place: Path) -> bool:
        """Whether the way to it ends before it meets a link."""
        way = filter(self._top, reversed((place, *place.parents)))
        return next((kind for kind in map(_kind, way) if kind != stat.S_IFDIR), True) is None

    def _listed(self, folder: Path) -> list[str]:
        if folder not in self._listings:
            try:
                self._listings[folder] = sorted(each.name for each in folder.iterdir())
            except (NotADirectoryError, PermissionError):
                self._listings[folder] = []
        return self._listings[folder]

    @cached_property
    def _levels(self) -> list[list[Path]]:
        """The folders in and below the model's that are not hidden, by depth."""
        levels: list[list[Path]] = [[self._root]]
        left = MOST_SEARCHED
        while levels[-1]:
            levels.append([])
            for folder in levels[-2]:
                names = self._listed(folder)[:left] if left else []
                left -= len(names)
                shown = (folder / name for name in names if not name.startswith("."))
                levels[-1] += (each for each in shown if _kind(each) == stat.S_IFDIR)
        return levels


def _alike(wanted: str, names: Sequence[str]) -> list[str]:
    if wanted in names:
        return [wanted]
    if _UNDECODED.search(wanted):  # In an old code page, of which only ASCII is certain.
        outline = _FOREIGN.sub("?", wanted).lower()
        return [it for it in names if _FOREIGN.sub("?", folded(it)) == outline]
    same = folded(wanted)
    return [each for each in names if folded(each) == same]


def _tidy(path: Path) -> Path:
    """Without its `..`, by spelling alone."""
    return Path(os.path.normpath(path))


def _kind(path: Path) -> int | None:
    """Of the entry itself, and None if there is none. Windows' junctions count as links."""
    try:
        status = path.lstat()
    except OSError:
        return None
    junction = getattr(status, "st_reparse_tag", 0) == getattr(
        stat, "IO_REPARSE_TAG_MOUNT_POINT", None
    )
    return stat.S_IFLNK if junction else stat.S_IFMT(status.st_mode)
