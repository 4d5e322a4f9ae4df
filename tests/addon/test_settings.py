"""From the panel's settings and a model's overrides to the worker's request."""

from pathlib import Path

import bpy
import numpy as np
import pytest

operators = bpy.ops.shape_style
CHOSEN = {
    "use_finish": False,
    "strength": 0.25,
    "alternatives": 2,
    "edits": {"SUBSTITUTE", "ADD"},
    "materials": "OWN",
    "keep_dimensions": True,
    "keep_buried": True,
    "max_triangles": 5000,
    "output": "PARTS",
    "preset": "shipped:untrained",
    "up": "+Y",
    "front": "+Z",
}


@pytest.fixture
def table(cube, select):
    target = cube("Table")
    select(target, cube("Chair"))
    return target


def choose():
    for name, value in CHOSEN.items():
        setattr(bpy.context.scene.shape_style, name, value)


def test_every_setting_reaches_the_worker(addon, echo, table):
    algorithm = addon("algorithm")
    operators.transfer()
    choose()
    operators.transfer()
    default, chosen = echo.requests
    assert (default.settings, default.target_overrides) == (
        algorithm.Settings(),
        algorithm.Overrides(),
    )
    assert chosen.settings == algorithm.Settings(
        2, "untrained", 0.25, 5000, ("substitute", "add"), "own", True, keep_buried=True
    )
    assert chosen.exemplar_overrides == chosen.target_overrides == algorithm.Overrides("+Y", "+Z")


def test_settings_are_saved_as_a_blender_preset():
    choose()
    operators.add_settings_preset(name="Low Poly")
    (folder,) = bpy.utils.preset_paths("shape_style")
    (path,) = Path(folder).iterdir()
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.script.execute_preset(filepath=str(path), menu_idname="SHAPE_STYLE_PT_settings_presets")
    assert {name: getattr(bpy.context.scene.shape_style, name) for name in CHOSEN} == CHOSEN
    operators.add_settings_preset(name="Low Poly", remove_name=True)
    assert not path.exists()


def test_an_override_is_given_along_the_world_and_turns_with_the_model(addon, echo, table):
    own = table.shape_style_model
    table.rotation_euler = np.pi / 2, 0, np.pi / 2
    own.front, own.kind = "+X", "bed"
    assert own.front == "+X"
    table.rotation_euler.z = np.pi
    assert own.front == "+Y"
    operators.transfer()
    assert echo.requests[0].target_overrides == addon("algorithm").Overrides(None, "-Y", "bed")


def test_impossible_settings_are_refused_with_the_cause(echo, table):
    table.shape_style_model.front = "-Z"
    with pytest.raises(RuntimeError, match="Table: the front cannot lie along the up axis"):
        operators.transfer()
    bpy.context.scene.shape_style.edits, bpy.context.scene.shape_style.use_finish = set(), False
    with pytest.raises(RuntimeError, match="at least one kind of edit"):
        operators.transfer()
    assert not echo.requests


def test_marks_reach_the_worker_and_stay_with_the_original(addon, echo, table):
    table["shape_style_marks"] = "damaged"
    with pytest.raises(RuntimeError, match="Table: "):
        operators.transfer()
    marks = addon("algorithm.pipeline.workbench.marks").Marks()
    table["shape_style_marks"] = addon("algorithm.pipeline.workbench.documents").marks_text(marks)
    operators.transfer()
    operators.keep()
    assert echo.requests[0].target_marks == marks and "shape_style_marks" not in table
    operators.restore()
    assert "shape_style_marks" in table
