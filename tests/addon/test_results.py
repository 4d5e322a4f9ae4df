"""Selection in, alternatives out, and what is shown."""

import bpy
import pytest

operators = bpy.ops.shape_style


@pytest.fixture
def table(echo, cube, select):
    """A target that has been restyled."""
    target = cube("Table")
    select(target, cube("Chair"))
    assert operators.transfer() == {"FINISHED"}
    return target


def visible():
    return {each.name for each in bpy.context.scene.objects if each.visible_get()} - {"Chair"}


def rendered():
    models = (each for each in bpy.context.scene.objects if not each.hide_render)
    return {each.name for each in models if not each.users_collection[0].hide_render} - {"Chair"}


def test_alternatives_are_ranked_collections_and_the_best_is_shown(table):
    (result,) = bpy.context.scene.shape_style.results
    names = [each.collection.name for each in result.alternatives]
    assert names == [f"Table Alternative {rank}" for rank in (1, 2, 3)]
    assert [each.gain for each in result.alternatives] == pytest.approx([1 / 2, 1 / 4, 1 / 6])
    assert result.alternatives[0].changes == "Replace legs\nAdd arms"
    assert visible() == rendered() == {"Table Alternative 1"}


def test_one_model_at_a_time_has_the_place_and_the_selection(table):
    for rank, name in [(3, "Table Alternative 3"), (0, "Table"), (2, "Table Alternative 2")]:
        operators.show_alternative(rank=rank)
        assert visible() == rendered() == {name}
        assert {each.name for each in bpy.context.view_layer.objects.selected} == {name, "Chair"}


def test_restyling_an_alternative_competes_for_the_same_place(table):
    operators.transfer()
    assert len(visible()) == 1 and "Table Alternative 1" not in visible()
    operators.show_alternative(result=0, rank=0)
    assert visible() == rendered() == {"Table"}


def test_an_original_kept_out_of_renders_stays_out(echo, cube, select):
    target = cube("Table")
    target.hide_render = True
    select(target, cube("Chair"))
    operators.transfer()
    operators.show_alternative(rank=0)
    assert target.hide_render and visible() == {"Table"}


def test_deleted_alternatives_are_refused_and_the_original_returns(table):
    bpy.data.collections.remove(bpy.data.collections["Table Alternative 1"])
    with pytest.raises(RuntimeError, match="has no alternative 1"):
        operators.show_alternative(rank=1)
    operators.show_alternative(rank=0)
    assert visible() == {"Table"}


def test_alternatives_outlive_their_original(table):
    bpy.data.objects.remove(table)
    operators.show_alternative(rank=2)
    assert visible() == {"Table Alternative 2"}


def test_a_newer_format_is_left_alone(table):
    bpy.context.scene.shape_style.results[0].format_version += 1
    with pytest.raises(RuntimeError, match="newer version"):
        operators.show_alternative(rank=2)


def test_one_undo_removes_the_results(echo, cube, select):
    select(cube("Table"), cube("Desk"), cube("Chair"))
    bpy.ops.ed.undo_push(message="Select")
    operators.transfer("EXEC_DEFAULT", True)
    assert len(bpy.data.objects) == 9
    bpy.ops.ed.undo()
    assert visible() == rendered() == {"Table", "Desk"}
    assert len(bpy.data.meshes) == 3 and not bpy.data.collections
    assert not bpy.context.scene.shape_style.results


def test_the_file_opens_whole_without_the_add_on_and_works_again_with_it(table, addon, tmp_path):
    path, package = str(tmp_path / "room.blend"), addon().__name__
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.preferences.addon_disable(module=package)
    try:
        bpy.ops.wm.open_mainfile(filepath=path)
        assert not hasattr(bpy.context.scene, "shape_style")
        assert visible() == {"Table Alternative 1"} and len(bpy.context.scene.objects) == 5
        bpy.ops.wm.save_mainfile()
    finally:
        bpy.ops.preferences.addon_enable(module=package)
    bpy.ops.wm.open_mainfile(filepath=path)
    assert bpy.context.scene.shape_style.results[0].format_version == 2
    operators.show_alternative(rank=0)
    assert visible() == rendered() == {"Table"}


