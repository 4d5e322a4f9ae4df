"""Pick Target, with the real worker and a real second Blender."""

import bpy
import pytest

operators = bpy.ops.shape_style


@pytest.fixture
def exemplar(furniture, select):
    model = furniture("Exemplar", style=2)
    select(model)
    return model


@pytest.fixture
def readers(addon, monkeypatch):
    """What the second Blender is asked for."""
    asked, reader = [], addon("scene.jobs.client").FileReader
    submit = reader.submit
    monkeypatch.setattr(reader, "submit", lambda *call: (asked.append(call[1]), submit(*call)))
    return asked


def picks():
    return [each.name for each in bpy.context.window_manager.shape_style_picks]


def rank_of(name):
    return picks().index(name) + 1


def datablocks():
    return {(type(each).__name__, each.name) for each in bpy.data.user_map()}


def remove(*models):
    bpy.data.batch_remove(models)
    bpy.data.orphans_purge(do_recursive=True)


def test_the_selection_is_ranked_and_a_click_makes_the_target(furniture, cube, select, notices):
    block, flat, desk = cube("Block"), cube("Flat"), furniture("Desk", width=0.9)
    block.scale.y, flat.scale.z = 0.5, 0  # A bare cube could be a ceiling lamp.
    furniture("Not selected")
    exemplar = furniture("Exemplar", style=2)
    select(block, flat, desk, exemplar)
    before = datablocks()
    assert operators.pick_target() == {"FINISHED"}
    assert set(picks()) == {"Desk", "Block"} and datablocks() == before
    first, second = bpy.context.window_manager.shape_style_picks
    assert first.score > second.score
    assert notices() == ["Skipped Flat: the model has a scale of zero"]
    operators.use_pick(rank=rank_of("Desk"))
    assert bpy.context.scene.shape_style.target == desk and bpy.context.object == exemplar
    operators.transfer()
    operators.use_pick(rank=rank_of("Desk"))
    assert not desk.hide_render and not bpy.data.objects["Desk Alternative 1"].visible_get()
    remove(block)
    with pytest.raises(RuntimeError, match="Block has been deleted"):
        operators.use_pick(rank=rank_of("Block"))


def test_a_switched_off_collection_is_ranked_by_trial(exemplar, furniture):
    stock = bpy.data.collections.new("Stock")
    bpy.context.scene.collection.children.link(stock)
    desk = furniture("Desk", collection=stock)
    bpy.context.view_layer.layer_collection.children["Stock"].exclude = True
    bpy.context.scene.shape_style.pick_trials = 1
    operators.pick_target(collection="Stock")
    (pick,) = bpy.context.window_manager.shape_style_picks
    assert pick.tried and pick.gain > 0
    operators.use_pick()
    assert desk.visible_get() and desk.select_get()


def test_a_folder_is_read_once_and_leaves_no_trace(
    addon, furniture, select, tmp_path, readers, notices
):
    desk = furniture("Desk", width=0.9)
    (tmp_path / "below").mkdir()
    bpy.ops.wm.obj_export(filepath=str(tmp_path / "below" / "a 'desk' $x.OBJ"))
    bpy.ops.wm.stl_export(filepath=str(tmp_path / "millimeters.stl"), global_scale=1000)
    bpy.ops.wm.ply_export(filepath=str(tmp_path / "desk.ply"))
    bpy.ops.export_scene.fbx(filepath=str(tmp_path / "desk.fbx"))
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "desk.gltf"), export_format="GLTF_SEPARATE")
    for name in ("broken.glb", "broken.blend", "notes.txt", ".hidden.obj"):
        (tmp_path / name).write_text("Not a model")
    remove(desk)
    exemplar = furniture("Exemplar", style=2)
    select(exemplar)
    bpy.context.scene.shape_style.pick_count = 9
    before = datablocks()

    operators.pick_target(directory=str(tmp_path))
    first = picks()
    assert {name.rpartition(".")[2].lower() for name in first} == {
        "obj",
        "stl",
        "ply",
        "fbx",
        "gltf",
    }
    assert [text.split(":")[0] for text in notices()] == [
        "Skipped broken.blend",
        "Skipped broken.glb",
    ]
    assert not any("Traceback" in text for text in notices())
    assert datablocks() == before and bpy.context.selected_objects == [exemplar]
    assert len(list(addon("scene.folders").user_folder("cache").glob("*.npz"))) >= 5

    for each in tmp_path.glob("broken.*"):
        each.unlink()
    readers.clear()
    operators.pick_target(directory=str(tmp_path))
    assert picks() == first and not readers

    with (tmp_path / "desk.bin").open("ab") as file:
        file.write(bytes(4))
    operators.pick_target(directory=str(tmp_path))
    assert [each.path for each in readers] == [str(tmp_path / "desk.gltf")]

    operators.use_pick(rank=rank_of("millimeters.stl"))
    target = bpy.context.scene.shape_style.target
    assert target.dimensions[:] == pytest.approx((1.06, 0.56, 0.64), abs=0.01)
    assert datablocks() - before == {("Object", "millimeters"), ("Mesh", "millimeters")}


