"""Blender's end of its helper processes. Nothing here waits for them."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..algorithm.pipeline.wire import Failure, Mailbox

ADDON_FOLDER = Path(__file__).parents[1]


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
            [sys.executable, "-P", "-s", "-m", "algorithm.pipeline.worker", folder],
            stdin=subprocess.PIPE,
            bufsize=0,
            env={**os.environ, "PYTHONPATH": _python_path(ADDON_FOLDER, *sys.path)},
        )


class FileReader(Worker):
    """A second Blender, so that no importer can stall, litter or crash the user's."""

    LAST_WORDS = "Blender stopped while reading it (exit code {})"
    RUN = "import runpy, sys; runpy.run_module(sys.argv[-2], run_name='__main__')"

    def _launch(self, folder: Path) -> "subprocess.Popen[bytes]":
        import bpy  # The worker's client also runs without it.

        paths = sys.path
        if bpy.app.binary_path:
            options = ["--background", "--factory-startup", "--python-use-system-env"]
            command = [bpy.app.binary_path, *options, "--python-expr", self.RUN, "--"]
        else:  # As a Python module, which a package among its own scripts would shadow.
            command = [sys.executable, "-P", "-s", "-c", self.RUN]
            scripts = bpy.utils.resource_path("LOCAL")
            paths = [each for each in paths if not each.startswith(scripts)]
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("BLENDER_USER_")}
        # In the user's folder, a Blender with no extensions enabled may remove their wheels.
        private = dict.fromkeys(("BLENDER_USER_RESOURCES", "TMPDIR", "TEMP"), str(folder))
        return subprocess.Popen(
            [*command, f"{ADDON_FOLDER.name}.scene.reader", folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            bufsize=0,
            env={**inherited, **private, "PYTHONPATH": _python_path(*paths, ADDON_FOLDER.parent)},
        )


def _python_path(*folders: str | Path) -> str:
    """Blender's own path leads to NumPy and the bundled wheels."""
    return os.pathsep.join(str(each) for each in folders if each)


worker = Worker()
