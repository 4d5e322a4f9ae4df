"""Keep, Restore Original and Discard."""

from dataclasses import replace

import bpy
import numpy as np
import pytest

operators = bpy.ops.shape_style


@pytest.fixture
def table(echo, cube, select):
    """A restyled target that is tied to its scene in every way."""
    target = cube("Table", location=(1, 2, 3), rotation=(0, 0, 0.5))
    bpy.context.scene.collection.objects.unlink(target)
    for name in ("Dining", "Export"):
        collection = bpy.data.collections.new(name)
        bpy.context.scene.collection.children.link(collection)
        collection.objects.link(target)
    target.parent = cube("Floor", location=(0, 0, -9))
    target.parent.scale = 2, 2, 1
    target["price"], target["maker"] = 12.5, {"name": "Ash"}
    bpy.ops.object.light_add(location=(0, 0, 2))
    bpy.context.object.name, bpy.context.object.parent = "Bulb", target
    bpy.ops.object.camera_add()
    bpy.context.object.constraints.new("TRACK_TO").target = target
    select(target, cube("Chair"))
    operators.transfer()
    return target


def state():
    """All that Restore and Discard must leave as it was."""
    bpy.context.view_layer.update()
    return {
        each.name: (
            each.session_uid,
            each.data.session_uid,
            each.parent and each.parent.session_uid,
            {home.name for home in each.users_collection},
            np.round(each.matrix_world, 4).tolist(),
            (each.visible_get(), each.hide_render),
            [constraint.target.session_uid for constraint in each.constraints],
        )
        for each in bpy.context.scene.objects
        if "Alternative" not in each.name
    }


def datablocks():
    kinds = "objects", "meshes", "materials", "collections", "lights", "scenes"
    return {kind: set(getattr(bpy.data, kind).keys()) for kind in kinds}


def test_the_kept_alternative_takes_all_of_the_originals_place(table):
    operators.show_alternative(rank=0)
    before, bulb = state(), bpy.data.objects["Bulb"]
    table["added later"] = 1
    operators.show_alternative(rank=2)
    chosen = bpy.data.objects["Table Alternative 2"]
    assert operators.keep() == {"FINISHED"}
    after = state()
    assert bpy.data.objects["Table"] == chosen and chosen.select_get()
    assert after["Table"][2:] == before["Table"][2:] and after["Bulb"][3:] == before["Bulb"][3:]
    assert (chosen["price"], chosen["maker"]["name"], chosen["added later"]) == (12.5, "Ash", 1)
    assert bulb.parent == chosen == bpy.data.objects["Camera"].constraints[0].target
    (home,) = table.users_collection
    assert home.hide_render and not table.visible_get()
    assert set(bpy.data.objects.keys()) == {*before, "Table Original"}
    assert len(bpy.data.meshes) == 4 and len(bpy.data.collections) == 3


@pytest.mark.parametrize("reopened", [False, True])
def test_restore_and_discard_undo_it_all(table, tmp_path, reopened):
    operators.show_alternative(rank=0)
    before = state()
    operators.keep(rank=3)
    if reopened:
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "room.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "room.blend"))
    operators.restore()
    after = state()
    compared = slice(3, 6) if reopened else slice(None)  # Identities are of one session.
    assert {k: v[compared] for k, v in after.items()} == {k: v[compared] for k, v in before.items()}
    objects = bpy.data.objects
    assert objects["Bulb"].parent == objects["Table"] == objects["Camera"].constraints[0].target
    operators.show_alternative(rank=3)
    assert objects["Bulb Alternative 3"].parent == objects["Table Alternative 3"]
    assert objects["Table Alternative 3"].visible_get()
    operators.discard()
    assert state() == after and set(objects.keys()) == set(before)


def test_keep_survives_undo_and_redo(table):
    bpy.ops.ed.undo_push()
    operators.keep("EXEC_DEFAULT", True)
    kept = state()
    bpy.ops.ed.undo()
    assert "Table Alternative 3" in bpy.data.objects and operators.keep.poll()
    bpy.ops.ed.redo()
    assert state() == kept and operators.restore() == {"FINISHED"}


