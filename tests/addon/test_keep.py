"""Keep, Restore Original, Discard and Delete Original."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from mathutils import Matrix

operators, objects = bpy.ops.shape_style, lambda: bpy.data.objects


@pytest.fixture
def table(reshape, cube, select, see):
    """A target with a modifier, in two collections, selected with its exemplar."""
    target = cube("Table", location=(1, 2, 3), rotation=(0, 0, 0.5))
    target.data.name = "Table Mesh"
    target.modifiers.new("Array", "ARRAY")
    see.collect("Export").objects.link(see.collect("Dining", target).objects[0])
    select(target, cube("Chair"))
    return target


def test_the_object_stays_and_has_the_kept_mesh_under_the_old_name(table, see):
    before, old = see.belongings(table), table.data
    operators.transfer()
    operators.show_alternative(rank=2)
    chosen, shape = table.data, see.points(table)
    assert operators.keep() == {"FINISHED"}
    assert see.belongings(table) == before and table.select_get()
    assert table.data == chosen != old and (chosen.name, chosen.users) == ("Table Mesh", 1)
    assert len(shape) == 16 and np.array_equal(see.points(table), shape)
    assert bpy.context.scene.objects.keys() == ["Chair", "Table"]
    assert see.inventory()["objects"] == ["Chair", "Table", "Table Original"]
    assert len(bpy.data.meshes) == 3 and not see.orphans()


@pytest.mark.parametrize("reopened", [False, True])
def test_restore_and_discard_undo_it_all(table, see, tmp_path, reopened):
    before = see.file_state()
    operators.transfer()
    operators.keep(rank=3)
    kept = see.points(table)
    if reopened:
        bpy.data.orphans_purge(do_recursive=True)
        see.reopen(tmp_path)
    operators.restore()
    assert see.scene_state() == before[1]
    operators.show_alternative(rank=3)
    assert np.array_equal(see.points(objects()["Table"]), kept)
    operators.discard()
    assert see.file_state() == before and not see.orphans()


def test_pointers_that_blender_5_drops_in_an_undo_are_put_back(table, see):
    operators.transfer()
    operators.discard(rank=2)
    before, (result,) = see.file_state(), bpy.context.scene.shape_style.results
    bpy.ops.ed.undo_push()
    result.group = result.alternatives[0].collection = None
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    bpy.ops.ed.redo()
    assert see.file_state() == before


def test_keep_survives_undo_and_redo(table, see):
    operators.transfer()
    pending = see.file_state()
    bpy.ops.ed.undo_push()
    operators.keep("EXEC_DEFAULT", True)
    kept = see.file_state()
    bpy.ops.ed.undo()
    assert see.file_state() == pending
    bpy.ops.ed.redo()
    assert see.file_state() == kept and operators.restore() == {"FINISHED"}


@pytest.mark.parametrize("how", ["from the scene", "from the file"])
def test_the_original_is_restored_after_the_kept_model_was_deleted(table, see, select, how):
    before = see.scene_state()
    operators.transfer()
    operators.keep()
    select(table)
    bpy.ops.object.delete() if how == "from the scene" else objects().remove(table)
    operators.restore()
    assert see.scene_state() == before
    operators.discard()
    assert not bpy.context.scene.shape_style.results


def test_a_deleted_piece_is_no_one_s_child_until_it_is_restored(table, see, select):
    root = table.parent = see.empty("Root", location=(0, 0, 1))
    bpy.context.scene.shape_style.output, place = "PARTS", see.place(table)
    operators.transfer()
    operators.keep()
    select(*table.children, table)
    bpy.ops.object.delete()
    assert not root.children_recursive
    operators.restore()
    assert root.children_recursive == [table] and see.place(table) == place


def test_the_original_returns_whole_after_its_idle_modifiers_were_tidied_away(table, see):
    table.modifiers["Array"].count = 4
    before = see.points(table)
    operators.transfer()
    operators.keep()
    table.modifiers.clear()
    operators.restore()
    assert np.array_equal(see.points(table), before)


def test_edits_to_what_was_kept_come_back_with_it(table, see):
    operators.transfer()
    operators.keep()
    table.data = table.data.copy()
    table.data.vertices[0].co.z = -7
    edited = see.points(table)
    operators.restore()
    operators.show_alternative(rank=1)
    assert np.array_equal(see.points(table), edited)


@pytest.mark.parametrize("output", ["OBJECT", "PARTS"])
@pytest.mark.parametrize("first", [0, 1])
def test_two_keeps_are_restored_in_either_order(table, see, output, first):
    bpy.context.scene.shape_style.output = output

    def look():
        models = (each for each in bpy.context.scene.objects if each.name != "Chair")
        return np.unique(np.concatenate([*map(see.points, models)]).round(4), axis=0)

    before, looks = see.file_state(), [look()]
    for _ in range(2):
        operators.transfer()
        operators.keep()
        looks.append(look())
    operators.restore(result=first)
    assert np.array_equal(look(), looks[first])
    if first:
        operators.restore(result=0)
    for result in (1, 0, 1):
        operators.show_alternative(result=result, rank=1)
        assert np.array_equal(look(), looks[result + 1])
    operators.discard(result=0)
    assert np.array_equal(look(), looks[2])
    operators.discard()
    assert see.file_state() == before


def test_discard_leaves_no_orphan_data(addon, echo, cube, select, see):
    plain = (addon("algorithm").Material("Plain"),)
    echo.change = lambda one: replace(one, mesh=replace(one.mesh, materials=plain))
    select(cube("Table"), cube("Desk"), cube("Chair"))
    before = see.file_state()
    operators.transfer()
    operators.transfer()
    assert "Plain" in bpy.data.materials
    operators.discard(all=True)
    assert see.file_state() == before and not see.orphans()


def test_discarding_the_shown_alternative_shows_the_next(table, see):
    original = table.data
    operators.transfer()
    second = objects()["Table Alternative 2"].data
    operators.discard(rank=1)
    assert table.data == second and len(bpy.data.meshes) == 4
    operators.discard(rank=3)
    operators.discard(rank=2)
    assert table.data == original and not bpy.context.scene.shape_style.results


def test_discard_spares_what_the_user_took_or_hung_on_a_part(table, see):
    bpy.context.scene.shape_style.output = "PARTS"
    operators.transfer()
    vase = see.empty("Vase", table.children[0], location=(1, 1, 1))
    place, taken = see.place(vase), objects()["Table Alternative 2"]
    bpy.data.collections["Export"].objects.link(taken)
    operators.discard()
    assert vase.parent == table and np.allclose(see.place(vase), place, atol=1e-3)
    assert taken.visible_get()


def test_keep_asks_for_a_choice_while_the_original_is_shown(table):
    operators.transfer()
    operators.show_alternative(rank=0)
    with pytest.raises(RuntimeError, match="Click the alternative"):
        operators.keep()


def test_deleting_the_original_leaves_only_what_was_kept(table, see):
    before = see.inventory()
    for _ in range(2):
        operators.transfer()
        operators.keep()
    kept = see.scene_state()
    operators.delete_original()
    assert see.inventory() == before and see.scene_state() == kept and not see.orphans()
    assert not bpy.context.scene.shape_style.results


@pytest.mark.parametrize("rank", [0, 1])
@pytest.mark.parametrize("what", ["scale", "origin"])
def test_applying_a_transform_leaves_every_version_in_place(table, see, select, rank, what):
    table.modifiers.clear()
    table.scale = 3, 2, 3
    lamp = see.empty("Lamp", table, location=(1, 1, 1))
    operators.transfer()
    looks = {}
    for each in (0, 1, 2):
        operators.show_alternative(rank=each)
        looks[each] = see.points(table), see.place(lamp)
    operators.show_alternative(rank=rank)
    select(table)
    bpy.ops.object.transform_apply() if what == "scale" else bpy.ops.object.origin_set(
        type="ORIGIN_CURSOR"
    )
    for each in (2, 0, 1, 0):
        operators.show_alternative(rank=each)
        assert np.allclose(see.points(table), looks[each][0], atol=1e-3)
        assert np.allclose(see.place(lamp), looks[each][1], atol=1e-3)


def test_moving_the_whole_mesh_by_hand_leaves_the_original_alone(table, see):
    before = see.scene_state()
    operators.transfer()
    table.data.transform(Matrix.Translation((0, 0, 1)))
    operators.discard()
    assert see.scene_state() == before


def test_an_original_outlives_the_scene_that_lists_its_result(table, see, tmp_path):
    bpy.data.scenes.new("Night").collection.objects.link(table)
    operators.transfer()
    bpy.data.scenes.remove(bpy.context.scene)
    bpy.data.orphans_purge(do_recursive=True)
    see.reopen(tmp_path)
    assert len(objects()["Table Original"].data.vertices) == 8


@pytest.mark.parametrize("kind", ["LINK_COPY", "FULL_COPY", "EMPTY"])
def test_a_copy_of_the_scene_cannot_confuse_original_and_alternative(table, see, kind):
    first, original = bpy.context.scene, table.data
    operators.transfer()
    bpy.ops.scene.new(type=kind)
    if kind == "FULL_COPY":
        with pytest.raises(RuntimeError, match="objects of another scene"):
            operators.show_alternative(rank=0)
    else:
        operators.show_alternative(rank=0)
        assert table.data == original
    bpy.context.window.scene = first
    operators.discard()
    assert table.data == original


@pytest.mark.parametrize(
    ("ending", "export", "load"),
    [
        ("fbx", "export_scene.fbx", "import_scene.fbx"),
        ("glb", "export_scene.gltf", "import_scene.gltf"),
        ("obj", "wm.obj_export", "wm.obj_import"),
        ("usda", "wm.usd_export", "wm.usd_import"),
        ("abc", "wm.alembic_export", "wm.alembic_import"),
    ],
)
def test_exports_hold_one_version(table, see, select, tmp_path, ending, export, load):
    def run(name):
        group, operator = name.split(".")
        if operator not in dir(getattr(bpy.ops, group)):
            pytest.skip(f"this Blender lacks {name}")
        getattr(getattr(bpy.ops, group), operator)(filepath=str(tmp_path / f"room.{ending}"))

    sign, room = see.text("Sign"), see.empty("Room")
    sign.parent = table.parent = room
    sign.location.x = 9
    room.shape_style_model.grouping = "SEPARATE"
    select(table, sign, objects()["Chair"])
    operators.transfer()
    operators.keep(result=0)
    assert objects()["Sign"].type == "MESH"
    run(export)
    bpy.ops.wm.read_homefile(use_empty=True)
    run(load)
    assert len([each for each in objects() if each.type == "MESH"]) == 3
    names = " ".join([*objects().keys(), *bpy.data.meshes.keys()])
    assert "Original" not in names and "Alternative" not in names
