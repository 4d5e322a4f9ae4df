"""A helper process's end of the conversation.

The client posts a message in a folder and writes a byte to standard input. When that input
closes, as it does however the client ends, this process ends too.
"""

import errno
import os
import shutil
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..geometry.errors import InputError
from .mailbox import Mailbox, is_disk_full
from .messages import Failure
from .start import import_fault

RETRY_SECONDS = 0.01


class Client:
    """Takes over standard input, so a process can have only one."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._requests = Mailbox(folder, "request")
        self.send = Mailbox(folder, "reply").send
        self._posted = threading.Semaphore(0)
        # On Windows, a pending read of standard input itself blocks the loading of libraries.
        doorbell = os.dup(0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        threading.Thread(target=self._listen, args=[doorbell], daemon=True).start()

    def receive(self) -> Any:
        """Waits for the next message."""
        self._posted.acquire()
        while (message := self._requests.receive()) is None:  # It is long, or held.
            time.sleep(RETRY_SECONDS)
        return message

    def serve(self, answer: Callable[[Any], object]) -> None:
        while True:
            request = self.receive()
            try:
                self.send(answer(request))
            except Exception as error:  # A fault on one model must not cost the user the others.
                if is_disk_full(error):  # There is no room for a message that says so.
                    os._exit(errno.ENOSPC)
                self.send(failure_of(error))

    def _listen(self, doorbell: int) -> None:
        while os.read(doorbell, 1):
            self._posted.release()
        shutil.rmtree(self._folder, ignore_errors=True)
        os._exit(0)  # Also in the middle of an answer.


def failure_of(error: Exception) -> Failure:
    if isinstance(error, InputError):
        return Failure(str(error))
    if fault := import_fault(error):
        return Failure(fault, "computer")
    traceback.print_exception(error)
    return Failure(f"internal error, {type(error).__name__}: {error} (the console has details)")
