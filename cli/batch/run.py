"""Takes a run's orders through its crew, and saves and reports each delivery as it comes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...algorithm import InputError, Motif, Progress
from ..console import complain
from ..files import Saver
from .crew import Alone, Crew
from .journal import Journal
from .orders import Delivery, Order, failed


@dataclass
class Run:
    """With a `journal`, what an earlier run did is not done again. `quiet` prints only errors."""

    orders: Sequence[Order]
    crew: Alone | Crew
    saver: Saver
    journal: Journal | None = None
    quiet: bool = False
    progress: Progress | None = None
    _done: dict[tuple[str, ...], Delivery] = field(default_factory=dict)

    def complete(self, as_room: bool) -> list[Delivery]:
        """Each order's delivery, less its files. The first piece that changes leads a room."""
        waiting, motifs = list(self.orders), tuple[Motif, ...]()
        while as_room and waiting and not motifs:
            leader = waiting.pop(0)
            self._work([leader])
            motifs = self._done[leader.outputs].motifs
        self._work([replace(it, settings=replace(it.settings, motifs=motifs)) for it in waiting])
        return [self._done[order.outputs] for order in self.orders]

    def _work(self, orders: Sequence[Order]) -> None:
        for order, delivery in self.crew.deliveries(self._outstanding(orders)):
            self._note(order, self._saved(order, delivery))

    def _outstanding(self, orders: Sequence[Order]) -> Iterator[Order]:
        for order in orders:
            if earlier := self.journal and self.journal.recall(order):
                self._note(order, earlier)
            else:
                yield order

    def _saved(self, order: Order, delivery: Delivery) -> Delivery:
        if delivery.status:
            return delivery
        self.saver.inputs.update(map(Path, delivery.inputs))
        files = {Path(name): data.tobytes() for name, data in delivery.files.items()}
        if self.journal:
            files |= self.journal.entry(order, delivery)
        try:
            self.saver.save(files)
        except InputError as error:
            return failed(order.target.path, str(error))
        # The journal has the picture: a long run's memory stays flat.
        picture = None if self.journal else delivery.picture
        return replace(delivery, files={}, inputs={}, picture=picture)

    def _note(self, order: Order, delivery: Delivery) -> None:
        self._done[order.outputs] = delivery
        if delivery.status:
            complain(str(delivery.outcome.reason))
        elif not self.quiet:
            delivery.outcome.tell()
        if self.progress:
            done, count = len(self._done), len(self.orders)
            self.progress(f"{done} of {count}", done / count)
