"""Add Sliders and Match Exemplar, with the real worker."""

from pathlib import Path

import numpy as np
import pytest

NAMES = ["sturdy", "slender", "tapered", "curvy", "splayed", "width", "depth", "height"]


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


def seam_length(data):
    seams = ([data.vertices[at].co for at in each.vertices] for each in data.edges if each.use_seam)
    return sum((one - other).length for one, other in seams)


def test_the_model_gets_a_key_for_each_attribute(furniture, add_sliders, shown):
    desk = furniture("Desk")
    desk.location, desk.rotation_euler.z, desk.scale = (3, 1, 0), 0.7, (2, -2, 1.5)
    desk.vertex_groups.new(name="Mine").add([0], 0.5, "REPLACE")
    before, original = shown(desk), desk.data
    assert add_sliders(desk, loops=False) == desk and original.shape_keys is None
    assert [(each.name, each.slider_min) for each in keys(desk)[1:]] == [(n, -1) for n in NAMES]
    assert shown(desk) == pytest.approx(before)
    assert desk.data.uv_layers.keys() == ["UVMap"] and desk.data.vertices[0].groups[0].weight == 0.5

    keys(desk)["splayed"].value = 1
    feet, moves = before[:, 2] < 1e-4, shown(desk) - before
    assert (((before - (3, 1, 0)) * moves).sum(axis=1)[feet] > 0.03).all()
    assert moves[:, 2] == pytest.approx(0, abs=2e-3)


@pytest.mark.parametrize("mirror", [1, -1])
def test_loops_keep_the_look_and_every_layer(bpy, furniture, add_sliders, shown, mirror, tmp_path):
    desk = furniture("Desk")
    desk.scale.x, old = mirror, desk.data
    heights, group = shown(desk)[:, 2], desk.vertex_groups.new(name="Height")
    for index, height in enumerate(heights):
        group.add([index], height, "REPLACE")
    for loop, uv in zip(old.loops, old.uv_layers[0].uv, strict=True):
        uv.vector = old.vertices[loop.vertex_index].co.xz
    old.materials.append(bpy.data.materials.new("Sides"))
    for face in old.polygons:
        face.material_index = (len(old.materials) - 1) * (abs(face.normal.x) > 0.9)
    for edge in old.edges:
        edge.use_seam = edge.index % 3 == 0
    old.normals_split_custom_set([old.polygons[0].normal] * len(old.loops))
    desk.shape_key_add(name="Basis")
    for point in desk.shape_key_add(name="Tall").data:
        point.co.z *= 2
    keys(desk)["Tall"].value = 0
    before = shown(desk)
    area, slots = sum(each.area for each in old.polygons), len(old.materials)

    new = add_sliders(desk).data
    points = np.array([each.co for each in new.vertices])
    assert len(new.polygons) > len(old.polygons) and not new.validate()
    assert {each.loop_total for each in new.polygons if abs(each.normal.z) < 0.99} == {4}
    assert sum(each.area for each in new.polygons) == pytest.approx(area, rel=1e-4)
    assert shown(desk)[: len(before)] == pytest.approx(before, abs=1e-6)
    assert [each.groups[0].weight for each in new.vertices] == pytest.approx(points[:, 2], abs=1e-5)
    assert [e.co.z for e in keys(desk)["Tall"].data] == pytest.approx(2 * points[:, 2], abs=1e-5)
    uvs = np.array([each.vector for each in new.uv_layers[0].uv])
    assert uvs == pytest.approx(points[[e.vertex_index for e in new.loops], ::2], abs=1e-5)
    assert all(e.material_index == (slots - 1) * (abs(e.normal.x) > 0.9) for e in new.polygons)
    assert seam_length(new) == pytest.approx(seam_length(old)) and seam_length(old) > 1
    assert min(each.vector.dot(old.polygons[0].normal) for each in new.corner_normals) > 0.99
    assert set(new.attributes.keys()) >= set(old.attributes.keys())

    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "desk.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "desk.blend"))
    desk = bpy.data.objects["Desk"]
    keys(desk)["curvy"].value = keys(desk)["width"].value = 1
    after, shins = shown(desk), np.abs(points[:, 2] - 0.35) < 0.05
    assert after[shins, 0].max() < after[points[:, 2] < 0.01, 0].max() - 0.04
    assert np.ptp(after[:, 0]) == pytest.approx(1.3 * np.ptp(before[:, 0]), rel=0.01)
    bpy.ops.shape_style.restore(result=0)
    assert shown(desk) == pytest.approx(before)


