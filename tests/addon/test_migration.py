"""Files that earlier releases saved open whole, and take every action."""

from pathlib import Path

import bpy
import numpy as np
import pytest

operators = bpy.ops.shape_style
PIECES = ["Kept", "Kept Parts", "Parts", "Pending", "Stepped", "Waiting"]


def open_file(name):
    bpy.ops.wm.open_mainfile(filepath=str(Path(__file__).with_name(name)))


def index_of(name):
    return [each.original.name for each in bpy.context.scene.shape_style.results].index(name)


def faces(name):
    model = bpy.context.scene.objects[name]
    return sum(len(each.data.polygons) for each in (model, *model.children) if each.data)


def test_format_1(see):
    """Table's second alternative is shown, and Desk's original."""
    open_file("format_1.blend")
    stored = bpy.context.scene.shape_style
    assert (stored.alternatives, stored.preset) == (2, "shipped:untrained")
    assert see.rendered() == {"Table": 1, "Desk": 1, "Chair": 1}
    listed = stored.results[index_of("Table")].alternatives
    assert [(each.gain, each.triangles) for each in listed] == [(0.5, 12), (0.25, 12)]
    assert listed[1].collection.objects[:] == [bpy.context.scene.objects["Table"]]
    operators.keep(result=index_of("Table"), rank=1)
    operators.discard(result=index_of("Desk"))
    assert see.inventory()["objects"] == ["Chair", "Desk", "Table", "Table Original"]
    assert all(each.visible_get() for each in bpy.context.scene.objects)


def test_format_2_looks_as_it_did(see, tmp_path):
    """Every original has 418 faces. Pending's alternative was moved, and got a vase."""
    open_file("format_2.blend")
    for _ in range(2):
        objects = bpy.context.scene.objects
        assert list(map(faces, PIECES)) == [802, 418, 418, 452, 418, 418]
        assert [len(objects[name].children) for name in PIECES] == [1, 4, 4, 2, 0, 0]
        assert objects["Pending"].location.y == 1 and objects["Kept"].location.y == 2
        assert objects["Vase"].parent == objects["Pending Lamp"].parent == objects["Pending"]
        assert {each.name for each in objects if not each.visible_get()} == {"Slid"}
        seen = {name for name in see.rendered() if "Leg" not in name}
        assert seen == {*PIECES, "Fancy", "Slid Sliders"}
        assert not bpy.context.scene.collection.children
        see.reopen(tmp_path)


def test_format_2_gives_every_original_back(see):
    open_file("format_2.blend")
    for name in ("Kept", "Kept Parts"):
        operators.restore(result=index_of(name))
    for name in PIECES:
        for rank in (0, 1):
            operators.show_alternative(result=index_of(name), rank=rank)
    assert list(map(faces, PIECES)) == [802, 418, 418, 452, 418, 802]
    operators.keep(all=True)
    for name in PIECES:
        operators.restore(result=index_of(name))
    operators.discard(all=True)
    objects = bpy.data.objects
    others = ["Fancy", "Kept Lamp", "Pending Lamp", "Slid", "Slid Sliders", "Vase"]
    assert sorted(objects.keys()) == sorted([*PIECES, *others]) and not bpy.data.collections
    assert [len(objects[name].data.polygons) for name in PIECES] == [418] * 6
    assert objects["Pending"].modifiers[0].show_render and objects["Kept"]["price"] == 3
    assert objects["Kept Lamp"].parent == objects["Kept"]
    assert set(see.rendered()) == {*PIECES, "Fancy", "Slid Sliders"}


def test_format_2_has_its_marks_steps_and_sliders(addon, see):
    open_file("format_2.blend")
    scene, history = bpy.context.scene, addon("scene.workbench.history")
    ((_, roles),) = history.stepped_results(scene)
    kinds = [each.kind for each in history.steps_of(scene, roles)]
    assert roles.exemplar.name == "Fancy" and kinds[0] == "finish" and len(kinds) == 2
    assert addon("scene.workbench.storage").marks_of(roles.target.root).locks
    keys = addon("scene.sliders.keys").controls(scene.objects["Slid Sliders"])
    assert [each.value for each in keys.values()] == pytest.approx([0.5, 0, 0, 0, 0])
    assert operators.step_back() == operators.step_back() == {"FINISHED"}
    assert np.array_equal(scene.objects["Stepped"].location, (18, 0, 0))
    assert len(scene.shape_style.results) == 5
