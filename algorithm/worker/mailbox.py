"""How messages travel: as files in a private folder.

Unlike a pipe, a file can be written and looked for without blocking and without a thread on every
platform, which Blender's interface needs. But on Windows a virus scanner or an indexer opens each
new file, and meanwhile it can be neither renamed nor deleted, and sometimes not read.
"""

import errno
import time
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from .messages import decode, encode

PATIENCE_SECONDS = 30
"""A message that cannot be read for this long is not just being scanned."""
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def is_disk_full(error: BaseException | None) -> bool:
    """Whether that is the error, or its cause."""
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return True
    return error is not None and is_disk_full(error.__cause__)


class Mailbox:
    """One direction of a conversation. Sender and receiver each make one with the same name."""

    def __init__(self, folder: Path, name: str) -> None:
        self._stem = folder / name
        self._count = 0
        self._held_since: float | None = None
        self._spent: list[Path] = []

    def send(self, message: object) -> None:
        text, arrays = encode(message)
        content, flag = self._next_paths()
        with content.open("wb") as file:
            # Given the file itself, NumPy would not say why a write failed.
            stream = SimpleNamespace(write=file.write)
            for array in (np.array(text), *arrays):
                np.lib.format.write_array(stream, array, allow_pickle=False)
        flag.touch()  # The receiver never sees half a message, and nothing is renamed.
        self._count += 1

    def receive(self) -> Any:
        """The oldest unread message; None if there is none, or if it is held for now."""
        content, flag = self._next_paths()
        try:
            if not flag.exists():
                return None
            text, *arrays = _read_arrays(content)
        except PermissionError:
            self._held_since = self._held_since or time.monotonic()
            if time.monotonic() - self._held_since > PATIENCE_SECONDS:
                raise
            return None
        self._count, self._held_since = self._count + 1, None
        self._spent = [each for each in (*self._spent, content, flag) if not _deleted(each)]
        return decode(text.item(), arrays)

    def _next_paths(self) -> tuple[Path, Path]:
        content = self._stem.with_suffix(f".{self._count}.npy")
        return content, content.with_suffix(".sent")


def _read_arrays(path: Path) -> list[np.ndarray]:
    arrays, size = [], path.stat().st_size
    with path.open("rb") as file:
        while file.tell() < size:
            arrays.append(np.load(file, allow_pickle=False))
    return arrays


def _deleted(path: Path) -> bool:
    try:
        path.unlink(missing_ok=True)
    except PermissionError:
        return False
    return True
