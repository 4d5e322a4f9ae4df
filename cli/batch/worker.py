"""A process that fulfils one run's tasks, and analyses their exemplar once."""

import logging
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

from ...algorithm import InputError, Progress
from ...algorithm.worker.server import Client
from ..console import show_warnings
from .restyler import Loaded, fulfil
from .tasks import Delivery, Model, Task


def serve(folder: Path) -> None:
    with show_warnings():
        Client(folder).serve(_answer)


def deliver(task: Task, exemplar: Loaded, progress: Progress | None = None) -> Delivery:
    # A library that cannot be loaded ends the run, where a fault in `fulfil` costs one target.
    import_module("...algorithm.pipeline.api", __package__)
    return fulfil(task, exemplar, progress)


def _answer(request: Task | Model) -> Delivery | bool:
    """An exemplar alone is analyzed ahead, while another process restyles a room's first piece."""
    if isinstance(request, Task):
        return deliver(request, _exemplar(request.exemplar))
    try:
        return _exemplar(request).shape is not None
    except InputError:  # The task that follows will meet it again, and report it.
        return False


@cache
def _exemplar(model: Model) -> Loaded:
    logging.disable()  # The run has shown its warnings already.
    try:
        return Loaded(model)
    finally:
        logging.disable(logging.NOTSET)


if __name__ == "__main__":
    serve(Path(sys.argv[-1]))
