"""The rows under an alternative, further exemplars and adjustments, with the real worker."""

import numpy as np
import pytest


@pytest.fixture
def ops(bpy):
    return bpy.ops.shape_style


@pytest.fixture
def rows(addon):
    return addon("scene.workbench.rows").rows


@pytest.fixture
def draft(bpy, addon):
    return lambda: addon("scene.workbench.rows").in_hand(bpy.context)


@pytest.fixture
def restyled(bpy, ops, furniture, select):
    """Plain, after Fancy. Other is a second exemplar, not yet mixed in."""
    for number, (name, style) in enumerate((("Fancy", 2), ("Other", 1), ("Plain", 0))):
        furniture(name, style=style).location.x = 2 * number
    select(bpy.data.objects["Plain"], bpy.data.objects["Fancy"])
    ops.transfer()
    return bpy.data.objects["Plain"]


@pytest.fixture
def mix_in(bpy, ops, select):
    def add(name, **role):
        select(bpy.data.objects[name])
        ops.add_exemplar(**role)

    return add


@pytest.fixture
def use(ops, rows, draft):
    def first_of(role, exemplar, **options):
        ops.open_row(role=role)
        lenders = [each.handle.name for each in draft().lenders]
        names = [each.steps and lenders[each.steps[0].exemplar] for each in rows.shelf.candidates]
        assert len(rows.icons) == len(names)
        return ops.use_candidate(candidate=names.index(exemplar or ()), **options)

    return first_of


def sources(draft):
    return {e.aspect: draft.lenders[e.exemplar].handle.name for e in draft.steps if e.on}


def points(model):
    return np.array([each.co for each in model.data.vertices])


def inventory(bpy):
    kinds = "objects", "meshes", "collections"
    return {kind: sorted(each.name for each in getattr(bpy.data, kind)) for kind in kinds}


def test_each_alternative_opens_as_it_is_in_its_own_row(bpy, ops, restyled, draft):
    (result,) = bpy.context.scene.shape_style.results
    count = len(result.alternatives)
    assert count > 1
    for rank in range(count, 0, -1):
        ops.show_alternative(rank=rank)
        before, names, steps = points(restyled), inventory(bpy), draft().steps
        ops.rebuild_steps()
        (result,) = bpy.context.scene.shape_style.results
        assert (len(result.alternatives), draft().rank, draft().steps) == (count, rank, steps)
        assert np.array_equal(points(restyled), before) and inventory(bpy) == names


def test_a_second_exemplar_keeps_the_first_ones_steps(bpy, ops, restyled, draft, mix_in, use):
    before = sources(draft())
    mix_in("Other")
    use("legs", "Other")
    assert sources(draft()) == {**before, "legs": "Other"}
    ops.remove_exemplar(index=0)
    use("finish", None)
    assert sources(draft())["legs"] == "Other" and "finish" not in sources(draft())
    use("legs", None)
    assert "legs" not in sources(draft())


def test_a_transfer_gives_a_role_to_a_further_exemplar(bpy, ops, restyled, draft, mix_in, select):
    ops.discard()
    mix_in("Other", role="LEGS")
    select(*(bpy.data.objects[name] for name in ("Other", "Plain", "Fancy")))
    ops.transfer()
    assert len(bpy.context.scene.shape_style.results) == 1
    assert (sources(draft())["legs"], sources(draft())["finish"]) == ("Other", "Fancy")


def test_one_click_swaps_the_whole_room(bpy, addon, ops, furniture, select, draft, mix_in, use):
    names = "Low", "Wide", "Twin"
    hero, _ = furniture("Fancy", style=2), furniture("Other", style=1)
    low, wide = furniture("Low", style=0), furniture("Wide", style=0, width=1.4)
    twin = wide.copy()
    twin.name = "Twin"
    bpy.context.scene.collection.objects.link(twin)
    for number, each in enumerate(bpy.context.scene.objects):
        each.location.x = 3 * number
    select(low, wide, twin, hero)
    ops.transfer()
    mix_in("Other")
    use("legs", "Other", room=True)
    stored, history = bpy.context.scene.shape_style, addon("scene.workbench.history")
    drafts = [history.draft_of(bpy.context.scene, each, 1) for each in stored.results]
    assert {e.target.name: sources(e)["legs"] for e in drafts} == dict.fromkeys(names, "Other")
    assert twin.data == wide.data


