"""A process that fulfils one run's orders, and analyses their exemplar once."""

import logging
import signal
import sys
from functools import cache
from pathlib import Path

from ...algorithm.worker.server import Client
from ..console import show_warnings
from .orders import Model
from .restyler import Loaded, fulfil


def serve(folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The run hears it too, and ends this process.
    with show_warnings():
        Client(folder).serve(lambda order: fulfil(order, _exemplar(order.exemplar)))


@cache
def _exemplar(model: Model) -> Loaded:
    logging.disable()  # The run has shown its warnings already.
    try:
        return Loaded(model)
    finally:
        logging.disable(logging.NOTSET)


if __name__ == "__main__":
    serve(Path(sys.argv[-1]))
