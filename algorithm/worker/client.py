"""The caller's end of a helper process. Nothing here waits for it."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .messages import Failure, Mailbox

PACKAGE_FOLDER = Path(__file__).parents[2]
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
"""The matrices are small, and there may be a worker on every core."""


class Worker:
    """Starts on first use, and again after it was stopped or died."""

    LAST_WORDS = (
        "the worker process stopped unexpectedly (exit code {}). "
        "Try again; if it happens again, check free memory and the console"
    )

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None

    def submit(self, request: object) -> None:
        if self.process is None or self.process.poll() is not None:
            self._start()
        assert self.process and self.process.stdin
        self._requests.send(request)
        self.process.stdin.write(b"\n")

    def poll(self) -> Any:
        """The next reply to the submitted request, if there is one yet."""
        assert self.process
        # Asked first, so that a reply sent just before the end is not missed.
        code = self.process.poll()
        reply = self._replies.receive()
        if reply is None and code is not None:
            self.stop()
            return Failure(self.LAST_WORDS.format(code))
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
        self.process = self._launch(folder)

    def _launch(self, folder: Path) -> "subprocess.Popen[bytes]":
        # Only Blender can import `bl_ext`, so there `algorithm` is a top-level package.
        return subprocess.Popen(
            [sys.executable, "-P", "-s", "-m", "algorithm.worker", folder],
            stdin=subprocess.PIPE,
            bufsize=0,
            env={**os.environ, **ONE_THREAD, "PYTHONPATH": python_path(PACKAGE_FOLDER, *sys.path)},
        )


def core_count() -> int:
    """Those that this process may use."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def python_path(*folders: str | Path) -> str:
    """The caller's own path leads to NumPy and, in Blender, to the bundled wheels."""
    return os.pathsep.join(str(each) for each in folders if each)
