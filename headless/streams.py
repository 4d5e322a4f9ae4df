"""Keeps what Blender and its importers print out of a command's report and messages."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO

STDOUT, STDERR = 1, 2


def keep_stdout_for_reports() -> None:
    """For good: Blender's C code holds its output back, some of it until the end."""
    sys.stdout.flush()
    sys.stdout = os.fdopen(_divert(STDOUT), "w", buffering=1, encoding=sys.stdout.encoding)


@contextmanager
def silence() -> Iterator[None]:
    errors = _divert(STDERR)
    try:
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            yield
    finally:
        os.dup2(errors, STDERR)
        os.close(errors)


def _divert(descriptor: int) -> int:
    """Sends it nowhere, and returns a new descriptor for where it went."""
    original, nowhere = os.dup(descriptor), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, descriptor)
    os.close(nowhere)
    return original
