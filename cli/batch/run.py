"""Takes a run's tasks through its pool, and saves and reports each delivery as it comes."""

import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from ...algorithm import InputError, Progress
from ...algorithm.pipeline.room import Room, Turn
from ...algorithm.worker.mailbox import is_disk_full
from ...algorithm.worker.messages import Failure, Status
from ...algorithm.worker.pool import Member, Pool
from ..console import CRASHED, complain
from ..files import Saver
from ..interrupts import stop_if_interrupted
from ..report import Outcome, kept
from .journal import Journal
from .ledger import EditedError, Ledger
from .members import Resuming
from .tasks import Delivery, Notice, Task, failed

POLL_SECONDS = 0.01


@dataclass
class Run:
    """With a `journal`, what an earlier run did is not done again. `quiet` prints only errors."""

    tasks: Sequence[Task]
    saver: Saver
    ledger: Ledger
    journal: Journal | None = None
    quiet: bool = False
    progress: Progress | None = None

    def complete(self, members: Iterable[Member], as_room: bool) -> list[Delivery]:
        """Each task's delivery, less its files."""
        asked, done = list(self.tasks), dict[int, Delivery]()

        def request_for(turn: Turn) -> Task | Notice:
            task = self.tasks[turn.place]
            asked[turn.place] = replace(task, settings=replace(task.settings, motifs=turn.motifs))
            return Notice(task) if turn.analyze_only else asked[turn.place]

        pool = Pool([Resuming(each, self.journal) if self.journal else each for each in members])
        room = Room(len(asked), matching=as_room)
        with closing(pool.run(room, request_for, lambda delivery: delivery.motifs)) as updates:
            for update in updates:
                if update is None:
                    time.sleep(POLL_SECONDS)
                elif not isinstance(update[1], Status):
                    place, reply = update
                    done[place] = self._received(asked[place], reply)
                    self._report(done[place], len(done))
        return [done[place] for place in range(len(asked))]

    def _received(self, task: Task, reply: Delivery | Failure) -> Delivery:
        """Raises `InputError` where no other target would fare better."""
        stop_if_interrupted()
        name = task.target.path
        if isinstance(reply, Failure):
            if reply.culprit:
                raise InputError(reply.message)
            return failed(name, f"{name}: {reply.message}", CRASHED)
        if reply.status or reply.outcome.resumed:
            return reply
        try:
            outcome = self._save(task, reply)
        except InputError as error:
            if is_disk_full(error):
                raise
            return failed(name, str(error))
        # The journal has the picture: a long run's memory stays flat.
        return Delivery(outcome, picture=None if self.journal else reply.picture)

    def _save(self, task: Task, delivery: Delivery) -> Outcome:
        self.saver.inputs.update(map(Path, delivery.inputs))
        outcome, models = delivery.outcome, [Path(each) for each in task.outputs]
        try:
            files = self.ledger.unedited(delivery.contents(), models)
        except EditedError as error:
            files, outcome = {}, kept(outcome, str(error))
        self.saver.save(files | (self.journal.entry(task, delivery, files) if self.journal else {}))
        self.ledger.note(files)
        return outcome

    def _report(self, delivery: Delivery, done: int) -> None:
        if delivery.status:
            complain(str(delivery.outcome.reason))
        elif not self.quiet:
            delivery.outcome.tell()
        if self.progress:
            self.progress(f"{done} of {len(self.tasks)}", done / len(self.tasks))
