"""A process that fulfils one run's tasks, and analyses their exemplars once."""

import gc
import logging
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

from ...algorithm import Progress
from ...algorithm.worker.server import Client
from ..console import show_warnings
from .restyler import Exemplars, Loaded, fulfil, load_target
from .tasks import Delivery, Model, Notice, Task

_ahead: dict[Model, Loaded] = {}
"""The few targets that were analyzed before their turn."""


def serve(folder: Path) -> None:
    with show_warnings():
        Client(folder).serve(_answer)


def deliver(task: Task, exemplars: Exemplars, progress: Progress | None = None) -> Delivery:
    _import_algorithm()
    return fulfil(task, exemplars, progress, _ahead.pop(task.target, None))


def _answer(request: Task | Notice) -> Delivery | bool:
    if isinstance(request, Task):
        return deliver(request, {each: _exemplar(each) for each in request.exemplars})
    _import_algorithm()
    with suppress(Exception):  # The task that follows will meet it again, and report it.
        _ahead[request.task.target] = target = load_target(request.task)
        _ = [_exemplar(each).shape for each in request.task.exemplars], target.shape
    return True


@cache
def _import_algorithm() -> None:
    """A library that cannot be loaded ends the run, where a fault in `fulfil` costs one target."""
    gc.disable()  # Modules stay for good, so it is in vain to search them for garbage.
    try:
        import_module("...algorithm.pipeline.transferring", __package__)
        gc.freeze()
    finally:
        gc.enable()


@cache
def _exemplar(model: Model) -> Loaded:
    logging.disable()  # The run has shown its warnings already.
    try:
        return Loaded(model)
    finally:
        logging.disable(logging.NOTSET)


if __name__ == "__main__":
    serve(Path(sys.argv[-1]))
