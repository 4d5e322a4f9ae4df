"""What the terminal shows: reports on stdout; errors, warnings and progress on stderr."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:  # The algorithm loads NumPy, and `main` needs this module before that.
    from ..algorithm import Progress

NAME = "shape-style"
CRASHED = 1
BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141
ERASE_BAR = "\r" + 79 * " " + "\r"


def printable(line: str) -> str:
    """One line, whatever characters a file or its name brought into it."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line)


def say(line: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    shown = printable(line).encode(encoding, "backslashreplace").decode(encoding)
    print(ERASE_BAR + shown if stream.isatty() else shown, file=stream, flush=True)


def complain(message: str) -> None:
    say(f"{NAME}: {message}", sys.stderr)


@contextmanager
def about(name: Path | str) -> Iterator[None]:
    """Name the model in the algorithm's complaints about it."""
    from ..algorithm import InputError

    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


class Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(f"warning: {record.getMessage()}")


@contextmanager
def show_warnings() -> Iterator[None]:
    """The algorithm's as well as the commands' own."""
    log, handler = logging.getLogger(__name__.removesuffix(".cli.console")), Warnings()
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


@contextmanager
def progress_bar(title: str) -> Iterator["Progress | None"]:
    """A bar that is gone when the work is done; None unless stderr is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% |{bar:24}| {elapsed}{postfix}"
    with tqdm(desc=title, total=1, bar_format=layout, ncols=79, leave=False) as bar:

        def show(stage: str, done: float) -> None:
            bar.n = done
            bar.set_postfix_str(stage)

        yield show
