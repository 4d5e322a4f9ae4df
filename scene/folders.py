"""The extension's own folders, which an upgrade leaves alone."""

from pathlib import Path

import bpy


def user_folder(name: str) -> Path:
    """It may not exist yet."""
    return Path(bpy.utils.extension_path_user(__name__.rsplit(".", 2)[0], path=name))
