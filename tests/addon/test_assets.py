"""A model of many objects: what counts as one, and what becomes of each object."""

from dataclasses import replace

import bpy
import numpy as np
import pytest

operators = bpy.ops.shape_style


@pytest.fixture
def box(cube):
    """A box between two corners, with its origin at the first."""

    def add(name, low, high, parent=None):
        made = cube(name, size=1, location=low)
        for vertex in made.data.vertices:
            vertex.co = (np.array(vertex.co) + 0.5) * np.subtract(high, low)
        if parent:
            bpy.context.view_layer.update()
            made.parent, made.matrix_parent_inverse = parent, parent.matrix_world.inverted()
        return made

    return add


@pytest.fixture
def cabinet(box):
    """A body on two feet, with a bevelled door that has a knob."""
    body = box("Body", (0, 0, 0.2), (1, 0.5, 1))
    door = box("Door", (0.02, -0.03, 0.25), (0.98, 0, 0.95), body)
    door.modifiers.new("Bevel", "BEVEL").width = 0.005
    box("Knob", (0.9, -0.07, 0.6), (0.94, -0.03, 0.64), door)
    box("Left Foot", (0, 0, 0), (0.1, 0.5, 0.2), body)
    box("Right Foot", (0.9, 0, 0), (1, 0.5, 0.2), body)
    return body


@pytest.fixture
def new_feet_and_knob(addon, echo):
    """Replaces what is under the body or before the door by the same in triangles."""
    algorithm, join = addon("algorithm"), addon("algorithm.geometry.mesh").join

    def change(alternative):
        mesh = alternative.mesh
        middles = np.array([mesh.face_centers[mesh.face_tags == t].mean(0) for t in mesh.face_tags])
        x, y, z = (middles - mesh.bounds[0]).T
        picks = [(z < 0.15) & (x < 0.5), (z < 0.15) & (x > 0.5), y < 0.03]
        parts = [replace(mesh.select(each).triangulated(), face_tags=None) for each in picks]
        parts.insert(0, mesh.select(~np.any(picks, axis=0)))
        numbers = np.repeat(range(4), [each.face_count for each in parts])
        names = "Body", "Foot", "Foot", "Knob"
        return algorithm.Alternative(join(parts), 0.5, ("Replace 2 feet",), names, numbers)

    echo.change = change


def targets(addon):
    grouping = addon("scene.models.selection").grouping_of(bpy.context)
    roots = addon("scene.models.selection").targets_of(bpy.context)
    return sorted(sorted(each.name for each in grouping.members(root)) for root in roots)


def collect(name, objects):
    collection = bpy.data.collections.new(name)
    bpy.context.scene.collection.children.link(collection)
    for each in objects:
        collection.objects.link(each)
    return collection


def empty(name, children):
    made = bpy.data.objects.new(name, None)
    bpy.context.scene.collection.objects.link(made)
    for each in children:
        each.parent = made
    bpy.context.view_layer.update()
    return made


def world_points(model):
    evaluated = model.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.unique(
        np.round([model.matrix_world @ v.co for v in evaluated.data.vertices], 4), axis=0
    )


PARTS = ["Body", "Door", "Knob", "Left Foot", "Right Foot"]


@pytest.mark.parametrize("clicked", [["Body"], ["Knob"], PARTS])
def test_a_click_on_any_part_means_the_whole(addon, cabinet, cube, select, clicked):
    select(*(bpy.data.objects[name] for name in clicked), cube("Chair"))
    assert targets(addon) == [PARTS]


def test_a_room_under_one_parent_is_many_models(addon, box, cube, select):
    table = box("Table", (0, 0, 0), (1.6, 0.9, 0.75))
    chairs = [
        box(f"Chair {n}", (0.2 + n * 0.7, -0.3, 0), (0.65 + n * 0.7, 0.2, 0.9)) for n in (0, 1)
    ]
    room, exemplar = empty("Room", [table, *chairs]), cube("Exemplar")
    select(chairs[0], exemplar)
    assert targets(addon) == [["Chair 0"]]
    select(room, exemplar)
    assert targets(addon) == [["Chair 0"], ["Chair 1"], ["Table"]]
    room.shape_style_model.grouping = "ONE"
    assert targets(addon) == [["Chair 0", "Chair 1", "Room", "Table"]]