@pytest.mark.parametrize(("kind", "looped"), [("SUBSURF", False), ("MIRROR", True)])
def test_a_cage_gets_no_loops_and_an_applied_modifier_does(furniture, add_sliders, kind, looped):
    desk = furniture("Desk")
    desk.modifiers.new("Mine", kind)
    count = len(desk.data.polygons) * (1 + looped)
    assert (len(add_sliders(desk, category="FURNITURE").data.polygons) > count) == looped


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
    parts = bpy.data.objects["Root"].children
    before = [shown(each) for each in parts]
    keys(bpy.data.objects[name])["sturdy"].value = 1
    assert len(parts) == 5
    assert all(np.abs(shown(p) - old).max() > 0.004 for p, old in zip(parts, before, strict=True))


@pytest.mark.parametrize(("kind", "live"), [("BEVEL", True), ("ARRAY", False)])
def test_modifiers_stay_live_or_are_applied(furniture, add_sliders, shown, notices, kind, live):
    desk = furniture("Desk")
    desk.modifiers.new("Mine", kind)
    before = shown(desk)
    add_sliders(desk, category="FURNITURE", loops=False)
    assert desk.modifiers[0].show_render == live != bool(notices())
    assert shown(desk) == pytest.approx(before, abs=1e-5)


def test_a_transfer_result_gets_sliders_in_its_place(
    bpy, addon, furniture, add_sliders, select, echo, monkeypatch
):
    scene, chair = bpy.context.scene, furniture("Chair", style=1)
    chair.location.x = 3
    select(furniture("Desk"), chair)
    bpy.ops.shape_style.transfer()
    monkeypatch.undo()
    desk = add_sliders(bpy.data.objects["Desk"])
    assert desk.name == "Desk" and len(keys(desk)) == 9 and len(scene.objects) == 2
    bpy.ops.shape_style.show_alternative(rank=0)
    assert desk.data.shape_keys is None
    bpy.ops.shape_style.keep(rank=1)
    assert len(keys(desk)) == 9


def test_points_get_the_networks_sliders(bpy, furniture, add_sliders, shown):
    desk = furniture("Desk")
    corners = shown(desk)[[each.vertices[:] for each in desk.data.loop_triangles]]
    areas = np.array([each.area for each in desk.data.loop_triangles])
    random = np.random.default_rng(0)
    chosen = corners[random.choice(len(areas), 3000, p=areas / areas.sum())]
    points = np.einsum("nk,nkd->nd", random.dirichlet([1] * 3, 3000), chosen)
    desk.data = bpy.data.meshes.new("Points")
    desk.data.from_pydata(points.tolist(), [], [])
    add_sliders(desk)
    keys(desk)["splayed"].value = 1
    feet = points[:, 2] < 0.1
    assert np.ptp(shown(desk)[feet, 0]) > np.ptp(points[feet, 0]) + 0.08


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
        select(desk, exemplar)
        assert bpy.ops.shape_style.match_exemplar() == {"FINISHED"}
        assert keys(desk)["sturdy"].value == pytest.approx(value, abs=0.25)
        assert keys(desk)["width"].value == 0.5 * (value < 0)
        keys(desk)["width"].value = 0.5
    assert len(bpy.context.scene.objects) == len(bpy.context.scene.shape_style.results) == 2


def test_every_scene_and_export_has_one_version(bpy, echo, cube, add_sliders, see, tmp_path):
    desk = cube("Desk")
    desk.keyframe_insert("hide_render")
    home = see.collect("Home", desk)
    see.empty("Instance", instance_type="COLLECTION", instance_collection=home, location=(9, 0, 0))
    bpy.data.scenes.new("Other").collection.objects.link(desk)
    rendered, before = see.everywhere(), see.scene_state()
    add_sliders(desk)
    see.reopen(tmp_path)
    bpy.context.scene.frame_set(2)
    assert see.everywhere() == rendered and len(keys(bpy.data.objects["Desk"])) == 6
    bpy.ops.wm.obj_export(filepath=str(tmp_path / "room.obj"))
    assert (tmp_path / "room.obj").read_text().count("\nf ") == 2 * 6
    bpy.ops.shape_style.restore(result=0)
    bpy.ops.shape_style.discard(all=True)
    assert see.scene_state() == before


