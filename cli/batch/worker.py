"""A process that fulfils one run's tasks, and analyses their exemplar once."""

import logging
import signal
import sys
from functools import cache
from pathlib import Path

from ...algorithm.worker.server import Client
from ..console import show_warnings
from .restyler import Loaded, fulfil
from .tasks import Delivery, Model, Task


def serve(folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The run hears it too, and ends this process.
    with show_warnings():
        Client(folder).serve(_answer)


def _answer(request: Task | Model) -> Delivery | bool:
    """An exemplar alone is analyzed ahead, while another process restyles a room's first piece."""
    if isinstance(request, Task):
        return fulfil(request, _exemplar(request.exemplar))
    return _exemplar(request).shape is not None


@cache
def _exemplar(model: Model) -> Loaded:
    logging.disable()  # The run has shown its warnings already.
    try:
        return Loaded(model)
    finally:
        logging.disable(logging.NOTSET)


if __name__ == "__main__":
    serve(Path(sys.argv[-1]))
