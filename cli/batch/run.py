"""Takes a run's tasks through its pool, and saves and reports each delivery as it comes."""

import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from ...algorithm import InputError, Progress
from ...algorithm.pipeline.room import Room, Turn
from ...algorithm.worker.messages import Failure, Status
from ...algorithm.worker.pool import Member, Pool
from ..console import CRASHED, complain
from ..files import Saver
from .journal import Journal
from .members import Resuming
from .tasks import Delivery, Model, Task, failed

POLL_SECONDS = 0.01


@dataclass
class Run:
    """With a `journal`, what an earlier run did is not done again. `quiet` prints only errors."""

    tasks: Sequence[Task]
    saver: Saver
    journal: Journal | None = None
    quiet: bool = False
    progress: Progress | None = None

    def complete(self, members: Iterable[Member], as_room: bool) -> list[Delivery]:
        """Each task's delivery, less its files."""
        asked, done = list(self.tasks), dict[int, Delivery]()

        def request_for(turn: Turn) -> Task | Model:
            task = self.tasks[turn.place]
            asked[turn.place] = replace(task, settings=replace(task.settings, motifs=turn.motifs))
            return task.exemplar if turn.analyze_only else asked[turn.place]

        pool = Pool([Resuming(each, self.journal) if self.journal else each for each in members])
        room = Room(len(asked), matching=as_room)
        with closing(pool.run(room, request_for, lambda delivery: delivery.motifs)) as updates:
            for update in updates:
                if update is None:
                    time.sleep(POLL_SECONDS)
                elif not isinstance(update[1], Status):
                    place, reply = update
                    done[place] = self._saved(asked[place], reply)
                    self._report(done[place], len(done))
        return [done[place] for place in range(len(asked))]

    def _saved(self, task: Task, reply: Delivery | Failure) -> Delivery:
        name = task.target.path
        if isinstance(reply, Failure):
            return failed(name, f"{name}: {reply.message}", CRASHED)
        if reply.status or reply.outcome.resumed:
            return reply
        self.saver.inputs.update(map(Path, reply.inputs))
        files = {Path(path): data.tobytes() for path, data in reply.files.items()}
        if self.journal:
            files |= self.journal.entry(task, reply)
        try:
            self.saver.save(files)
        except InputError as error:
            return failed(name, str(error))
        # The journal has the picture: a long run's memory stays flat.
        return replace(reply, files={}, inputs={}, picture=None if self.journal else reply.picture)

    def _report(self, delivery: Delivery, done: int) -> None:
        if delivery.status:
            complain(str(delivery.outcome.reason))
        elif not self.quiet:
            delivery.outcome.tell()
        if self.progress:
            self.progress(f"{done} of {len(self.tasks)}", done / len(self.tasks))
