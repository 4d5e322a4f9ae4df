"""Segment, the heatmap and steps, through their operators and the real worker."""

import json
import re
import time

import numpy as np
import pytest


@pytest.fixture
def ops(bpy):
    return bpy.ops.shape_style


@pytest.fixture
def bench(addon):
    return addon("scene.workbench.bench").bench


@pytest.fixture
def tables(bpy, furniture, select):
    exemplar, target = furniture("Fancy", style=2), furniture("Plain", style=0, width=0.9)
    target.location.x, target.rotation_euler.z = 2, 0.5
    select(target, exemplar)
    bpy.context.view_layer.update()
    return exemplar, target


@pytest.fixture
def marks(bpy, addon):
    return lambda name: addon("scene.workbench.storage").marks_of(bpy.data.objects[name])


@pytest.fixture
def steps(bpy, addon):
    def saved():
        roles = addon("scene.workbench.roles").roles_of(bpy.context)
        return addon("scene.workbench.history").steps_of(bpy.context.scene, roles)

    return saved


@pytest.fixture
def pick(ops, bench):
    def by_name(model, name, extend=False):
        place = [each.handle.name for each in bench.shown].index(model)
        element = bench.shown[place].view.names.index("front left leg" if name == "leg" else name)
        ops.pick_part(model=place, element=element, extend=extend)

    return by_name


@pytest.fixture
def settle(bpy, addon):
    """Does what the timer would."""

    def run():
        watching = addon("scene.workbench.watching")
        bpy.context.view_layer.update()
        watching.check(bpy.context)
        while watching.tick() is not None:
            time.sleep(0.003)

    return run


def inventory(bpy):
    kinds = "objects", "meshes", "materials", "collections", "scenes"
    return {kind: sorted(each.name for each in getattr(bpy.data, kind)) for kind in kinds}


def shown_mesh(bpy, addon):
    (result,) = bpy.context.scene.shape_style.results
    (model,) = result.alternatives[0].collection.objects
    return addon("scene.models.reading").read_model(model).mesh


def test_overlays_write_nothing(bpy, addon, ops, bench, tables, pick):
    def contents():
        reader = addon("scene.convert.materials").MaterialReader()
        meshes = [addon("scene.models.reading").read_model(each, reader).mesh for each in tables]
        layers = [each.data.attributes.keys() for each in tables]
        return inventory(bpy), addon("algorithm.worker.messages").digest(meshes), layers

    before = contents()
    assert ops.segment() == {"FINISHED"} and len(bench.shown) == 2
    assert ops.show_compatibility() == {"FINISHED"}
    pick("Plain", "leg")
    assert contents() == before
    ops.close_overlay()
    assert not bench.shown and contents() == before


def test_pointing_at_a_leg_lights_the_other_models_legs(addon, ops, bench, tables):
    from mathutils import Vector

    ops.show_compatibility()
    pointing, painting = addon("scene.workbench.pointing"), addon("scene.workbench.painting")
    assert painting.best_matches()[0][2] > 0.5
    matrix = tables[1].matrix_world
    ray = matrix @ Vector((0.45, -2, 0.3)), matrix.to_3x3() @ Vector((0, 1, 0))
    bench.hovered = pointing.spot_on_ray(*ray)
    assert bench.name_of(bench.hovered) == "front right leg of Plain"
    view, lightness = bench.shown[0].view, painting.cell_paint(0)[:, :3].sum(axis=1)
    leg, top = (view.members[view.names.index(name)] for name in ("front left leg", "top"))
    assert lightness[leg & ~top].min() > lightness[top & ~leg].max()
    assert re.search("best matches .* leg of Fancy", addon("scene.workbench.legend").headline())
    assert pointing.spot_on_ray(ray[0], -ray[1]) is None


def test_each_toggle_has_lines_to_draw(bpy, addon, ops, bench, tables):
    ops.segment()
    painting, shown = addon("scene.workbench.painting"), bench.shown[0]
    overlay = bpy.context.window_manager.shape_style_overlay

    def colors():
        return len(np.unique(painting.cell_paint(0), axis=0))

    assert not len(painting.guides(shown)[0]) and len(painting.curves(shown.view)[0])
    for name in ("slots", "graph"):
        setattr(overlay, name, True)
        assert len(painting.guides(shown)[0])
        setattr(overlay, name, False)
    apart, overlay.symmetry = colors(), True
    twinned, overlay.symmetry, overlay.detail = colors(), False, 0
    assert colors() < twinned < apart


