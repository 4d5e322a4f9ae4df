"""Where the add-on's files are. These folders may not exist yet."""

from pathlib import Path

import bpy


def user_folder(name: str) -> Path:
    """One of the extension's own, which an upgrade leaves alone and uninstalling deletes."""
    return Path(bpy.utils.extension_path_user(__name__.rsplit(".", 2)[0], path=name))


def presets_folder() -> Path:
    """Beside Blender's own presets, so that what the user has taught outlives the add-on."""
    return Path(bpy.utils.user_resource("SCRIPTS"), "presets", "shape_style_learned")
