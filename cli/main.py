"""The entry point. Each command is one module of `commands`, listed here.

Nothing slow is imported at the top: Ctrl-C or a broken library must not end in a traceback.
"""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from ..version import VERSION
from .console import BAD_INPUT, INTERRUPTED, NAME, PIPE_CLOSED, complain, show_warnings
from .interrupts import interruptible
from .wildcards import expanded

# Before NumPy loads. Its threads gain nothing on arrays this small, and would compete with a
# folder run's processes.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

COMMANDS = ("transfer", "finishes", "segment", "compatibility", "deform", "pick", "learn", "demo")
"""A command has a docstring, `add_arguments(parser)` and `run(arguments) -> exit status`."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        from ..algorithm import InputError

        raise InputError(f"{message} (see {self.prog} --help)")


class CommandParser(Parser):
    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        return super().parse_known_args(expanded(args, self), namespace)


def build_parser(names: Sequence[str] = COMMANDS, program: str = NAME) -> Parser:
    parser = Parser(prog=program, description="Give plain 3D models the style of an ornate one.")
    parser.add_argument("--version", action="version", version=f"{NAME} {VERSION}")
    commands = parser.add_subparsers(
        dest="command", required=True, metavar="COMMAND", parser_class=CommandParser
    )
    for name in names:
        module = _command(name)
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.add_argument("--json", action="store_true", help="print the report as JSON")
        module.add_arguments(command)
    return parser


def main(argv: Sequence[str] | None = None, program: str = NAME) -> int:
    atexit.register(gc.freeze)  # Spares the last collection, which would walk all of SciPy.
    words = _with_axes_joined(sys.argv[1:] if argv is None else argv)
    try:
        with interruptible(), show_warnings():
            # Only the command that was asked for is imported.
            names = [name for name in words[:1] if name in COMMANDS] or COMMANDS
            arguments = build_parser(names, program).parse_args(words)
            status = int(_command(arguments.command).run(arguments))
            sys.stdout.flush()
            return status
    except BrokenPipeError:  # Whoever read the report has had enough of it.
        _drop_report()
        return PIPE_CLOSED
    except KeyboardInterrupt:
        complain("interrupted")
        return INTERRUPTED
    except Exception as error:
        if not (cause := _cause(error)):
            raise
        complain(cause)
        try:
            sys.stdout.flush()
        except OSError:  # That was the error, and Python would meet it again on its way out.
            _drop_report()
        return BAD_INPUT


def _cause(error: Exception) -> str | None:
    """In a line. None for a fault in Shape Style itself."""
    from ..algorithm import InputError
    from ..algorithm.worker.start import import_fault

    if isinstance(error, MemoryError):
        return "there is not enough memory"
    return import_fault(error) or (str(error) if isinstance(error, InputError | OSError) else None)


def _drop_report() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _command(name: str) -> ModuleType:
    return import_module(f".commands.{name}", __package__)


def _with_axes_joined(argv: Sequence[str]) -> list[str]:
    """argparse would take the value in `--front -y` for an option."""
    joined: list[str] = []
    for word in argv:
        if word.lower() in ("-x", "-y", "-z") and joined and joined[-1].startswith("--"):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


if __name__ == "__main__":
    sys.exit(main())