@pytest.mark.parametrize("kind", ["text", "instance", "instancer", "multires", "own material"])
def test_any_model_looks_the_same_and_comes_back(bpy, echo, cube, add_sliders, see, kind):
    model = see.text("Desk") if kind == "text" else cube("Desk")
    if kind == "instance":
        source = see.collect("Source", model)
        source.objects.link(bpy.data.objects.new("Bulb", bpy.data.lights.new("Bulb", "POINT")))
        bpy.context.scene.collection.children.unlink(source)
        model = see.empty("Instance", instance_type="COLLECTION", instance_collection=source)
    elif kind == "instancer":
        cube("Stud").parent, model.instance_type = model, "VERTS"
    elif kind == "multires":
        model.modifiers.new("Fine", "MULTIRES")
        for _ in range(2):
            bpy.ops.object.multires_subdivide(modifier="Fine")
        model.modifiers["Fine"].levels = 1
    elif kind == "own material":
        model.modifiers.new("Array", "ARRAY")
        for name in ("Unused", "Covered"):
            model.data.materials.append(bpy.data.materials.new(name))
        model.data.polygons.foreach_set("material_index", [1] * 6)
        model.material_slots[0].link = "OBJECT"
        model.material_slots[0].material = bpy.data.materials.new("Own")

    def look():
        seen = []
        for each in bpy.context.evaluated_depsgraph_get().object_instances:
            shown = each.object
            if not each.is_instance and shown.parent and shown.parent.is_instancer:
                continue  # Renders have only its instances.
            seen += ["Light"] * (shown.type == "LIGHT")
            slots = [slot.name for slot in shown.material_slots] or [""]
            faces = shown.data.polygons if shown.type == "MESH" else ()
            seen += [slots[face.material_index] for face in faces]
        return sorted(seen)

    before, looked, name = see.scene_state(), look(), model.name
    keyed = add_sliders(model)
    assert keyed.name == name and len(keys(keyed)) == 6 and look() == looked
    bpy.ops.shape_style.restore(result=0)
    bpy.ops.shape_style.discard(all=True)
    assert see.scene_state() == before and look() == looked


def test_sliders_on_the_original_leave_its_alternatives(bpy, echo, cube, select, add_sliders):
    desk = cube("Desk")
    select(desk, cube("Chair", location=(9, 0, 0)))
    bpy.ops.shape_style.transfer()
    bpy.ops.shape_style.show_alternative(rank=0)
    assert len(keys(add_sliders(desk))) == 6
    bpy.ops.shape_style.keep(result=0, rank=2)
    assert desk.data.shape_keys is None


def test_a_copy_from_an_earlier_release_goes_on(bpy, echo, add_sliders, shown, see):
    bpy.ops.wm.open_mainfile(filepath=str(Path(__file__).with_name("format_2.blend")))
    copy = bpy.data.objects["Slid Sliders"]
    before, rendered = shown(copy), see.everywhere()
    assert add_sliders(copy) == copy and see.everywhere() == rendered
    assert shown(copy) == pytest.approx(before, abs=1e-5)


def test_new_sliders_start_from_the_dragged_shape_of_every_object(echo, cube, add_sliders, shown):
    desk, door = cube("Desk"), cube("Door", size=1, location=(0, -1.2, 0.3))
    door.parent, desk.shape_style_model.grouping = desk, "ONE"
    keys(add_sliders(desk))["sturdy"].value = 0.5
    before = [shown(each) for each in (desk, door)]
    keys(add_sliders(desk))["sturdy"].value = 1
    for each, old in zip((desk, door), before, strict=True):
        assert shown(each) == pytest.approx(old + np.array([0, 0, 1]))


def test_a_dense_results_shading_turns_with_its_sliders(
    addon, bpy, reshape, cube, select, add_sliders, monkeypatch
):
    monkeypatch.setattr(addon("scene.convert.meshes"), "MOST_ENCODED_NORMALS", 10)
    desk = cube("Desk")
    desk.data.shade_smooth()
    select(desk, cube("Chair", location=(9, 0, 0)))
    bpy.ops.shape_style.transfer()
    before = np.array([each.vector for each in desk.data.corner_normals])
    key = keys(add_sliders(desk))["sturdy"]
    for point, basis in zip(key.data, desk.data.vertices, strict=True):
        point.co = basis.co.x, -basis.co.y, -basis.co.z
    key.value = 1
    data = desk.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    turned = np.array([each.vector for each in data.corner_normals])
    assert turned == pytest.approx(before * (1, -1, -1), abs=0.01)


def test_a_linked_model_gets_sliders_and_comes_back(bpy, echo, cube, add_sliders, see, tmp_path):
    path = str(tmp_path / "library.blend")
    bpy.data.libraries.write(path, {cube("Desk")})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(path, link=True) as (_, loaded):
        loaded.objects = ["Desk"]
    bpy.context.scene.collection.objects.link(loaded.objects[0])
    before = see.scene_state()
    assert len(keys(add_sliders(loaded.objects[0]))) == 6 and see.rendered() == {"Desk": 1}
    bpy.ops.shape_style.restore(result=0)
    bpy.ops.shape_style.discard(all=True)
    assert see.scene_state() == before
