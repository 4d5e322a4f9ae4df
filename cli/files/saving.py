"""Writing files whole or not at all, and never over an input."""

import contextlib
import os
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from secrets import token_hex

from ...algorithm import InputError

DRAFT = ".shape-style-{}.part"
WAITS = (0.01, 0.05, 0.2, 0.5, 1)
"""Seconds between tries. Windows renames no file that a virus scanner is still looking at."""


class Saver:
    """Saves a run's outputs. `inputs` are never replaced; add to them as files are read."""

    def __init__(self, inputs: Iterable[Path] = ()) -> None:
        self.inputs = set(inputs)
        self._identified: set[Path] = set()
        self._identities: set[tuple[int, int]] = set()

    def check(self, path: Path) -> None:
        """Refuse a path that cannot or must not be written, before any work goes into it."""
        try:
            nearest = next(each for each in path.absolute().parents if each.exists())
            if not nearest.is_dir():
                raise InputError(f"{path}: cannot be written, as {nearest} is not a folder")
            if not os.access(nearest, os.W_OK):
                raise InputError(f"{path}: cannot be written, as {nearest} is read-only")
            if not path.exists():
                return
            if not path.is_file():
                raise InputError(f"{path}: cannot be written, as it is not an ordinary file")
            if self._is_input(path):
                raise InputError(f"{path}: is an input and is never overwritten; change the output")
            if not os.access(path, os.W_OK):
                raise InputError(f"{path}: cannot be written, as it is read-only")
        except OSError as error:
            raise _unwritable(path, error) from error

    def save(self, files: Mapping[Path, bytes]) -> None:
        """Write every file under a temporary name, and only then give each its own, in order."""
        # A result that is restyled again brings textures that are beside it already.
        needed = [path for path in files if not _holds(path, files[path])]
        for path in needed:
            self.check(path)
        drafts = {path: path.with_name(DRAFT.format(token_hex(8))) for path in needed}
        try:
            for path, draft in drafts.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(files[path])
            for path, draft in drafts.items():
                _rename(draft, path)
        except OSError as error:
            raise _unwritable(path, error) from error
        finally:
            _remove(drafts.values())

    def sweep(self, folder: Path) -> None:
        """Remove the temporary files that a killed run left in or below `folder`."""
        _remove(folder.rglob(DRAFT.format("*")))

    def _is_input(self, path: Path) -> bool:
        """Under any name. Each input is looked at once, as a folder may have thousands."""
        for each in self.inputs - self._identified:
            with contextlib.suppress(OSError):
                self._identities.add(_identity(each))
            self._identified.add(each)
        return _identity(path) in self._identities


def _rename(draft: Path, path: Path) -> None:
    for wait in WAITS:
        try:
            draft.replace(path)
            return
        except PermissionError:
            time.sleep(wait)
    draft.replace(path)


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def _holds(path: Path, data: bytes) -> bool:
    try:
        return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
    except OSError:
        return False


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        with contextlib.suppress(OSError):
            path.unlink()


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(f"{path}: cannot be written ({error.strerror})")
