"""Selection in, alternatives out, and what is shown."""

from itertools import combinations

import bpy
import numpy as np
import pytest

operators = bpy.ops.shape_style


@pytest.fixture
def table(reshape, cube, select):
    """A target that has been restyled."""
    target = cube("Table")
    select(target, cube("Chair", location=(-9, 0, 0)))
    assert operators.transfer() == {"FINISHED"}
    return target


def width(name="Table"):
    """2 for an original, and 3, 2.5 and 2.33 for its alternatives."""
    bpy.context.view_layer.update()
    return round(bpy.context.scene.objects[name].dimensions.x, 2)


def restyled():
    return {each.original.name for each in bpy.context.scene.shape_style.results}


def test_alternatives_are_ranked_collections_and_the_best_is_shown(table, see):
    (result,) = bpy.context.scene.shape_style.results
    names = [each.collection.name for each in result.alternatives]
    assert names == [f"Table Alternative {rank}" for rank in (1, 2, 3)]
    assert [each.gain for each in result.alternatives] == pytest.approx([1 / 2, 1 / 4, 1 / 6])
    assert result.alternatives[0].changes == "Replace legs\nAdd arms"
    assert [each.collection.objects.keys() for each in result.alternatives] == [
        ["Table"],
        *([name] for name in names[1:]),
    ]
    assert width() == 3 and see.rendered() == {"Table": 1, "Chair": 1}


def test_the_target_wears_each_in_turn_and_stays_selected(table):
    for rank, expected in [(3, 2.33), (0, 2), (2, 2.5)]:
        operators.show_alternative(rank=rank)
        assert width() == expected and table.select_get()


def test_the_same_exemplar_again_restyles_the_original(table, echo):
    operators.show_alternative(rank=2)
    operators.transfer()
    assert echo.requests[1].target.bounds.max() == 1 and width() == 3
    operators.show_alternative(result=0, rank=0)
    assert width() == 2


def test_another_exemplar_restyles_the_alternative_for_the_same_place(table, cube, select, see):
    select(table, cube("Sofa"))
    operators.transfer()
    assert width() == 4.5
    operators.discard(result=0)
    assert width() == 4.5
    operators.keep()
    operators.restore()
    assert width() == 2
    operators.discard()
    assert see.inventory()["objects"] == ["Chair", "Sofa", "Table"] and len(bpy.data.meshes) == 3


def test_a_deleted_alternative_is_refused_and_the_original_returns(table):
    bpy.data.collections.remove(bpy.data.collections["Table Alternative 1"])
    with pytest.raises(RuntimeError, match="has no alternative 1"):
        operators.show_alternative(rank=1)
    operators.show_alternative(rank=0)
    assert width() == 2


def test_a_newer_format_is_left_alone(table):
    bpy.context.scene.shape_style.results[0].format_version += 1
    with pytest.raises(RuntimeError, match="newer version"):
        operators.show_alternative(rank=2)


def test_one_undo_removes_the_results(reshape, cube, select, see):
    select(cube("Table"), cube("Desk"), cube("Chair"))
    before = see.file_state()
    bpy.ops.ed.undo_push(message="Select")
    operators.transfer("EXEC_DEFAULT", True)
    assert len(bpy.data.objects) == 9
    bpy.ops.ed.undo()
    assert see.file_state() == before


def test_the_file_opens_whole_without_the_add_on_and_works_again_with_it(
    table, addon, see, tmp_path
):
    path, package = str(tmp_path / "room.blend"), addon().__name__
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.preferences.addon_disable(module=package)
    try:
        bpy.ops.wm.open_mainfile(filepath=path)
        assert not hasattr(bpy.context.scene, "shape_style")
        assert width() == 3 and see.rendered() == {"Table": 1, "Chair": 1}
        bpy.data.orphans_purge(do_recursive=True)
        bpy.ops.wm.save_mainfile()
    finally:
        bpy.ops.preferences.addon_enable(module=package)
    bpy.ops.wm.open_mainfile(filepath=path)
    for rank, expected in [(0, 2), (2, 2.5)]:
        operators.show_alternative(rank=rank)
        assert width() == expected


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
    assert restyled() == {"D fine"}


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
    echo.replies += [None, None]  # Only the second makes the job pause.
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
    assert restyled() == {"Moved"} and table.location.x == 7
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
    assert width() == 2.5
    assert [each.triangles for each in (result, *result.alternatives)] == [12] * 4
    for collection in (each.collection for each in result.alternatives):
        pixels = np.reshape(collection.preview.image_pixels_float, (128, 128, 4))
        assert pixels[40:90, 40:90, 3].all() and not pixels[:4, :4, 3].any()
        assert np.ptp(pixels[40:90, 40:110, 0]) > 0.1  # The cube's sides differ in shade.


def test_side_by_side_shows_all_apart_and_renders_only_the_original(addon, table, see):
    before = see.file_state()
    operators.side_by_side()
    assert len(bpy.context.visible_objects) == 5 and width() == 2
    assert len(bpy.context.selected_objects) == 2
    assert see.rendered() == {"Table": 1, "Chair": 1}
    box = addon("scene.convert.transforms").world_box
    for one, other in combinations(map(box, bpy.context.visible_objects), 2):
        assert ((one[1] < other[0]) | (other[1] < one[0])).any()
    operators.side_by_side()
    assert see.inventory() == before[0] and see.scene_state()["Table"] == before[1]["Table"]
    assert bpy.context.object.name == "Chair"


def test_the_alternative_clicked_side_by_side_is_kept_in_place(table, select):
    operators.side_by_side()
    select(bpy.data.objects["Table Alternative 2 Beside"])
    operators.keep()
    assert width() == 2.5 and table.location[:] == (0, 0, 0) and bpy.context.object == table


def test_a_picture_in_the_row_as_a_target_means_its_model(table, select, echo):
    operators.side_by_side()
    select(bpy.data.objects["Table Alternative 2 Beside"], bpy.data.objects["Chair"])
    operators.transfer()
    assert restyled() == {"Table"} and len(bpy.context.scene.objects) == 2


def test_another_alternative_may_be_shown_during_a_run(addon, table, cube, select, echo):
    select(table, cube("Sofa"))
    job = addon("scene.jobs.transfer").TransferJob(bpy.context)
    echo.replies += [None, None]  # Only the second makes the job pause.
    while echo.replies:
        job.step()
    operators.show_alternative(rank=3)
    while not job.done:
        job.step()
    assert not job.notices and width() == 4.5