@pytest.mark.parametrize("how", ["selected", "asset", "marked", "combined"])
def test_a_collection_is_one_model(addon, box, cube, select, how):
    left, right = (box(n, (x, 0, 0), (x + 0.4, 0.6, 0.7)) for n, x in (("Left", 0), ("Right", 1)))
    parts, exemplar = [left, right, box("Top", (0, 0, 0.7), (1.4, 0.6, 0.74))], cube("Chair")
    exemplar.location.x = -3
    desk = collect("Desk", parts)
    select(left, exemplar)
    assert targets(addon) == [["Left"]]
    if how == "selected":
        select(*parts, exemplar)
    elif how == "asset":
        desk.asset_mark()
    elif how == "marked":
        desk.shape_style_grouping = "ONE"
    else:
        select(*parts)
        operators.combine()
        select(left, exemplar)
    assert targets(addon) == [["Left", "Right", "Top"]]


def test_loose_parts_that_touch_are_one_model_from_selection_to_keep(addon, echo, box, select):
    """As two OBJ files arrive: all in one collection, without parents."""
    table, chair = (
        [
            box(f"{name} Top", (x, 0, 0.5), (x + 1, 1, 0.55)),
            box(f"{name} Leg", (x + 0.4, 0.4, 0), (x + 0.5, 0.5, 0.5)),
        ]
        for name, x in (("Table", 0), ("Chair", 2))
    )
    select(*table, *chair)
    operators.transfer()
    operators.transfer()  # Now its alternative is selected.
    sizes = [(each.exemplar.face_count, each.target.face_count) for each in echo.requests]
    assert sizes == [(12, 12)] * 2
    operators.keep()
    select(table[1], chair[0])
    assert targets(addon) == [["Table Leg", "Table Top"]]
    table[0].shape_style_model.grouping = "SEPARATE"
    assert targets(addon) == [["Table Leg"]]


def test_models_imported_onto_one_spot_stay_apart(addon, box, select):
    models = [box("Lamp", (0, 0, 0.5), (0.3, 0.3, 1)), box("Sconce", (0, 0, 0), (0.3, 0.3, 0.6))]
    collect("Collection", models)
    select(*models)
    assert targets(addon) == [["Lamp"]]


def test_untouched_objects_stay_live_and_a_new_knob_swings_with_its_door(
    cabinet, new_feet_and_knob, cube, select, see
):
    objects = bpy.data.objects
    cabinet.rotation_euler.z, cabinet.location.x = 0.7, 5
    select(cabinet, cube("Chair"))
    door, knob = objects["Door"], objects["Knob"]
    door.rotation_euler.z = -1
    swung, door_data, before = world_points(knob), door.data, see.file_state()
    door.rotation_euler.z = 0
    operators.transfer()
    operators.keep()
    assert door.data == door_data and door.modifiers["Bevel"].show_render
    assert len(knob.data.polygons) == len(objects["Left Foot"].data.polygons) == 12
    door.rotation_euler.z = -1
    assert np.allclose(world_points(knob), swung, atol=2e-4)
    operators.restore()
    operators.discard()
    assert see.file_state() == before


@pytest.mark.parametrize("joined", [False, True])
def test_named_parts_have_their_origins_under_them(
    addon, cabinet, new_feet_and_knob, echo, cube, select, joined
):
    if joined:
        whole = addon("scene.models.reading").read_model(cabinet).mesh
        change = echo.change
        echo.change = lambda one: untagged(change(replace(one, mesh=whole)))
        select(*bpy.data.objects, cabinet)
        bpy.ops.object.join()
    bpy.context.scene.shape_style.output = "PARTS"
    select(cabinet, cube("Chair"))
    operators.transfer()
    operators.keep()
    new = [each for each in bpy.context.visible_objects if each.type == "MESH"]
    new = [each for each in new if {face.loop_total for face in each.data.polygons} == {3}]
    assert sorted(each.name.split(".")[0] for each in new) == [
        "Body Foot",
        "Body Foot",
        "Body Knob",
    ]
    origins = sorted(each.matrix_world.translation[:] for each in new)
    assert np.allclose(origins, [(0.05, 0.25, 0), (0.92, -0.05, 0.6), (0.95, 0.25, 0)], atol=1e-5)


