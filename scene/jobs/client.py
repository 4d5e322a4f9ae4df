"""Blender's helper processes."""

import os
import subprocess
import sys
from pathlib import Path

import bpy

from ...algorithm.worker.client import PACKAGE_FOLDER, Worker, python_path


class FileReader(Worker):
    """A second Blender, so that no importer can stall, litter or crash the user's."""

    LAST_WORDS = "Blender stopped while reading it (exit code {})"
    MODULE = "scene.jobs.reader"
    RUN = "import runpy, sys; runpy.run_module(sys.argv[-2], run_name='__main__')"

    def _launch(self, folder: Path) -> "subprocess.Popen[bytes]":
        paths = sys.path
        if bpy.app.binary_path:
            options = ["--background", "--factory-startup", "--python-use-system-env"]
            command = [bpy.app.binary_path, *options, "--python-expr", self.RUN, "--"]
        else:  # As a Python module, which a package among its own scripts would shadow.
            command = [sys.executable, "-P", "-s", "-c", self.RUN]
            scripts = bpy.utils.resource_path("LOCAL")
            paths = [each for each in paths if not each.startswith(scripts)]
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("BLENDER_USER_")}
        # In the user's folder, a Blender with no extensions enabled may remove their wheels.
        private = dict.fromkeys(("BLENDER_USER_RESOURCES", "TMPDIR", "TEMP"), str(folder))
        return subprocess.Popen(
            [*command, f"{PACKAGE_FOLDER.name}.{self.MODULE}", folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            bufsize=0,
            env={**inherited, **private, "PYTHONPATH": python_path(*paths, PACKAGE_FOLDER.parent)},
        )


worker = Worker()
