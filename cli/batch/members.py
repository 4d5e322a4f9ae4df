"""The members of a run's pool: this process itself, or others."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...algorithm.worker.client import Worker
from ...algorithm.worker.pool import Member
from ..console import progress_bar
from .journal import Journal
from .restyler import Exemplars
from .tasks import Delivery, Notice, Task
from .worker import deliver


class Alone:
    """Does each task in this process, when it is asked for the reply."""

    def __init__(self, exemplars: Exemplars) -> None:
        self._exemplars = exemplars

    def submit(self, request: Task) -> None:
        self._task = request

    def poll(self) -> Delivery:
        with progress_bar(self._task.target.path) as progress:
            return deliver(self._task, self._exemplars, progress)

    def stop(self) -> None:
        """There is no process to end."""


class Process(Worker):
    LAST_WORDS = "its process was killed or crashed (exit code {}); check free memory and try again"
    MODULE = f"{__package__}.worker"
    FOLDERS = ()
    PYTHON_OPTIONS = ("-P",)


new_process: Callable[[], Member] = Process
"""Inside Blender, each is a Blender."""


@dataclass(eq=False)
class Resuming:
    """Answers from the journal where it can, so that a process starts only for new work."""

    member: Member
    journal: Journal
    _recalled: Delivery | None = None

    def submit(self, request: Task | Notice) -> None:
        self._recalled = self.journal.recall(request) if isinstance(request, Task) else None
        if not self._recalled:
            self.member.submit(request)

    def poll(self) -> Any:
        return self._recalled or self.member.poll()

    def stop(self) -> None:
        self.member.stop()
