"""Add Sliders and Match Exemplar, with the real worker."""

import numpy as np
import pytest

NAMES = ["sturdy", "slender", "tapered", "curvy", "splayed"]


@pytest.fixture
def shown(bpy):
    """(V, 3) an object's vertices in the world, as the viewport has them."""

    def read(model):
        bpy.context.view_layer.update()
        evaluated = model.evaluated_get(bpy.context.evaluated_depsgraph_get())
        return np.array([evaluated.matrix_world @ each.co for each in evaluated.data.vertices])

    return read


@pytest.fixture
def add_sliders(bpy, select):
    def click(*models, **options):
        select(*models)
        assert bpy.ops.shape_style.add_sliders(**options) == {"FINISHED"}
        return bpy.context.object

    return click


def keys(model):
    return model.data.shape_keys.key_blocks


def test_a_copy_gets_a_key_for_each_attribute(furniture, add_sliders, shown):
    desk = furniture("Desk")
    desk.location, desk.rotation_euler.z, desk.scale = (3, 1, 0), 0.7, (2, -2, 1.5)
    desk.vertex_groups.new(name="Mine").add([0], 0.5, "REPLACE")
    before = shown(desk)
    copy = add_sliders(desk)
    assert desk.data.shape_keys is None and desk.hide_get() and copy.select_get()
    assert [(each.name, each.slider_min) for each in keys(copy)[1:]] == [(n, -1) for n in NAMES]
    assert shown(copy) == pytest.approx(before)
    assert copy.data.uv_layers.keys() == ["UVMap"] and copy.data.vertices[0].groups[0].weight == 0.5

    keys(copy)["splayed"].value = 1
    feet, moves = before[:, 2] < 1e-4, shown(copy) - before
    assert (((before - (3, 1, 0)) * moves).sum(axis=1)[feet] > 0.03).all()
    assert moves[:, 2] == pytest.approx(0, abs=2e-3)


def test_adding_again_goes_on_from_the_dragged_shape(furniture, add_sliders, shown):
    first = add_sliders(furniture("Desk"))
    keys(first)["sturdy"].value = 1
    before, second = shown(first), add_sliders(first)
    assert [(each.name, each.value) for each in keys(second)[1:]] == [(n, 0) for n in NAMES]
    assert shown(second) == pytest.approx(before, abs=1e-5)


def test_one_slider_drives_every_object_after_saving(bpy, furniture, add_sliders, shown, tmp_path):
    desk = furniture("Desk")
    desk.select_set(True)
    bpy.context.view_layer.objects.active = desk
    bpy.ops.mesh.separate(type="LOOSE")
    root = bpy.data.objects.new("Root", None)
    bpy.context.scene.collection.objects.link(root)
    for part in set(bpy.data.objects) - {root}:
        part.parent = root
    name = add_sliders(root).name
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "desk.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "desk.blend"), use_scripts=False)
    parts = bpy.data.objects["Root Sliders"].children
    before = [shown(each) for each in parts]
    keys(bpy.data.objects[name])["sturdy"].value = 1
    assert len(parts) == 5
    assert all(np.abs(shown(p) - old).max() > 0.004 for p, old in zip(parts, before, strict=True))


@pytest.mark.parametrize(("kind", "live"), [("BEVEL", True), ("ARRAY", False)])
def test_modifiers_stay_live_or_are_applied(furniture, add_sliders, shown, notices, kind, live):
    desk = furniture("Desk")
    desk.modifiers.new("Mine", kind)
    before, copy = shown(desk), add_sliders(desk, category="FURNITURE")
    assert (len(copy.modifiers), len(notices())) == ((1, 0) if live else (0, 1))
    assert shown(copy) == pytest.approx(before, abs=1e-5)


def test_a_transfer_result_gets_sliders_in_its_place(
    bpy, addon, furniture, add_sliders, select, echo, monkeypatch
):
    scene, chair = bpy.context.scene, furniture("Chair", style=1)
    chair.location.x = 3
    select(furniture("Desk"), chair)
    bpy.ops.shape_style.transfer()
    monkeypatch.undo()
    desk = add_sliders(bpy.data.objects["Desk"])
    assert desk.name == "Desk" and len(keys(desk)) == 6 and len(scene.objects) == 2
    bpy.ops.shape_style.show_alternative(rank=0)
    assert desk.data.shape_keys is None
    bpy.ops.shape_style.keep(rank=1)
    assert len(keys(desk)) == 6


def test_points_get_the_networks_sliders(bpy, furniture, add_sliders, shown):
    desk = furniture("Desk")
    corners = shown(desk)[[each.vertices[:] for each in desk.data.loop_triangles]]
    areas = np.array([each.area for each in desk.data.loop_triangles])
    random = np.random.default_rng(0)
    chosen = corners[random.choice(len(areas), 3000, p=areas / areas.sum())]
    points = np.einsum("nk,nkd->nd", random.dirichlet([1] * 3, 3000), chosen)
    desk.data = bpy.data.meshes.new("Points")
    desk.data.from_pydata(points.tolist(), [], [])
    copy = add_sliders(desk)
    keys(copy)["splayed"].value = 1
    feet = points[:, 2] < 0.1
    assert np.ptp(shown(copy)[feet, 0]) > np.ptp(points[feet, 0]) + 0.08


def test_a_ball_is_told_so_and_left_alone(bpy):
    bpy.ops.mesh.primitive_uv_sphere_add()
    with pytest.raises(RuntimeError, match="unlike any category"):
        bpy.ops.shape_style.add_sliders()
    assert len(bpy.data.objects) == 1 and bpy.context.object.visible_get()


def test_matching_adds_sliders_once_and_then_sets_them(bpy, furniture, add_sliders, select):
    exemplar, desk = add_sliders(furniture("Exemplar")), furniture("Desk")
    desk.location.x = 3
    for value in (0.6, -0.5):
        keys(exemplar)["sturdy"].value = value
        select(bpy.data.objects.get("Desk Sliders", desk), exemplar)
        assert bpy.ops.shape_style.match_exemplar() == {"FINISHED"}
        assert keys(bpy.data.objects["Desk Sliders"])["sturdy"].value == pytest.approx(
            value, abs=0.25
        )
    assert len(bpy.data.objects) == 4
