"""Starts a helper process, and leaves word if it cannot: `python start.py MODULE FOLDER`.

This is run as a script and imports only Python's own modules, since even NumPy may fail to load.
"""

import runpy
import signal
import sys
import traceback
from pathlib import Path

LAST_WORDS_FILE = "last-words.txt"
NO_LIBRARIES = {"__main__", "algorithm", "bl_ext", "shape_style", *sys.stdlib_module_names}


def import_fault(error: BaseException) -> str | None:
    """Which library could not be loaded and why, if that is what went wrong.

    A broken one raises anything, and often names only an inner module of its own.
    """
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    loading = [it.f_globals["__name__"] for it in frames if it.f_code.co_name == "<module>"]
    if isinstance(error, ImportError) and error.name:
        loading.append(error.name)
    packages = (name.partition(".")[0] for name in loading)
    library = next((name for name in packages if name not in NO_LIBRARIES), None)
    if library is None:
        return None
    # NumPy wraps the cause in a page of advice.
    while "\n" in str(error).strip() and error.__context__:
        error = error.__context__
    cause = " ".join(str(error).split())
    return f"the library {library} cannot be loaded ({type(error).__name__}: {cause})"


def main(module: str, folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The client hears it too, and ends this process.
    try:
        runpy.run_module(module, run_name="__main__")
    except Exception as error:
        if not (fault := import_fault(error)):
            raise
        Path(folder, LAST_WORDS_FILE).write_text(fault, "utf-8")
        sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