def test_a_lock_binds_an_ordinary_transfer_and_a_second_click_lifts_it(
    bpy, ops, tables, pick, marks, notices
):
    ops.segment()
    pick("Plain", "leg")
    ops.lock_part()
    assert len(marks("Plain").locks) == 4
    ops.transfer()
    made = (each for r in bpy.context.scene.shape_style.results for each in r.alternatives)
    assert not any("leg" in each.changes or "base" in each.changes for each in made)
    ops.segment()
    pick("Plain", "leg")
    ops.lock_part()
    assert not marks("Plain")


def test_a_parts_finish_and_its_shape_are_locked_apart(bpy, ops, tables, pick, marks):
    own = tables[1].data.materials[0]
    ops.segment()
    pick("Plain", "top")
    ops.lock_finish()
    pick("Plain", "leg")
    ops.lock_shape()
    assert (len(marks("Plain").finish_locks), len(marks("Plain").shape_locks)) == (1, 4)
    ops.clear_marks(kind="SHAPE_LOCKS")
    assert marks("Plain").finish_locks and not marks("Plain").shape_locks
    ops.transfer()
    data = tables[1].data
    lowest, *_, highest = sorted(data.polygons, key=lambda each: each.center.z)
    assert data.materials[highest.material_index] == own != data.materials[lowest.material_index]


def test_segment_starts_at_single_parts_and_says_what_each_is(addon, ops, bench, tables, pick):
    ops.segment()
    assert all(each.view.roles_shown(each.level) == ["leg", "top"] for each in bench.shown)
    pick("Plain", "leg")
    headline = addon("scene.workbench.legend").headline()
    assert re.fullmatch(r"Front left leg of Plain \(leg, \d+% certain\)", headline)


def test_every_role_and_assembly_can_be_chosen(addon, ops):
    known = addon("algorithm.parts.roles")
    offered = [
        e.identifier.lower() for e in ops.set_role.get_rna_type().properties["role"].enum_items
    ]
    assert sorted(offered) == sorted((*known.ROLES, *known.ASSEMBLIES[1:], "none"))


def test_a_role_is_shown_obeyed_undone_saved_and_cleared(
    bpy, ops, bench, tables, pick, marks, settle, tmp_path
):
    def roles():
        settle()
        return set(next(e for e in bench.shown if e.handle.name == "Plain").view.roles) - {""}

    def changes():
        ops.transfer()
        made = (each for r in bpy.context.scene.shape_style.results for each in r.alternatives)
        return " ".join(each.changes for each in made)

    ops.segment()
    assert not ops.set_role.poll()
    bpy.ops.ed.undo_push()
    for name, role in (("leg", "SLAB"), ("front left slab side", "LOOSE")):
        pick("Plain", name)
        assert ops.set_role(role=role) == {"FINISHED"} and roles() == {role.lower(), "top"}
    told = marks("Plain")
    assert [role for _, role in told.roles] == ["loose"] * 4
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert not marks("Plain") and roles() == {"leg", "top"}
    bpy.ops.ed.redo()
    assert marks("Plain") == told and roles() == {"loose", "top"}

    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    assert marks("Plain") == told
    assert not re.search("legs|base", changes())
    ops.clear_marks(kind="ROLES", model=bpy.data.objects["Plain"].session_uid)
    assert not marks("Plain") and re.search("legs|base", changes())


def test_a_class_that_was_saved_keeps_its_number_and_new_ones_follow(ops, bench, tables):
    model = tables[1].shape_style_model
    numbers = {e.identifier: e.value for e in model.bl_rna.properties["kind"].enum_items}
    assert (numbers["table"], numbers["cutlery"], numbers["vessel"]) == (1, 9, 10)
    model.kind = "other"
    ops.segment()
    assert [each.view.kind for each in bench.shown] == ["table", "other"]


