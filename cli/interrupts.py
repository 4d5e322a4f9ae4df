"""Ctrl-C ends a command, even where a library turns it into an error of its own."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_pressed = threading.Event()


@contextmanager
def interruptible() -> Iterator[None]:
    """After Ctrl-C, whatever ends the block becomes a `KeyboardInterrupt`."""
    before = signal.getsignal(signal.SIGINT)
    # A shell has its background jobs ignore it, and only the main thread can hear it.
    if before == signal.SIG_IGN or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, _interrupt)
    try:
        yield
    finally:
        try:
            stop_if_interrupted()
        finally:
            _pressed.clear()
            signal.signal(signal.SIGINT, before or signal.SIG_DFL)


def stop_if_interrupted() -> None:
    """For where work goes on after a failure, which may have been Ctrl-C in disguise."""
    if _pressed.is_set():
        raise KeyboardInterrupt


def _interrupt(*_: object) -> None:
    _pressed.set()
    raise KeyboardInterrupt