def untagged(alternative):
    tags = alternative.mesh.face_tags.clip(max=0)
    return replace(alternative, mesh=replace(alternative.mesh, face_tags=tags))


def test_a_door_with_a_new_finish_keeps_its_modifiers(addon, cabinet, echo, cube, select):
    exemplar, walnut = cube("Chair"), bpy.data.materials.new("Walnut")
    finish = (addon("scene.convert.materials").MaterialReader().read(walnut),)

    def repaint(one):
        uvs = {"UVMap": 3 * one.mesh.points[:, [0, 2]]}
        slots = np.zeros(one.mesh.face_count, int)
        return replace(one, mesh=replace(one.mesh, materials=finish, face_materials=slots, uvs=uvs))

    echo.change = repaint
    select(cabinet, exemplar)
    original = bpy.data.objects["Door"].data
    operators.transfer()
    operators.keep()
    door = bpy.data.objects["Door"]
    assert door.modifiers.keys() == ["Bevel"] and len(door.data.polygons) == 6
    assert {door.data.materials[each.material_index] for each in door.data.polygons} == {walnut}
    assert not original.materials and door.modifiers[0].show_render
    points = np.array([door.data.vertices[each.vertex_index].co for each in door.data.loops])
    uvs = [each.vector for each in door.data.uv_layers["UVMap"].uv]
    assert np.allclose(uvs, 3 * (points + np.array([0.02, 0, 0.05]))[:, [0, 2]], atol=1e-4)


@pytest.mark.parametrize("how", ["wire", "solid", "collection", "out of renders"])
def test_a_cutter_is_left_alone(reshape, cube, select, see, echo, how):
    table, cutter = cube("Table"), cube("Cutter", size=1, location=(0, 0, 1))
    cutter.parent, cutter.display_type = table, "WIRE" if how == "wire" else "TEXTURED"
    hole = table.modifiers.new("Hole", "BOOLEAN")
    if how == "collection":
        hole.operand_type, hole.collection = "COLLECTION", see.collect("Cutters", cutter)
    elif how == "out of renders":
        see.collect("Cutters", cutter).hide_render = True
    else:
        hole.object = cutter
    select(table, cube("Chair", location=(-9, 0, 0)))
    before = see.whole(cutter)
    operators.transfer()
    operators.keep()
    assert echo.requests[0].target.bounds[1, 2] == 1 and see.whole(cutter) == before


@pytest.mark.parametrize(
    "name", ["Desk_LOD1", "Desk_LOD2.001", "SM_Bureau_lod1", "LOD1", "UCX_Desk"]
)
@pytest.mark.parametrize("held", [False, True])
def test_a_coarser_level_under_a_plain_name_waits_for_keep(reshape, cube, select, see, name, held):
    desk, coarse = cube("Desk"), cube("Piece" if held else name)
    coarse.parent = see.empty(name, desk) if held else desk
    select(desk, cube("Chair", location=(-9, 0, 0)))
    before = see.whole(coarse)
    operators.transfer()
    assert see.whole(coarse) == before and desk.dimensions.x == 3
    operators.keep()
    assert coarse.dimensions.x == pytest.approx(3)


def test_what_a_model_instances_on_its_vertices_shows_once(reshape, cube, select, see):
    table, leg = cube("Table"), cube("Leg", size=0.2)
    leg.parent, table.instance_type = table, "VERTS"
    select(table, cube("Chair", location=(-9, 0, 0)))
    before = see.file_state()
    operators.transfer()
    assert len(see.points(table)) == 9 * 8 and not len(see.points(leg))
    assert table.instance_type == "NONE"
    operators.discard()
    assert see.file_state() == before
