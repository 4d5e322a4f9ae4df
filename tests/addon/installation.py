"""Installs the zip that `make zip` built for this Blender."""

import platform
import sys
from pathlib import Path

import bpy

PACKAGE = "bl_ext.user_default.shape_style"
DIST = Path(__file__).parents[2] / "dist"


def install():
    """Returns the name of the add-on's package."""
    system = {"linux": "linux", "win32": "windows", "darwin": "macos"}[sys.platform]
    machine = "arm64" if platform.machine() == "arm64" else "x64"
    blenders = "4.2-5.0" if sys.version_info < (3, 13) else "5.1-5.2"
    (path,) = DIST.glob(f"shape_style-*-{system}-{machine}-blender-{blenders}.zip")
    bpy.ops.extensions.package_install_files(
        filepath=str(path), repo="user_default", enable_on_install=True
    )
    assert PACKAGE in bpy.context.preferences.addons
    return PACKAGE