def test_changes_are_undone_and_survive_reopening(bpy, ops, restyled, draft, tmp_path):
    def state():
        return draft().steps, points(bpy.data.objects["Plain"]).tobytes()

    bpy.ops.ed.undo_push()
    states = [state()]
    changes = {"move": (-0.05, 0, 0)}, {"flip": (False, False, True)}, {"repeats": 3}, {"on": False}
    for change in changes:
        assert ops.change_step(step=1, **change) == {"FINISHED"}
        bpy.ops.ed.undo_push()
        states.append(state())
    assert len(set(states)) == len(states) == len({each[1] for each in states})
    for expected in states[-2::-1]:
        bpy.ops.ed.undo()
        assert state() == expected
    for _ in range(3):
        bpy.ops.ed.redo()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    assert state() == states[3]
    ops.change_step(step=1, reset=True)
    assert state() == states[0]


def test_discard_leaves_nothing_after_many_changes(bpy, ops, furniture, select):
    bpy.context.scene.shape_style.output = "PARTS"
    target, hero = furniture("Plain", style=0), furniture("Fancy", style=2)
    hero.location.x = 2
    select(target, hero)
    before, original = inventory(bpy), target.data
    ops.transfer()
    names = inventory(bpy)
    for thickness in (1.25, 1.5, 1.0):
        ops.change_step(step=1, thickness=thickness)
    assert inventory(bpy) == names
    ops.discard()
    assert inventory(bpy) == before and target.data == original


def test_an_alternative_that_was_edited_by_hand_is_not_lost(bpy, ops, restyled, notices):
    edited = restyled.data
    edited.vertices[0].co.z += 0.1
    ops.change_step(step=1, thickness=1.5)
    assert "edited" in notices()[0] and restyled.data != edited
    ops.show_alternative(result=0, rank=1)
    assert restyled.data == edited


def test_a_deleted_exemplar_leaves_the_file_and_the_result_stays(bpy, restyled, draft, select):
    shown = points(restyled)
    select(bpy.data.objects["Fancy"])
    bpy.ops.object.delete()
    bpy.context.view_layer.update()
    assert "deleted" in draft() and np.array_equal(points(restyled), shown)
    assert not getattr(bpy.data.objects.get("Fancy"), "users", 0)


def test_the_heatmap_lies_on_the_result_and_stays_after_a_swap(bpy, addon, ops, restyled, draft):
    def surface():
        watching = addon("scene.workbench.watching")
        watching.check(bpy.context)
        while watching.tick() is not None:
            pass
        return np.unique(bench.shown[1].view.surface.vertices.round(4), axis=0).tolist()

    bench, overlay = (
        addon("scene.workbench.bench").bench,
        bpy.context.window_manager.shape_style_overlay,
    )
    worn = restyled.data
    ops.show_compatibility()
    turned, overlay.detail = surface(), 0.77
    assert restyled.data == worn and bench.is_live
    own, other, _ = addon("scene.workbench.painting").best_matches()[0]
    ops.pick_part(model=1, element=own.element, match=other.element)
    assert bench.picked == [own, other]
    ops.swap_parts()
    assert surface() and bench.is_live and overlay.detail == pytest.approx(0.77)
    for number, step in enumerate(draft().steps, start=1):
        ops.change_step(step=number, on=step.kind == "finish")
    assert surface() != turned and bench.is_live


def test_a_restored_alternative_has_its_steps_again(ops, restyled, draft):
    steps = draft().steps
    ops.keep()
    assert draft() is None
    ops.restore()
    ops.show_alternative(rank=1)
    assert draft().steps == steps and ops.change_step(step=1, on=False) == {"FINISHED"}