def test_selected_faces_become_a_part_through_modifiers(bpy, ops, bench, tables, select, marks):
    target = tables[1]
    target.modifiers.new("Fine", "SUBSURF").subdivision_type = "SIMPLE"
    mesh = target.data
    for each in mesh.vertices:
        each.select = each.co.x > 0.3 and each.co.y > 0.1 and each.co.z < 0.31
    for each in (*mesh.edges, *mesh.polygons):
        each.select = all(mesh.vertices[index].select for index in each.vertices)
    select(target)
    bpy.ops.object.mode_set(mode="EDIT")
    assert ops.make_part() == {"FINISHED"} and len(marks("Plain").corrections) == 1
    (shown,) = bench.shown
    last = len(shown.view.names) - 1
    assert last in shown.view.shown(shown.level) and len(shown.view.twins(last)) == 4
    assert shown.view.centers[last, 2] == pytest.approx(0.15, abs=0.04)


def test_a_refused_correction_is_not_kept(ops, tables, pick, marks):
    ops.segment()
    pick("Plain", "top and base")
    pick("Plain", "leg", extend=True)
    with pytest.raises(RuntimeError, match="whole model"):
        ops.merge_parts()
    assert not marks("Plain")


def test_stepping_back_leaves_nothing_behind(bpy, ops, tables, steps):
    before, original = inventory(bpy), tables[1].data
    assert not ops.step_back.poll()
    assert ops.step() == {"FINISHED"} and len(steps()) == 1 and tables[1].data != original
    ops.set_thickness(thickness=1.3)
    assert len(bpy.context.scene.shape_style.results) == 1 and steps()[0].thickness == 1.3
    ops.step_back()
    assert inventory(bpy) == before and tables[1].data == original


def test_the_previewed_edit_is_the_one_made(bpy, ops, bench, tables, steps):
    before = inventory(bpy)
    ops.list_edits()
    last = len(bench.listing.listed.choices.accepted)
    ops.preview_edit(rank=last)
    wanted = bench.previewed.step
    assert inventory(bpy) == before
    ops.step()
    assert steps() == (wanted,)


def test_a_forced_swap_warns(ops, tables, pick, steps, notices):
    ops.show_compatibility()
    assert not ops.swap_parts.poll()
    pick("Plain", "top")
    pick("Fancy", "leg")
    ops.swap_parts()
    assert steps()[0].warning and steps()[0].warning in notices()[0]


def test_all_survives_save_and_reopen(bpy, addon, ops, tables, pick, marks, steps, tmp_path):
    ops.segment()
    for model, operator in (("Plain", ops.lock_part), ("Fancy", ops.ban_part)):
        pick(model, "top")
        operator()
        pick(model, "top")
    ops.finish_steps()
    before, mesh = (marks("Plain"), marks("Fancy"), steps()), shown_mesh(bpy, addon)
    assert all(before)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.object.select_all(action="DESELECT")
    assert (marks("Plain"), marks("Fancy"), steps()) == before
    ops.rebuild_steps()
    assert np.array_equal(shown_mesh(bpy, addon).vertices, mesh.vertices)


def test_undo_and_redo_restore_marks_and_steps(bpy, ops, tables, pick, marks, steps):
    ops.segment()
    pick("Plain", "top")
    states = []
    for action in (lambda: None, ops.lock_part, ops.step, ops.step_back):
        action()
        bpy.ops.ed.undo_push()
        states.append((marks("Plain"), steps()))
    assert len(set(states)) == 3
    for travel, expected in ((bpy.ops.ed.undo, states[2::-1]), (bpy.ops.ed.redo, states[1:])):
        for state in expected:
            travel()
            assert (marks("Plain"), steps()) == state


def test_stepping_goes_on_after_an_undo(bpy, ops, tables, steps):
    ops.step()
    for thickness in (1.1, 1.2):
        bpy.ops.ed.undo_push()
        ops.set_thickness(thickness=thickness)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert ops.rebuild_steps() == {"FINISHED"} and steps()[0].thickness == 1.1


def test_an_edit_is_noticed_and_a_move_is_not(bpy, ops, bench, tables, settle):
    ops.show_compatibility()
    target, view = tables[1], bench.shown[1].view
    target.location.y, target.rotation_euler.z, target.name = 5, 2, "Renamed"
    bpy.context.view_layer.update()
    assert bench.is_live and bench.shown[1].handle.name == "Renamed"
    for each in target.data.vertices:
        each.co.z *= 2
    target.data.update()
    bpy.context.view_layer.update()
    assert not bench.is_live
    settle()
    heights = [each.surface.vertices[:, 2].max() for each in (view, bench.shown[1].view)]
    assert bench.is_live and heights[1] == pytest.approx(2 * heights[0])
    bpy.data.objects.remove(target)
    bpy.context.view_layer.update()
    assert not bench.shown