def test_the_original_is_restored_after_the_kept_model_was_deleted(table):
    operators.keep()
    bpy.data.objects.remove(bpy.data.objects["Table"])
    operators.restore()
    assert table.name == "Table" and table.visible_get() and not table.hide_render
    assert {each.name for each in table.users_collection} == {"Dining", "Export"}


def test_a_kept_model_is_restyled_and_kept_again_and_both_originals_return(table):
    operators.keep()
    first = bpy.data.objects["Table"]
    operators.transfer()
    operators.keep()
    assert bpy.data.objects["Table"] not in (table, first)
    operators.restore(result=1)
    assert bpy.data.objects["Table"] == first
    operators.discard(result=1)
    operators.restore(result=0)
    assert bpy.data.objects["Table"] == table == bpy.data.objects["Bulb"].parent


def test_discard_leaves_no_orphan_data(addon, echo, cube, select):
    plain = (addon("algorithm").Material("Plain"),)
    echo.change = lambda one: replace(one, mesh=replace(one.mesh, materials=plain))
    select(cube("Table"), cube("Desk"), cube("Chair"))
    before = datablocks(), state()
    operators.transfer()
    operators.transfer()
    assert "Plain" in bpy.data.materials
    operators.discard(all=True)
    assert (datablocks(), state()) == before and not bpy.context.scene.shape_style.results


def test_discarding_the_shown_alternative_shows_the_next(table):
    operators.discard(rank=1)
    assert bpy.data.objects["Table Alternative 2"].visible_get()
    assert "Table Alternative 1" not in bpy.data.meshes
    operators.discard(rank=3)
    operators.discard(rank=2)
    assert table.visible_get() and not bpy.context.scene.shape_style.results


def test_discard_spares_what_the_user_added_or_took(table, cube):
    first, second, _ = (
        each.collection for each in bpy.context.scene.shape_style.results[0].alternatives
    )
    vase = cube("Vase")
    bpy.context.scene.collection.objects.unlink(vase)
    first.objects.link(vase)
    vase.parent = bpy.data.objects["Table Alternative 1"]
    bpy.data.collections["Export"].objects.link(second.objects["Table Alternative 2"])
    operators.discard()
    assert vase.visible_get() and vase.parent == table
    assert bpy.data.objects["Table Alternative 2"].visible_get()


def test_keep_asks_for_a_choice_while_the_original_is_shown(table):
    operators.show_alternative(rank=0)
    with pytest.raises(RuntimeError, match="Click the alternative"):
        operators.keep()


@pytest.mark.parametrize("kind", ["objects", "collections"])
def test_an_original_from_a_library(echo, cube, select, tmp_path, kind):
    scene, path = bpy.context.scene, str(tmp_path / "library.blend")
    collection = bpy.data.collections.new("Table")
    collection.objects.link(cube("Table"))
    bpy.data.libraries.write(path, {collection})
    bpy.data.batch_remove([collection, bpy.data.objects["Table"]])
    with bpy.data.libraries.load(path, link=True) as (_, linked):
        setattr(linked, kind, ["Table"])
    holder = scene.collection.objects if kind == "objects" else scene.collection.children
    holder.link(getattr(linked, kind)[0])
    bpy.context.view_layer.update()
    select(scene.objects["Table"], cube("Chair"))
    operators.transfer()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "room.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "room.blend"))
    original = bpy.data.objects["Table", bpy.data.libraries[0].filepath]
    assert original.hide_render
    if kind == "collections":
        with pytest.raises(RuntimeError, match="belongs to another file"):
            operators.keep()
        return
    operators.keep()
    assert bpy.data.objects["Table", None].visible_get() and not original.visible_get()
    operators.restore()
    assert original.visible_get() and not original.hide_render
