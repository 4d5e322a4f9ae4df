"""Makes this Blender serve the command line alone."""

from importlib.util import find_spec
from typing import Any

import addon_utils
import bpy

from ..algorithm import Mesh
from ..cli import baking
from ..cli.batch import members
from ..cli.files.formats import BLENDER_FORMATS, FORMATS, use_codec
from ..scene.jobs.client import FileReader
from ..scene.models.files import importable_endings
from .exporting import EXPORTERS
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
        if name not in preferences.addons and find_spec(name):
            addon_utils.enable(name)
    use_codec(f"{__package__}.codec")
    for ending in missing_formats():
        del FORMATS[ending]
        BLENDER_FORMATS.pop(ending, None)
    members.new_process, baking.baker = BlenderProcess, _bake


def _bake(*arguments: Any) -> Mesh:
    from .baking import bake  # SciPy, which only a run's workers wait for.

    return bake(*arguments)


def missing_formats() -> list[str]:
    """A build of Blender may leave out any format, and then lacks its exporter too."""
    return [ending[1:] for ending in EXPORTERS.keys() - importable_endings()]
