"""The built zip, installed into a Blender whose user folder is temporary."""

import os
import runpy
import shutil
import sys
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_sessionfinish(session):
    """The `bpy` 4.2 module crashes at exit once any add-on's property has had a callback."""
    yield
    app = getattr(sys.modules.get("bpy"), "app", None)
    if app and app.version < (4, 3) and not app.binary_path:
        sys.stdout.flush()
        os._exit(session.exitstatus)


def pytest_collection_modifyitems(items):
    """The headless commands bring SciPy in, which the other tests show the add-on does without."""
    items.sort(key=lambda item: item.path.name == "test_headless.py")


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
    folders = import_module(f"{package}.scene.folders")
    if folders.user_folder("").exists() or folders.presets_folder().exists():
        pytest.exit("The tests would delete the presets in this BLENDER_USER_RESOURCES")
    yield lambda name="": import_module(f"{package}.{name}".rstrip("."))
    bpy.ops.preferences.addon_disable(module=package)


@pytest.fixture(autouse=True)
def empty_scene(bpy, addon):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.window_manager.shape_style_notices.clear()
    bpy.context.window_manager.shape_style_picks.clear()
    for folder in (addon("scene.folders").user_folder(""), addon("scene.folders").presets_folder()):
        shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def furniture(addon):
    """Adds a small table on turned legs: `furniture("Desk", style=1, width=0.8)`."""
    build = runpy.run_path(str(Path(__file__).with_name("furniture.py")))["add_table"]
    return partial(build, addon().__name__)


@pytest.fixture
def small_set(addon):
    """An ornate chair, active, and a plain table, bench, stool and nightstand, all selected."""
    build = runpy.run_path(str(Path(__file__).with_name("small_set.py")))["add_small_set"]
    return build(addon().__name__)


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
    another alternative of each. Its sliders all lift the model by one.
    """
    algorithm, sliders = addon("algorithm"), addon("algorithm.pipeline.slider_results")
    meanings = dict.fromkeys(("sturdy", "slender", "tapered", "curvy", "splayed"), "")

    def traced(alternative, target):
        """Each corner comes from the target's nearest, on the face that is nearest to its own."""
        mesh, origins = alternative.mesh, addon("algorithm.geometry.origins").Origins
        gaps = np.linalg.norm(mesh.face_centers[:, None] - target.face_centers, axis=2)
        faces = gaps.argmin(axis=1)
        gaps = np.linalg.norm(mesh.points[:, None] - target.points, axis=2)
        gaps[faces[mesh.corner_faces, None] != target.corner_faces] = np.inf
        corners = np.repeat(gaps.argmin(axis=1)[:, None], 3, axis=1)
        weights = np.tile([1.0, 0, 0], (len(corners), 1))
        return replace(alternative, origins=alternative.origins or origins(faces, corners, weights))

    class Echo:
        def __init__(self):
            self.requests, self.replies = [], []
            self.change = lambda alternative: alternative

        def edited(self, alternative, **fields):
            return replace(alternative, mesh=replace(alternative.mesh, **fields))

        def traced(self, alternative):
            return traced(alternative, self.requests[-1].target)

        def submit(self, request):
            self.requests.append(request)

        def stop(self):
            pass

        def poll(self):
            if self.replies:
                reply = self.replies.pop(0)
                if not isinstance(reply, algorithm.Transfer):
                    return reply
                found = (traced(each, self.requests[-1].target) for each in reply.alternatives)
                return replace(reply, alternatives=tuple(found))
            request = self.requests[-1]
            if isinstance(request, sliders.SlidersRequest):
                moves = np.tile([0.0, 0, 1], (5, len(request.model.vertices), 1))
                return sliders.Sliders("furniture", "mesh", "teacher", meanings, moves, idle=())
            gains = (0.5 / rank for rank in range(1, request.settings.alternatives + 1))
            same = (
                algorithm.Alternative(request.target, g, ("Replace legs", "Add arms"))
                for g in gains
            )
            changed = map(self.change, same)
            return algorithm.Transfer(tuple(traced(each, request.target) for each in changed))

    stand_in = Echo()
    monkeypatch.setattr(addon("scene.jobs.client"), "worker", stand_in)
    monkeypatch.setattr(addon("algorithm.worker.pool"), "core_count", lambda: 1)
    return stand_in


@pytest.fixture
def reshape(echo):
    """The echo's alternatives are wider by their gain, with borrowed triangles underneath."""

    def change(one):
        under = one.mesh.face_centers[:, 2] < one.mesh.face_centers[:, 2].min() + 1e-4
        mesh = replace(one.mesh, face_tags=np.where(under, -1, one.mesh.face_tags))
        mesh = mesh.triangulated(under)
        parts = (mesh.face_tags < 0).astype(int)
        one = echo.traced(replace(one, mesh=mesh, part_names=("Body", "Base"), face_parts=parts))
        return echo.edited(one, vertices=mesh.vertices * (1 + one.gain, 1, 1))

    echo.change = change


@pytest.fixture(scope="session")
def see(bpy):
    """The functions of `witness.py`."""
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("witness.py"))))


@pytest.fixture
def notices(bpy):
    return lambda: [each.text for each in bpy.context.window_manager.shape_style_notices]
