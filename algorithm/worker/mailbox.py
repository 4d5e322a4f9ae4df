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
BYTES_AT_ONCE = 16 << 20
"""A dense model's alternatives are hundreds of megabytes, too much for one turn of an interface."""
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
        self._reading = _Reading()

    @property
    def is_partly_read(self) -> bool:
        return self._reading.place > 0

    def send(self, message: object) -> None:
        text, arrays = encode(message)
        content, flag = self._next_paths()
        with content.open("wb") as file:
            # Given the file itself, NumPy would not say why a write failed.
            stream = SimpleNamespace(write=file.write)
            for array in (np.array(text), *arrays):
                np.lib.format.write_array(stream, array, version=(1, 0), allow_pickle=False)
        flag.touch()  # The receiver never sees half a message, and nothing is renamed.
        self._count += 1

    def receive(self) -> Any:
        """The oldest unread message; None if there is none, it is held, or more is left to read."""
        content, flag = self._next_paths()
        try:
            if not flag.exists():
                return None
            is_whole = self._reading.go_on(content)
        except PermissionError:
            self._held_since = self._held_since or time.monotonic()
            if time.monotonic() - self._held_since > PATIENCE_SECONDS:
                raise
            return None
        self._held_since = None
        if not is_whole:
            return None
        text, *arrays = self._reading.arrays
        self._count, self._reading = self._count + 1, _Reading()
        self._spent = [each for each in (*self._spent, content, flag) if not _deleted(each)]
        return decode(text.item(), arrays)

    def _next_paths(self) -> tuple[Path, Path]:
        content = self._stem.with_suffix(f".{self._count}.npy")
        return content, content.with_suffix(".sent")


class _Reading:
    """A file's arrays. It is closed between turns, or Windows could not delete it on a cancel."""

    def __init__(self) -> None:
        self.arrays: list[np.ndarray] = []
        self.place = 0
        self._unfilled = np.empty(0, np.uint8).data

    def go_on(self, path: Path) -> bool:
        """Returns whether that was the last of it."""
        size = path.stat().st_size
        end = min(self.place + BYTES_AT_ONCE, size)
        with path.open("rb") as file:
            file.seek(self.place)
            while self.place < end:
                if not self._unfilled:
                    np.lib.format.read_magic(file)
                    shape, by_column, dtype = np.lib.format.read_array_header_1_0(file)
                    self.arrays.append(np.empty(shape, dtype, "F" if by_column else "C"))
                    self._unfilled = self.arrays[-1].ravel("K").view(np.uint8).data
                count = file.readinto(self._unfilled[: end - self.place])
                self._unfilled, self.place = self._unfilled[count:], file.tell()
        return self.place == size


def _deleted(path: Path) -> bool:
    try:
        path.unlink(missing_ok=True)
    except PermissionError:
        return False
    return True
