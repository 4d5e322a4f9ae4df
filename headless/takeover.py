"""Makes this Blender serve the command line alone."""

import addon_utils
import bpy

from ..cli.batch import members
from ..cli.files.formats import use_codec
from ..scene.jobs.client import FileReader
from .streams import keep_stdout_for_reports


class BlenderProcess(FileReader):
    MODULE = "headless.worker"
    LAST_WORDS = "Blender stopped while working on it (exit code {})"


def take_over() -> None:
    keep_stdout_for_reports()
    bpy.ops.wm.read_homefile(use_empty=True)
    preferences = bpy.context.preferences
    preferences.use_preferences_save = False
    # Whatever the user allows their own files, the drivers in a model's must not run.
    preferences.filepaths.use_scripts_auto_execute = False
    for name in ("io_scene_fbx", "io_scene_gltf2"):
        if name not in preferences.addons:
            addon_utils.enable(name)
    use_codec(f"{__package__}.codec")
    members.new_process = BlenderProcess
