"""The command line inside Blender: `blender --command shape_style transfer ...`."""

import bpy

_handles: list[object] = []


def register() -> None:
    _handles.append(bpy.utils.register_cli_command("shape_style", run))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_handles.pop())


def run(argv: list[str]) -> int:
    from ..cli.main import main

    return main(argv)
