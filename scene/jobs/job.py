"""Long work, advanced in short steps so that the interface stays alive."""

import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from bpy.types import Context

from ...algorithm import InputError, Mesh, Skip
from ...algorithm.worker.messages import Failure, Status, Wanted
from . import client

STEP_SECONDS = 0.012

T = TypeVar("T")
Steps = Generator[bool, None, T]
"""Yields wherever the interface may take a turn: `WAITING` for another process, or `BUSY`."""
WAITING, BUSY = True, False


def completed(steps: Steps[T]) -> T:
    """All at once, for steps that wait for nothing."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


@dataclass(frozen=True)
class Notice:
    text: str
    is_error: bool


class Job:
    """Changes nothing until `finish`, and holds none of Blender's data across a yield.

    A subclass writes `_run` and `finish`. An `InputError` from `_run` ends the job with a notice.
    """

    title: ClassVar[str]
    shows_as_it_goes: ClassVar[bool] = False
    """Such a job changes the scene before `finish`, and what it has done survives a cancel."""
    running: ClassVar["Job | None"] = None
    """The job that the interface is waiting for."""

    def __init__(self) -> None:
        self.status = Status("Starting", 0.0)
        self.notices: list[Notice] = []
        self.cancelled = self.done = False
        self._steps = self._run()

    def step(self) -> bool:
        """Works for a moment. Returns whether it is now waiting for another process."""
        deadline = time.monotonic() + STEP_SECONDS
        try:
            for waiting in self._steps:
                if waiting or time.monotonic() > deadline:
                    return waiting
        except (InputError, OSError) as error:
            self._refuse(str(error))
        self.done = True
        return False

    def cancel(self) -> None:
        self._steps.close()
        self.cancelled = self.done = True

    def finish(self, context: Context) -> str | None:
        """Puts the outcome in place and sums it up. None if there is none."""
        raise NotImplementedError

    def _run(self) -> Steps[None]:
        raise NotImplementedError

    def _supply(self, place: int) -> Steps[Mesh | Failure]:
        """The model that the worker has asked for."""
        raise NotImplementedError

    def _advance(self, status: Status) -> None:
        self.status = status

    def _refuse(self, text: str) -> None:
        self.notices.append(Notice(text, is_error=True))

    def _skip(self, name: str, reason: str) -> None:
        self.notices.append(Notice(f"Skipped {name}: {reason}", is_error=False))

    def _ask(
        self,
        request: object,
        process: client.Worker | None = None,
        advance: Callable[[Status], None] | None = None,
    ) -> Steps[Any]:
        """The last reply to a request, by default from the algorithm's worker."""
        process = process or client.worker
        try:
            process.submit(request)
            yield BUSY
            while True:
                reply = process.poll()
                if isinstance(reply, Status):
                    (advance or self._advance)(reply)
                elif isinstance(reply, Skip):
                    self._skip(reply.name, reply.reason)
                elif isinstance(reply, Wanted):
                    process.submit((yield from self._supply(reply.place)))
                elif reply is not None:
                    return reply
                yield WAITING if reply is None else BUSY
        except BaseException:  # Cancelled or broken off: the next job must not get this reply.
            process.stop()
            raise
