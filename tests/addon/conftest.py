"""The built zip, installed into a Blender whose user folder is temporary."""

import os
import runpy
import shutil
import sys
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_sessionfinish(session):
    """The `bpy` 4.2 module crashes at exit once any add-on's property has had a callback."""
    yield
    app = getattr(sys.modules.get("bpy"), "app", None)
    if app and app.version < (4, 3) and not app.binary_path:
        sys.stdout.flush()
        os._exit(session.exitstatus)


@pytest.fixture(scope="session")
def bpy():
    """Imported late: pytest-blender reads this file before it starts Blender."""
    return import_module("bpy")


@pytest.fixture(scope="session")
def addon(bpy):
    """Imports a module of the installed add-on: `addon("scene.jobs.job")`."""
    if "BLENDER_USER_RESOURCES" not in os.environ:
        pytest.exit("Use `make test-addon`, which keeps the tests out of your own Blender set-up")
    package = runpy.run_path(str(Path(__file__).with_name("installation.py")))["install"]()
    if import_module(f"{package}.scene.folders").user_folder("").exists():
        pytest.exit("The tests would delete the presets in this BLENDER_USER_RESOURCES")
    yield lambda name="": import_module(f"{package}.{name}".rstrip("."))
    bpy.ops.preferences.addon_disable(module=package)


@pytest.fixture(autouse=True)
def empty_scene(bpy, addon):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.window_manager.shape_style_notices.clear()
    bpy.context.window_manager.shape_style_picks.clear()
    shutil.rmtree(addon("scene.folders").user_folder(""), ignore_errors=True)


@pytest.fixture
def furniture(addon):
    """Adds a small table on turned legs: `furniture("Desk", style=1, width=0.8)`."""
    build = runpy.run_path(str(Path(__file__).with_name("furniture.py")))["add_table"]
    return partial(build, addon().__name__)


@pytest.fixture
def cube(bpy):
    def add(name, **placement):
        bpy.ops.mesh.primitive_cube_add(**placement)
        bpy.context.object.name = name
        return bpy.context.object

    return add


@pytest.fixture
def select(bpy):
    """Selects objects as a user would; the last one is active."""

    def click(*objects):
        for each in bpy.context.view_layer.objects:
            each.select_set(each in objects)
        bpy.context.view_layer.objects.active = objects[-1]

    return click


@pytest.fixture
def echo(addon, monkeypatch):
    """Stands in for the worker, answering with the target itself, so results are known exactly.

    What is put in `echo.replies` is sent first, one per request. `echo.change`, if set, makes
    another alternative of each.
    """
    algorithm = addon("algorithm")

    class Echo:
        def __init__(self):
            self.requests, self.replies = [], []
            self.change = lambda alternative: alternative

        def submit(self, request):
            self.requests.append(request)

        def stop(self):
            pass

        def poll(self):
            if self.replies:
                return self.replies.pop(0)
            request = self.requests[-1]
            gains = (0.5 / rank for rank in range(1, request.settings.alternatives + 1))
            same = (
                algorithm.Alternative(request.target, g, ("Replace legs", "Add arms"))
                for g in gains
            )
            return algorithm.Transfer(tuple(map(self.change, same)))

    stand_in = Echo()
    monkeypatch.setattr(addon("scene.jobs.client"), "worker", stand_in)
    monkeypatch.setattr(addon("scene.jobs.workers"), "core_count", lambda: 1)
    return stand_in


@pytest.fixture
def notices(bpy):
    return lambda: [each.text for each in bpy.context.window_manager.shape_style_notices]
