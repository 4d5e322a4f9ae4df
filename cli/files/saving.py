"""Writing files whole or not at all, and never over an input."""

import contextlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from secrets import token_hex

from ...algorithm import InputError


class Saver:
    """Saves a run's outputs. `inputs` are never replaced; add to them as files are read."""

    def __init__(self, inputs: Iterable[Path] = ()) -> None:
        self.inputs = set(inputs)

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
            if any(each.exists() and path.samefile(each) for each in self.inputs):
                raise InputError(f"{path}: is an input and is never overwritten; change the output")
            if not os.access(path, os.W_OK):
                raise InputError(f"{path}: cannot be written, as it is read-only")
        except OSError as error:
            raise _unwritable(path, error) from error

    def save(self, files: Mapping[Path, bytes]) -> None:
        """Write every file under a temporary name, and only then give each its own."""
        for path in files:
            self.check(path)
        drafts = {path: path.with_name(f".{token_hex(8)}.part") for path in files}
        try:
            for path, draft in drafts.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(files[path])
            for path, draft in drafts.items():
                draft.replace(path)
        except OSError as error:
            raise _unwritable(path, error) from error
        finally:
            for draft in drafts.values():
                with contextlib.suppress(OSError):
                    draft.unlink()


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(f"{path}: cannot be written ({error.strerror})")
