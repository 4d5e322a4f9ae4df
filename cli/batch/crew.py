"""Who fulfils a run's orders: this process, or one more process per core."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...algorithm.worker.client import Worker, python_path
from ...algorithm.worker.messages import Failure
from ..console import CRASHED, progress_bar
from .orders import Delivery, Order, failed
from .restyler import Loaded, fulfil

POLL_SECONDS = 0.01


class Alone:
    def __init__(self, exemplar: Loaded) -> None:
        self._exemplar = exemplar

    def deliveries(self, orders: Iterable[Order]) -> Iterator[tuple[Order, Delivery]]:
        for order in orders:
            with progress_bar(order.target.path) as progress:
                delivery = fulfil(order, self._exemplar, progress)
            yield order, delivery

    def close(self) -> None:
        pass


class Process(Worker):
    LAST_WORDS = "its process was killed or crashed (exit code {}); check free memory and try again"

    def _launch(self, folder: Path) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker", folder],
            stdin=subprocess.PIPE,
            bufsize=0,
            env={**os.environ, "PYTHONPATH": python_path(*sys.path)},
        )


class Crew:
    """Processes start when there is work for them, and again after one was killed."""

    member: type[Worker] = Process

    def __init__(self, size: int) -> None:
        self._members = [self.member() for _ in range(size)]

    def deliveries(self, orders: Iterable[Order]) -> Iterator[tuple[Order, Delivery]]:
        """As they finish. An order is taken from `orders` only when a process is free for it."""
        waiting, busy = iter(orders), dict[Worker, Order]()

        def employ(member: Worker) -> None:
            if order := next(waiting, None):
                member.submit(order)
                busy[member] = order

        for member in self._members:
            employ(member)
        while busy:
            time.sleep(POLL_SECONDS)
            for member in [*busy]:
                if reply := member.poll():
                    order = busy.pop(member)
                    employ(member)
                    yield order, _delivery(order, reply)

    def close(self) -> None:
        for member in self._members:
            member.stop()


def _delivery(order: Order, reply: Delivery | Failure) -> Delivery:
    name = order.target.path
    return (
        reply if isinstance(reply, Delivery) else failed(name, f"{name}: {reply.message}", CRASHED)
    )
