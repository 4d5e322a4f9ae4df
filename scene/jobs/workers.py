"""A worker for each core, for as long as a room takes."""

from collections.abc import Sequence
from contextlib import ExitStack, closing

from ...algorithm.worker.client import core_count
from . import client
from .job import BUSY, WAITING, Steps

MOST_WORKERS = 12
MOST_TRIANGLES = 2_000_000
"""In all workers at once, which bounds their memory."""


class Workers:
    """The first is the one that stays, with its analyses, for the next job."""

    def __init__(self, tasks: int, triangles_each: int) -> None:
        count = min(tasks, core_count(), MOST_WORKERS, MOST_TRIANGLES // triangles_each)
        self._extra = [client.Worker() for _ in range(count - 1)]
        self._free = [client.worker, *self._extra]

    def take(self, wanted: client.Worker | None = None) -> Steps[client.Worker]:
        while not self._free or (wanted and wanted not in self._free):
            yield WAITING
        return self._free.pop(self._free.index(wanted) if wanted else 0)

    def give_back(self, worker: client.Worker) -> None:
        self._free.append(worker)

    def close(self) -> None:
        for each in self._extra:
            each.stop()


def together(tasks: Sequence[Steps[None]]) -> Steps[None]:
    """Gives each a turn, the first first, and waits only when all do."""
    with ExitStack() as stack:
        running = [stack.enter_context(closing(task)) for task in tasks]
        while running:
            waiting = WAITING
            for task in running[:]:
                state = next(task, None)
                if state is None:
                    running.remove(task)
                if state != WAITING:
                    waiting = BUSY
                    yield BUSY
            yield waiting
