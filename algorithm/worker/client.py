"""The caller's end of a helper process. Nothing here waits for it."""

import errno
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

from . import start
from .mailbox import Mailbox, is_disk_full
from .messages import Failure

PACKAGE_FOLDER = Path(__file__).parents[2]
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
"""The matrices are small, and there may be a worker on every core."""


class Worker:
    """Starts on first use, and again after it was stopped or died."""

    LAST_WORDS = (
        "the worker process stopped unexpectedly (exit code {}). "
        "Try again; if it happens again, check free memory and the console"
    )
    # Only Blender can import `bl_ext`, so there `algorithm` is a top-level package.
    MODULE = "algorithm.worker"
    FOLDERS: tuple[Path, ...] = (PACKAGE_FOLDER,)
    PYTHON_OPTIONS: tuple[str, ...] = ("-P", "-s")

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None

    def submit(self, request: object) -> None:
        try:
            if self.process is None or self.process.poll() is not None:
                self._start()
            self._requests.send(request)
        except OSError as error:
            if is_disk_full(error):
                raise OSError(no_room()) from error
            raise
        assert self.process and self.process.stdin
        with suppress(OSError):  # It has just died, and `poll` will say why.
            self.process.stdin.write(b"\n")

    def poll(self) -> Any:
        """The next reply to the submitted request, if there is one yet."""
        assert self.process
        # Asked first, so that a reply sent just before the end is not missed.
        code = self.process.poll()
        reply = self._replies.receive()
        if reply is None and code is not None and not self._replies.is_partly_read:
            reply = self._cause_of_death(code)
            self.stop()
        return reply

    def stop(self) -> None:
        if self.process is not None:
            with self.process:  # Closes the pipe and waits.
                self.process.kill()
            self.process = None
            self._folder.cleanup()

    def _start(self) -> None:
        self.stop()
        self._folder = TemporaryDirectory(prefix="shape_style_", ignore_cleanup_errors=True)
        folder = Path(self._folder.name)
        self._requests, self._replies = Mailbox(folder, "request"), Mailbox(folder, "reply")
        with _interrupts_held():
            self.process = self._launch(folder)

    def _launch(self, folder: Path) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            [sys.executable, *self.PYTHON_OPTIONS, start.__file__, self.MODULE, folder],
            stdin=subprocess.PIPE,
            bufsize=0,
            env={**os.environ, **ONE_THREAD, "PYTHONPATH": python_path(*self.FOLDERS, *sys.path)},
        )

    def _cause_of_death(self, code: int) -> Failure:
        if code == errno.ENOSPC:
            return Failure(no_room(), "computer")
        try:
            fault = Path(self._folder.name, start.LAST_WORDS_FILE).read_text("utf-8")
        except OSError:  # It had no time to leave any.
            return Failure(self.LAST_WORDS.format(code))
        return Failure(fault, "computer")


def core_count() -> int:
    """Those that this process may use."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def python_path(*folders: str | Path) -> str:
    """The caller's own path leads to NumPy and, in Blender, to the bundled wheels."""
    return os.pathsep.join(str(each) for each in folders if each)


def no_room() -> str:
    """What to say when temporary files cannot be written."""
    return f"there is no space left for temporary files in {gettempdir()}"


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process that starts meanwhile never hears Ctrl-C, not even before it can ignore it."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
