"""Selection in, alternatives out, and what is shown."""

from itertools import combinations
from pathlib import Path

import bpy
import numpy as np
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


def test_the_same_exemplar_again_restyles_the_original(table, echo):
    bpy.context.scene.objects["Table Alternative 1"].scale.z = 3
    operators.transfer()
    assert echo.requests[1].target.bounds.max() == 1
    assert len(visible()) == 1 and "Table Alternative 1" not in visible()
    operators.show_alternative(result=0, rank=0)
    assert visible() == rendered() == {"Table"}


def test_another_exemplar_restyles_the_alternative_for_the_same_place(table, echo, cube, select):
    first = bpy.context.scene.objects["Table Alternative 1"]
    first.scale.z = 3
    select(first, cube("Sofa"))
    operators.transfer()
    assert echo.requests[1].target.bounds.max() == 3
    assert visible() == {"Sofa", "Table Alternative 1.001"}
    operators.keep()
    assert set(bpy.data.objects.keys()) == {"Chair", "Sofa", "Table", "Table Original"}
    assert bpy.data.objects["Table"].dimensions.z == 6 and table.name == "Table Original"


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
    assert sizes == [(2, 3), (2, 1), (2, 1)]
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
    job = addon("scene.jobs.job").Job.running = addon("scene.jobs.transfer").TransferJob(
        bpy.context
    )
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
        addon("algorithm.worker.messages").Failure("it is too small"),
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


def test_targets_may_be_renamed_moved_edited_or_deleted_during_a_run(addon, echo, cube, select):
    table, desk, bench, stool = map(cube, ("Table", "Desk", "Bench", "Stool"))
    select(table, desk, bench, stool, cube("Chair"))
    job = addon("scene.jobs.transfer").TransferJob(bpy.context)
    echo.replies += [None]
    while not echo.requests or echo.replies:
        job.step()
    table.name, table.location.x = "Moved", 7
    stool.data.vertices[0].co.x += 1
    stool.data.update()
    bpy.data.objects.remove(desk)
    bpy.data.objects.remove(bench)
    while not job.done:
        job.step()
    assert job.finish(bpy.context) == "Restyled 1 model"
    assert visible() == {"Moved Alternative 1", "Stool"}
    assert bpy.data.objects["Moved Alternative 1"].location.x == 7
    assert [each.text for each in job.notices] == [
        "Bench: the model has been deleted",
        "Desk: the model has been deleted",
        "Stool: it was edited meanwhile. Click Transfer Style again",
    ]


def test_each_alternative_has_a_triangle_count_and_a_thumbnail_that_last(table, tmp_path):
    bpy.ops.ed.undo_push()
    operators.show_alternative("EXEC_DEFAULT", True, rank=2)
    bpy.ops.ed.undo()
    bpy.ops.ed.redo()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "room.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "room.blend"))
    (result,) = bpy.context.scene.shape_style.results
    assert visible() == {"Table Alternative 2"}
    assert [each.triangles for each in (result, *result.alternatives)] == [12] * 4
    for collection in (each.collection for each in result.alternatives):
        pixels = np.reshape(collection.preview.image_pixels_float, (128, 128, 4))
        assert pixels[40:90, 40:90, 3].all() and not pixels[:4, :4, 3].any()
        assert np.ptp(pixels[40:90, 40:90, 0]) > 0.1  # The cube's sides differ in shade.


def test_side_by_side_shows_all_apart_and_renders_only_the_original(addon, table):
    operators.side_by_side()
    assert len(visible()) == 4 and rendered() == {"Table"}
    box = addon("scene.convert.transforms").world_box
    for one, other in combinations((box(bpy.data.objects[name]) for name in visible()), 2):
        assert ((one[1] < other[0]) | (other[1] < one[0])).any()
    operators.side_by_side()
    assert visible() == {"Table Alternative 1"}
    assert all(np.allclose(box(each), box(table)) for each in bpy.data.objects)


def test_the_alternative_clicked_side_by_side_is_kept_in_place(table, select):
    operators.side_by_side()
    second = bpy.data.objects["Table Alternative 2"]
    select(second)
    operators.keep()
    assert second.name == "Table" and second.matrix_basis == table.matrix_basis


@pytest.mark.parametrize("rank", [0, 1])
def test_applying_a_scale_leaves_alternatives_their_size(echo, cube, select, rank):
    target = cube("Table")
    target.scale = 3, 3, 3
    select(target, cube("Chair"))
    operators.transfer()
    operators.show_alternative(rank=rank)
    bpy.ops.object.transform_apply()
    operators.show_alternative(rank=0)
    operators.show_alternative(rank=1)
    assert bpy.data.objects["Table Alternative 1"].dimensions[:] == (6, 6, 6)


def test_alternatives_follow_an_original_that_was_moved(table):
    operators.show_alternative(rank=0)
    table.location.y = 4
    operators.show_alternative(rank=2)
    assert bpy.data.objects["Table Alternative 2"].location.y == 4


def test_a_file_of_format_1_opens_whole_and_takes_every_action():
    """The first release saved it, with Table's second alternative shown and Desk's original."""
    bpy.ops.wm.open_mainfile(filepath=str(Path(__file__).with_name("format_1.blend")))
    stored = bpy.context.scene.shape_style
    assert (stored.alternatives, stored.preset) == (2, "shipped:untrained")
    assert visible() == rendered() == {"Table Alternative 2", "Desk"}
    desk, table = (stored.results[:].index(r) for r in sorted(stored.results, key=name_of_original))
    assert [(each.gain, each.triangles) for each in stored.results[table].alternatives] == [
        (0.5, 12),
        (0.25, 12),
    ]
    operators.show_alternative(result=table, rank=0)
    assert visible() == rendered() == {"Table", "Desk"}
    operators.keep(result=table, rank=1)
    operators.discard(result=desk)
    assert set(bpy.data.objects.keys()) == {"Chair", "Desk", "Table", "Table Original"}
    assert bpy.data.collections.keys() == ["Shape Style Originals"]


def name_of_original(result):
    return result.original.name
