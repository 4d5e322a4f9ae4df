"""The command line inside Blender: `blender --command shape_style transfer ...`.

The commands are those of `cli`. Only the reader and writer of files differ, and the processes.
"""

from collections.abc import Sequence

import bpy

COMMAND = "shape_style"

_handles: list[object] = []


def register() -> None:
    _handles.append(bpy.utils.register_cli_command(COMMAND, run))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_handles.pop())


def run(argv: Sequence[str]) -> int:
    """Takes over this Blender, which is to end afterwards. Returns the exit status."""
    from ..cli.main import main
    from .takeover import take_over

    take_over()
    return main(argv, f"blender --command {COMMAND}")
