"""The entry point. Each command is one module of `commands`, listed here."""

import argparse
import logging
import sys
from collections.abc import Sequence
from typing import NoReturn

from ..algorithm import InputError
from .commands import compatibility, deform, demo, learn, pick, segment, transfer
from .console import BAD_INPUT, INTERRUPTED, NAME, Warnings, complain

COMMANDS = {
    "transfer": transfer,
    "segment": segment,
    "compatibility": compatibility,
    "deform": deform,
    "pick": pick,
    "learn": learn,
    "demo": demo,
}
"""A command has a docstring, `add_arguments(parser)` and `run(arguments) -> exit status`."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def build_parser() -> Parser:
    parser = Parser(prog=NAME, description="Give plain 3D models the style of an ornate one.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.add_argument("--json", action="store_true", help="print the report as JSON")
        module.add_arguments(command)
    return parser


def _with_axes_joined(argv: Sequence[str]) -> list[str]:
    """argparse would take the value in `--front -y` for an option."""
    joined: list[str] = []
    for word in argv:
        if word.lower() in ("-x", "-y", "-z") and joined and joined[-1].startswith("--"):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def main(argv: Sequence[str] | None = None) -> int:
    log, handler = logging.getLogger(__package__), Warnings()
    log.addHandler(handler)
    try:
        arguments = build_parser().parse_args(
            _with_axes_joined(sys.argv[1:] if argv is None else argv)
        )
        return int(COMMANDS[arguments.command].run(arguments))
    except (InputError, OSError) as error:
        complain(str(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        complain("interrupted")
        return INTERRUPTED
    finally:
        log.removeHandler(handler)


if __name__ == "__main__":
    sys.exit(main())