def test_marks_on_changed_faces_stop_the_work_until_cleared(
    bpy, ops, bench, tables, pick, marks, settle
):
    ops.segment()
    pick("Plain", "top")
    ops.lock_part()
    tables[1].modifiers.new("Triangles", "TRIANGULATE")
    settle()
    with pytest.raises(RuntimeError, match="faces have changed"):
        ops.step()
    assert marks("Plain").locks
    ops.clear_marks()
    assert ops.step() == {"FINISHED"}


def test_the_list_follows_the_steps(ops, bench, tables, settle):
    ops.list_edits()
    first = [each.step for each in bench.listing.listed.choices.accepted]
    ops.step(rank=1)
    settle()
    assert first[0] not in [each.step for each in bench.listing.listed.choices.accepted]
    ops.step_back()
    settle()
    assert [each.step for each in bench.listing.listed.choices.accepted] == first


@pytest.mark.parametrize("meddling", ["edit", "delete", "reload"])
def test_meddling_in_the_middle_of_a_step_gives_no_result(bpy, addon, tables, meddling):
    roles = addon("scene.workbench.roles").roles_of(bpy.context)
    draft = addon("scene.workbench.history").draft_for(bpy.context.scene, roles)
    order = addon("algorithm.pipeline.workbench.requests").Order("apply")
    job = addon("scene.workbench.step_jobs").StepJob([(draft, order)])
    while not job.step():
        pass
    if meddling == "edit":
        tables[1].data.vertices[0].co.z -= 0.1
    elif meddling == "delete":
        bpy.data.objects.remove(tables[1])
    else:
        bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.view_layer.update()
    while not job.done:
        time.sleep(0.003 * job.step())
    assert job.finish(bpy.context) is None and job.notices[0].is_error
    assert not bpy.context.scene.shape_style.results


def test_a_newer_history_is_left_alone(bpy, ops, tables):
    ops.step()
    history = bpy.context.scene.shape_style.results[0].alternatives[0].collection.shape_style_steps
    history.text = text = json.dumps({**json.loads(history.text), "format_version": 99})
    with pytest.raises(RuntimeError, match="newer version"):
        ops.step()
    assert history.text == text


def test_the_overlay_lies_on_the_original_and_gives_the_result_back(ops, bench, tables):
    original = tables[1].data
    ops.step()
    ops.segment()
    assert tables[1].data == original and {e.handle.name for e in bench.shown} == {"Fancy", "Plain"}
    assert bench.is_live
    ops.close_overlay()
    assert tables[1].data != original


def test_in_a_room_stepping_stays_with_its_target(bpy, ops, tables, furniture, select):
    other = furniture("Other", style=1)
    other.location.x = -2
    select(other, *reversed(tables))
    before = inventory(bpy)
    ops.step()
    ops.set_thickness(thickness=1.1)
    assert len(bpy.context.scene.shape_style.results) == 1
    ops.step_back()
    assert inventory(bpy) == before


def test_keep_ends_the_steps(bpy, ops, bench, tables):
    ops.step()
    ops.keep()
    bpy.context.view_layer.update()
    assert bench.stepping is None and not ops.step_back.poll()


def test_a_model_of_many_objects_is_locked_and_stepped_as_one(
    bpy, ops, tables, select, pick, marks, steps
):
    exemplar, target = tables
    select(target)
    bpy.ops.mesh.separate(type="LOOSE")
    for each in bpy.context.selected_objects:
        if each != target:
            each.parent, each.matrix_parent_inverse = target, target.matrix_world.inverted()
    select(target, exemplar)
    before = inventory(bpy)
    ops.segment()
    pick("Plain", "top")
    ops.lock_part()
    ops.step()
    ops.set_thickness(thickness=1.2)
    assert marks("Plain").locks and steps()[0].thickness == 1.2
    ops.step_back()
    assert inventory(bpy) == before


def test_with_nothing_left_to_do_a_step_says_so(ops, tables, notices):
    assert any(ops.step() == {"CANCELLED"} for _ in range(9))
    assert notices()[0].startswith("No further edit")
    assert ops.finish_steps() == {"CANCELLED"}