def test_pickers_override_the_selection(echo, cube, select):
    small, medium, large = (cube(f"Size {size}", size=size) for size in (2, 4, 6))
    select(small, large)
    settings = bpy.context.scene.shape_style
    settings.alternatives, settings.exemplar = 1, medium
    operators.transfer()
    settings.target = small
    operators.transfer()
    sizes = [(each.exemplar.bounds.max(), each.target.bounds.max()) for each in echo.requests]
    assert sizes == [(2, 1), (2, 3), (2, 1)]
    assert [len(each.alternatives) for each in settings.results] == [1, 1, 1]


def test_a_target_linked_from_a_library_is_restyled(echo, cube, select, tmp_path):
    path = str(tmp_path / "library.blend")
    bpy.data.libraries.write(path, {cube("Table")})
    bpy.data.objects.remove(bpy.data.objects["Table"])
    with bpy.data.libraries.load(path, link=True) as (_, linked):
        linked.objects = ["Table"]
    bpy.context.scene.collection.objects.link(linked.objects[0])
    select(linked.objects[0], cube("Chair"))
    operators.transfer()
    assert visible() == rendered() == {"Table Alternative 1"}


def test_disabling_the_add_on_ends_a_run(addon, echo, cube, select):
    select(cube("Table"), cube("Chair"))
    package = addon().__name__
    job = addon("scene.job").Job.running = addon("scene.transfer_job").TransferJob(bpy.context)
    bpy.ops.preferences.addon_disable(module=package)
    bpy.ops.preferences.addon_enable(module=package)
    assert job.cancelled and operators.transfer.poll()


def test_the_button_says_what_is_missing(cube, select):
    chair = cube("Chair")
    bpy.ops.object.light_add()
    light = bpy.context.object
    select(light, chair)
    with pytest.raises(RuntimeError, match="Select the models to restyle"):
        operators.transfer()
    select(chair, light)
    with pytest.raises(RuntimeError, match="Shift-click the model whose style"):
        operators.transfer()


def test_each_target_has_its_own_fate(addon, echo, cube, select, notices):
    flat = cube("A flat")
    flat.scale.z = 0
    select(flat, cube("B failing"), cube("C hopeless"), cube("D fine"), cube("Chair"))
    echo.replies += [
        addon("algorithm.pipeline.wire").Failure("it is too small"),
        addon("algorithm").Transfer((), "No part fits."),
    ]
    assert operators.transfer() == {"FINISHED"}
    assert notices() == [
        "A flat: the model has a scale of zero",
        "B failing: it is too small",
        "C hopeless is unchanged: No part fits.",
    ]
    assert visible() == {"A flat", "B failing", "C hopeless", "D fine Alternative 1"}


def test_a_bad_exemplar_is_named_once(echo, cube, select, notices):
    chair = cube("Chair")
    chair.data.clear_geometry()
    select(cube("Table"), cube("Desk"), chair)
    with pytest.raises(RuntimeError, match="Chair: the model has no faces"):
        operators.transfer()
    assert len(notices()) == 1 and not bpy.data.collections


def test_targets_may_be_renamed_moved_or_deleted_during_a_run(addon, echo, cube, select):
    table, desk, bench = cube("Table"), cube("Desk"), cube("Bench")
    select(table, desk, bench, cube("Chair"))
    job = addon("scene.transfer_job").TransferJob(bpy.context)
    while len(echo.requests) < 2:
        job.step()
    table.name, table.location.x = "Moved", 7
    bpy.data.objects.remove(desk)
    bpy.data.objects.remove(bench)
    while not job.done:
        job.step()
    assert job.finish(bpy.context) == "Restyled 1 model"
    assert visible() == {"Moved Alternative 1"}
    assert bpy.data.objects["Moved Alternative 1"].location.x == 7
