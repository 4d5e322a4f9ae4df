"""The entry point. Each command is one module of `commands`, listed here."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import NoReturn

# Before NumPy loads. Its threads gain nothing on arrays this small, and would compete with a
# folder run's processes.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from ..algorithm import InputError
from .console import BAD_INPUT, INTERRUPTED, NAME, PIPE_CLOSED, complain, show_warnings

COMMANDS = ("transfer", "segment", "compatibility", "deform", "pick", "learn", "demo")
"""A command has a docstring, `add_arguments(parser)` and `run(arguments) -> exit status`."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def build_parser(names: Sequence[str] = COMMANDS, program: str = NAME) -> Parser:
    parser = Parser(prog=program, description="Give plain 3D models the style of an ornate one.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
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
        with show_warnings():
            # Only the command that was asked for is imported.
            names = [name for name in words[:1] if name in COMMANDS] or COMMANDS
            arguments = build_parser(names, program).parse_args(words)
            return int(_command(arguments.command).run(arguments))
    except BrokenPipeError:  # Whoever read the report has had enough of it.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except (InputError, OSError) as error:
        complain(str(error))
        return BAD_INPUT
    except MemoryError:
        complain("there is not enough memory")
        return BAD_INPUT
    except KeyboardInterrupt:
        complain("interrupted")
        return INTERRUPTED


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