def test_an_asset_library_offers_its_assets_whole(furniture, cube, select, tmp_path, readers):
    desk, unmarked, group = (
        furniture("Desk"),
        furniture("Unmarked"),
        bpy.data.collections.new("Pair"),
    )
    cube("Box", size=0.2, location=(0, 0, 0.74)).parent = desk
    parts = [furniture(name, collection=group) for name in ("Left", "Right")]
    parts[1].location.x = 0.76
    desk.asset_mark()
    group.asset_mark()
    bpy.data.libraries.write(str(tmp_path / "stock.blend"), {desk, *desk.children, unmarked, group})
    remove(group, *bpy.data.objects)
    exemplar = furniture("Exemplar", style=2)
    select(exemplar)
    libraries = bpy.context.preferences.filepaths.asset_libraries
    library = libraries.new(name="Stock", directory=str(tmp_path))
    try:
        operators.pick_target(asset_library="Stock")
        assert sorted(picks()) == ["Desk (stock.blend)", "Pair (stock.blend)"]
        readers.clear()
        operators.pick_target(asset_library="Stock")
        assert not readers
    finally:
        libraries.remove(library)

    before = datablocks()
    for name in ("Desk", "Pair", "Desk"):  # The second click on Desk finds it there.
        operators.use_pick(rank=rank_of(f"{name} (stock.blend)"))
    desk, pair = bpy.data.objects["Desk"], bpy.data.objects["Pair"]
    assert bpy.context.scene.shape_style.target == desk
    assert (desk.dimensions.z, pair.dimensions.x) == pytest.approx((0.84, 1.52), abs=0.01)
    assert 0.76 < desk.location.x < pair.location.x - 1.14
    assert desk.data.materials[0].name == "Desk Wood"
    added = datablocks() - before
    assert sorted(kind for kind, _ in added) == ["Material"] * 3 + ["Mesh"] * 2 + ["Object"] * 2


def test_a_blend_without_assets_offers_each_object_with_its_instances(furniture, select, tmp_path):
    group = bpy.data.collections.new("Parts")
    furniture("Desk", collection=group)
    twice = bpy.data.objects.new("Twice the size", None)
    twice.instance_type, twice.instance_collection, twice.scale = "COLLECTION", group, (2, 2, 2)
    bpy.data.libraries.write(str(tmp_path / "room.blend"), {twice})
    remove(*bpy.data.objects)
    select(furniture("Exemplar", style=2))
    operators.pick_target(directory=str(tmp_path))
    assert sorted(picks()) == ["Desk (room.blend)", "Twice the size (room.blend)"]
    operators.use_pick(rank=rank_of("Twice the size (room.blend)"))
    assert bpy.data.objects["Twice the size"].dimensions.z == pytest.approx(1.28, abs=0.01)


def test_loose_parts_in_a_blend_are_one_model(furniture, cube, select, tmp_path):
    parts = {furniture("Frame"), cube("Drawer", size=0.2, location=(0, -0.3, 0.5))}
    bpy.data.libraries.write(str(tmp_path / "desk.blend"), parts)
    remove(*parts)
    select(furniture("Exemplar", style=2))
    operators.pick_target(directory=str(tmp_path))
    assert picks() == ["desk (desk.blend)"]
    operators.use_pick()
    assert bpy.data.objects["desk"].dimensions.y == pytest.approx(0.68, abs=0.01)


def test_cancelling_ends_both_processes(addon, exemplar, tmp_path, readers):
    bpy.ops.wm.stl_export(filepath=str(tmp_path / "desk.stl"))
    source = addon("scene.models.sources").from_folder(str(tmp_path))
    job = addon("scene.jobs.pick").PickJob(bpy.context, source)
    while not readers and not job.done:
        job.step()
    processes = job._reader.process, addon("scene.jobs.client").worker.process
    job.cancel()
    assert all(each.poll() is not None for each in processes) and not picks()


def test_a_missing_source_is_named(exemplar, tmp_path):
    for arguments, message in [
        ({}, "Select the models to rank"),
        ({"collection": "Absent"}, "no collection named Absent"),
        ({"asset_library": "Absent"}, "no asset library named Absent"),
        ({"directory": str(tmp_path / "absent")}, "There is no folder"),
        ({"directory": str(tmp_path)}, "has no usable model"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            operators.pick_target(**arguments)


def test_a_format_without_an_importer_is_not_offered(
    addon, furniture, select, tmp_path, readers, monkeypatch
):
    files = addon("scene.models.files")
    assert (".dae" in files.importable_endings()) == ("collada_import" in dir(bpy.ops.wm))
    monkeypatch.setitem(files.IMPORTERS, ".dae", "wm.no_such_import")
    (tmp_path / "desk.dae").write_text("<COLLADA/>")
    select(furniture("Exemplar"))
    with pytest.raises(RuntimeError, match="has no usable model"):
        operators.pick_target(directory=str(tmp_path))
    assert not readers
    with pytest.raises(addon("algorithm").InputError, match=r"no importer for \.dae"):
        addon("scene.convert.importing").load(str(tmp_path / "desk.dae"))
