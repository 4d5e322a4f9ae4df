"""Several workers that share a room's pieces. Nothing here waits, and there are no threads.

A job in Blender drives it like this; a command sleeps for a moment where the job waits.

    def request_for(turn):
        return TransferRequest(
            exemplar,
            meshes[turn.place],
            replace(settings, motifs=turn.motifs),
            analyze_only=turn.analyze_only,
        )

    extra = [Worker() for _ in range(pool_size(len(meshes), triangles_each) - 1)]
    with closing(Pool(extra, resident=worker).run(Room(len(meshes)), request_for)) as updates:
        for update in updates:
            if update is None:
                yield WAITING
                continue
            place, reply = update
            ...  # A `Status` any number of times, then one `Transfer` or `Failure`.
            yield BUSY

The workers have their next turns before a result is handed over, and work on while it is used.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import islice
from typing import Any, Protocol

from ..pipeline.results import Transfer
from ..pipeline.room import Motifs, Room, Turn
from .client import core_count
from .messages import Failure, Status

MOST_WORKERS = 12
MOST_TRIANGLES = 2_000_000
"""In all workers at once, which bounds their memory."""
TURNS_AHEAD = 2
"""For each worker, how far down the room's order pieces are analyzed before their turn."""

Update = tuple[int, Any]
"""A piece's place in the room, and a `Status` or its final reply."""


class Member(Protocol):
    """What a pool needs of a `client.Worker`."""

    def submit(self, request: Any) -> None: ...

    def poll(self) -> Any: ...

    def stop(self) -> None: ...


def pool_size(pieces: int, triangles_each: int) -> int:
    """How many workers are worth having, if each holds that many triangles. At least one."""
    fitting = MOST_TRIANGLES // max(triangles_each, 1)
    return max(min(pieces, core_count(), MOST_WORKERS, fitting), 1)


def best_motifs(reply: Transfer) -> Motifs:
    return reply.alternatives[0].motifs if reply.alternatives else ()


class Pool:
    """For one room. `workers` are stopped after it, however it ends.

    A `resident` worker has the first turn, and stays with its analyses for the next job. It is
    stopped only in the middle of a turn, whose reply that job must not get.
    """

    def __init__(self, workers: Sequence[Member], resident: Member | None = None) -> None:
        self._resident = resident
        self._workers = [resident, *workers] if resident else list(workers)
        self._busy: dict[Member, Turn] = {}
        self._homes: dict[int, Member] = {}
        """By place, the worker that has a piece's analysis."""
        self._replies: dict[int, Any] = {}
        self._final: deque[int] = deque()

    def run(
        self,
        room: Room,
        request_for: Callable[[Turn], object],
        motifs_in: Callable[[Any], Motifs] = best_motifs,
    ) -> Generator[Update | None, None, None]:
        """Yields after each message, and None when there is nothing to do but wait.

        Every piece ends with exactly one reply that is no `Status`. A worker that dies costs its
        piece, as a `Failure`, and starts again. Close the generator to cancel.
        """
        try:
            while not room.is_done:
                waiting = True
                for worker in self._workers:
                    for update in self._attend(worker, room, request_for, motifs_in):
                        waiting = False
                        yield update
                if waiting:
                    yield None
        finally:
            for worker in self._workers:
                if worker is not self._resident or worker in self._busy:
                    worker.stop()

    def _attend(
        self,
        worker: Member,
        room: Room,
        request_for: Callable[[Turn], object],
        motifs_in: Callable[[Any], Motifs],
    ) -> Iterator[Update]:
        """Until this worker has nothing to say, or nothing to do."""
        while True:
            if worker not in self._busy and (turn := self._next_turn(worker, room)):
                self._busy[worker], self._homes[turn.place] = turn, worker
                worker.submit(request_for(turn))
                yield turn.place, Status("Starting", 0.0)
            while self._final:
                place = self._final.popleft()
                yield place, self._replies.pop(place)
            if worker not in self._busy or (reply := worker.poll()) is None:
                return
            if isinstance(reply, Status):
                yield self._busy[worker].place, reply
                continue
            turn = self._busy.pop(worker)
            self._replies[turn.place] = reply
            if isinstance(reply, Failure):
                self._final += room.withdraw(turn.place)
            elif not turn.analyze_only:
                self._final += room.answer(turn, motifs_in(reply))

    def _next_turn(self, worker: Member, room: Room) -> Turn | None:
        """A piece stays with the worker that has analyzed it, unless another would stand idle."""
        running = {each.place for each in self._busy.values()}
        nearest = islice(room.turns(), TURNS_AHEAD * len(self._workers))
        turns = [
            each
            for each in nearest
            if each.place not in running and not (each.analyze_only and each.place in self._homes)
        ]
        own = (each for each in turns if self._homes.get(each.place, worker) is worker)
        others = (each for each in turns if self._homes[each.place] in self._busy)
        return next(own, None) or next(others, None)
