"""Serves transfers from a process of its own: `python -m algorithm.pipeline.worker FOLDER`.

The client posts a request in FOLDER and writes a byte to standard input. When that input
closes, as it does however the client ends, the worker ends too.
"""

import os
import shutil
import sys
import threading
import traceback
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path

from ..geometry.errors import InputError
from ..geometry.mesh import Mesh
from .api import Shape, analyze, transfer
from .results import Transfer
from .wire import Failure, Mailbox, Request, Status, digest

ANALYSIS_SHARE = 0.05
"""Of the progress bar, for each of the two models."""


class ShapeCache:
    """The latest Shapes by their mesh's content. The newest two stay, however large."""

    def __init__(self, max_shapes: int = 32, max_triangles: int = 1_000_000) -> None:
        self._max_shapes = max_shapes
        self._max_triangles = max_triangles
        self._entries: OrderedDict[str, tuple[Shape, int]] = OrderedDict()

    def shape(self, mesh: Mesh) -> Shape:
        key = digest(mesh)
        if key not in self._entries:
            self._entries[key] = analyze(mesh), mesh.triangle_count
        self._entries.move_to_end(key)
        while len(self._entries) > 2 and self._overfull():
            self._entries.popitem(last=False)
        return self._entries[key][0]

    def _overfull(self) -> bool:
        triangles = sum(count for _, count in self._entries.values())
        return len(self._entries) > self._max_shapes or triangles > self._max_triangles


def answer(
    request: Request, cache: ShapeCache, report: Callable[[Status], None]
) -> Transfer | Failure:
    def progress(stage: str, done: float) -> None:
        report(Status(stage, 2 * ANALYSIS_SHARE + (1 - 2 * ANALYSIS_SHARE) * done))

    exemplar = None
    try:
        report(Status("Analyzing the exemplar", 0.0))
        exemplar = cache.shape(request.exemplar)
        report(Status("Analyzing the target", ANALYSIS_SHARE))
        return transfer(exemplar, cache.shape(request.target), request.settings, progress)
    except InputError as error:
        message = str(error)
    except Exception as error:  # A fault on one model must not cost the user the others.
        traceback.print_exc()
        message = f"internal error, {type(error).__name__}: {error} (the console has details)"
    return Failure(message, in_exemplar=exemplar is None)


def serve(folder: Path) -> None:
    requests, replies = Mailbox(folder, "request"), Mailbox(folder, "reply")
    cache = ShapeCache()
    posted = threading.Semaphore(0)
    # On Windows, a pending read of standard input itself blocks the loading of libraries.
    doorbell = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def listen() -> None:
        while os.read(doorbell, 1):
            posted.release()
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)  # Also in the middle of a transfer.

    threading.Thread(target=listen, daemon=True).start()
    while posted.acquire():
        replies.send(answer(requests.receive(), cache, replies.send))


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
