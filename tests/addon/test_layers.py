"""What a target's mesh holds follows its faces, and its modifiers stay live where they must."""

from dataclasses import replace

import bpy
import numpy as np
import pytest

operators = bpy.ops.shape_style


@pytest.fixture
def kept(cube, select):
    def run(target, exemplar=None):
        select(target, exemplar or cube("Chair", location=(-9, 0, 0)))
        operators.transfer()
        operators.keep()
        return target.data

    return run


@pytest.fixture
def table(reshape, cube):
    return cube("Table")


def heights(data, domain):
    """Of each element's middle."""
    z = np.array([each.co.z for each in data.vertices])
    if domain == "CORNER":
        return z[[each.vertex_index for each in data.loops]]
    groups = {"EDGE": data.edges, "FACE": data.polygons}.get(domain)
    return z if groups is None else np.array([z[each.vertices[:],].mean() for each in groups])


def weights(model, name):
    index = model.vertex_groups[name].index
    found = ([g.weight for g in each.groups if g.group == index] for each in model.data.vertices)
    return np.array([sum(each) for each in found])


@pytest.mark.parametrize("mirrored", [False, True])
def test_attributes_of_every_domain_and_type(table, kept, see, mirrored):
    root = see.empty("Root")
    table.parent, table.scale.y = root, -1 if mirrored else 1
    layers = [
        *(("crease_vert", "FLOAT", "POINT"), ("wear", "INT", "POINT"), ("lit", "BOOLEAN", "FACE")),
        *(("crease_edge", "FLOAT", "EDGE"), ("bevel_weight_edge", "FLOAT", "EDGE")),
        *(("dirt", "FLOAT", "CORNER"), ("group", "INT8", "FACE")),
    ]
    for name, kind, domain in layers:
        is_high = heights(table.data, domain) > 0.9
        for each, value in zip(
            table.data.attributes.new(name, kind, domain).data, is_high, strict=True
        ):
            each.value = int(value)
    table.data.edges.foreach_set("use_seam", heights(table.data, "EDGE") > 0.9)
    table.data["my lod"] = 2
    if hasattr(table.data.edges[0], "use_freestyle_mark"):
        table.data.edges.foreach_set("use_freestyle_mark", [True] * 12)
    data = kept(table)
    for name, kind, domain in layers:
        found = data.attributes[name]
        assert (found.data_type, found.domain) == (kind, domain)
        assert [each.value for each in found.data] == list(heights(data, domain) > 0.9)
    assert [each.use_seam for each in data.edges] == list(heights(data, "EDGE") > 0.9)
    assert sum(getattr(each, "use_freestyle_mark", True) for each in data.edges) >= 8
    assert data["my lod"] == 2 and len(data.polygons) == 7 and not data.validate()


def test_uv_maps_and_colors_keep_their_order_types_and_roles(table, kept):
    data, random = table.data, np.random.default_rng(0)
    data.uv_layers.active = data.uv_layers.new(name="Lightmap")
    data.uv_layers.new(name="Detail").active_render = True
    data.uv_layers["Detail"].uv.foreach_set("vector", np.full(48, 0.25, np.float32))
    data.color_attributes.new("Mask", "BYTE_COLOR", "CORNER")
    colors = random.random((8, 4), dtype=np.float32)
    data.color_attributes.new("Dirt", "FLOAT_COLOR", "POINT").data.foreach_set(
        "color", colors.ravel()
    )
    data.color_attributes.default_color_name = "Dirt"
    names = data.color_attributes.keys()
    data = kept(table)
    roles = [(each.name, each.active, each.active_render) for each in data.uv_layers]
    assert roles == [("UVMap", False, False), ("Lightmap", True, False), ("Detail", False, True)]
    assert {each.vector[:] for each in data.uv_layers["Detail"].uv} == {(0.25, 0.25)}
    assert (
        data.color_attributes.keys() == names and data.color_attributes.default_color_name == "Dirt"
    )
    assert data.color_attributes["Mask"].data_type == "BYTE_COLOR"
    assert np.allclose([each.color for each in data.color_attributes["Dirt"].data], colors)


@pytest.mark.parametrize("output", ["OBJECT", "PARTS"])
def test_a_posed_rig_moves_own_and_borrowed_faces_once(table, kept, see, output):
    bpy.context.scene.shape_style.output = output
    table.vertex_groups.new(name="Unused").lock_weight = True
    bone = see.rig(table, lambda point: point.z < 0)
    bone.location.x = 5
    kept(table)
    assert table.vertex_groups.keys() == ["Unused", "Bone"] and table.vertex_groups[0].lock_weight
    for slide in (5, 0):
        bone.location.x = slide
        x, _, z = np.concatenate([see.points(each) for each in (table, *table.children)]).T
        assert set(x[z < 0].round(3)) == {slide - 1.5, slide + 1.5} and set(x[z > 0]) == {-1.5, 1.5}


@pytest.mark.parametrize("output", ["OBJECT", "PARTS"])
@pytest.mark.parametrize("modifier", [None, "MIRROR", "WELD"])
def test_shape_keys_with_their_animation_and_followers(table, kept, see, modifier, output):
    scene = bpy.context.scene
    scene.shape_style.output = output
    table.shape_key_add(name="Basis")
    key = table.shape_key_add(name="Sag")
    for each in key.data:
        each.co.z -= each.co.z < 0
        each.co.y *= modifier != "WELD"  # With this key, the modifier merges vertices.
    for frame, value in ((11, 0.5), (1, 0)):
        key.value, key.slider_max = value, 2
        key.keyframe_insert("value", frame=frame)
    scene.frame_set(11)
    if modifier:
        table.modifiers.new("Mine", modifier)
    gauge = see.empty("Gauge")
    driver = gauge.driver_add("location", 0).driver
    driver.type, target = "AVERAGE", driver.variables.new().targets[0]
    target.id_type, target.id, target.data_path = "KEY", key.id_data, 'key_blocks["Sag"].value'
    keys = kept(table).shape_keys
    assert [(each.name, each.slider_max) for each in keys.key_blocks] == [("Basis", 1), ("Sag", 2)]
    for frame, value in ((1, 0), (11, 0.5)):
        scene.frame_set(frame)
        for each in (table, *table.children):
            assert see.points(each)[:, 2].min() == pytest.approx(-1 - value)
        assert target.id == keys and gauge.location.x == pytest.approx(value)


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("SUBSURF", {"levels": 1, "render_levels": 3}),
        ("BEVEL", {"show_viewport": False}),
        ("TRIANGULATE", {"show_render": False}),
    ],
)
def test_a_modifier_that_differs_in_renders_stays_live_with_all_after_it(table, kept, kind, values):
    table.modifiers.new("Before", "ARRAY")
    modifier = table.modifiers.new("Mine", kind)
    for name, value in values.items():
        setattr(modifier, name, value)
    table.modifiers.new("After", "DISPLACE")
    assert len(kept(table).vertices) == 16
    assert {name: getattr(modifier, name) for name in values} == values
    assert [each.show_render or each.show_viewport for each in table.modifiers] == [0, 1, 1]


def test_a_borrowed_part_does_not_melt_under_a_live_subdivision(table, kept, see):
    table.modifiers.new("Smooth", "SUBSURF")
    kept(table)
    z = see.points(table)[:, 2]
    assert z.min() == pytest.approx(-1) and z.max() < 0.9


def test_a_parent_that_deforms_does_so_once(table, kept, see):
    bone = see.rig(table, lambda point: point.z < 0)
    table.parent, table.parent_type, bone.location.x = bone.id_data, "ARMATURE", 5
    table.modifiers.clear()
    kept(table)
    assert see.points(table)[:, 0].max() == 6.5


def test_a_keyed_modifier_stays_live(table, kept):
    table.modifiers.new("Twist", "SIMPLE_DEFORM").keyframe_insert("angle")
    kept(table)
    assert table.modifiers["Twist"].show_render


def test_multires_is_taken_in_as_it_renders_and_comes_back_whole(table, kept, select, see):
    select(table)
    sculpt = table.modifiers.new("Sculpt", "MULTIRES")
    for _ in range(2):
        bpy.ops.object.multires_subdivide(modifier="Sculpt")
    sculpt.levels = 1
    before = see.points(table)
    assert len(kept(table).vertices) == 98 == len(see.points(table))
    operators.restore()
    assert np.array_equal(see.points(table), before) and sculpt.render_levels == 2


def test_a_drawer_that_touches_its_chest_is_not_welded_to_it(addon, echo, cube, select, kept):
    chest, drawer = cube("Chest"), cube("Drawer", location=(2, 0, 0))
    drawer.vertex_groups.new(name="Slide").add(range(8), 1, "REPLACE")
    select(drawer, chest)
    bpy.ops.object.join()

    def weld(one):
        vertices, numbers = np.unique(one.mesh.vertices, axis=0, return_inverse=True)
        shut = np.abs(one.mesh.face_centers[:, 0] - 1) > 0.1
        welded = echo.edited(one, vertices=vertices, corners=numbers.ravel()[one.mesh.corners])
        return replace(one, mesh=welded.mesh.select(shut))

    echo.change = weld
    data = kept(chest)
    slide = weights(chest, "Slide")
    assert all(set(slide[e.vertices[:],]) == {e.center.x > 1} for e in data.polygons)


def test_a_real_result_has_the_weights_seams_and_keys_of_its_place(furniture, kept, see):
    """Whichever parts are exchanged, values that are even in height must stay so."""
    table, exemplar = furniture("Table", width=0.9), furniture("Exemplar", style=2)
    bpy.context.scene.shape_style.alternatives = 1
    z = heights(table.data, "POINT")
    group = table.vertex_groups.new(name="Height")
    table.shape_key_add()
    key = table.shape_key_add(name="Lean")
    for index, height in enumerate(z):
        group.add([index], height, "REPLACE")
        key.data[index].co.x += height
    key.value = 0
    table.data.edges.foreach_set("use_seam", [True] * len(table.data.edges))
    old = table.data
    data = kept(table, exemplar)
    basis, lean = (np.array([e.co for e in key.data]) for key in data.shape_keys.key_blocks)
    assert data != old and np.allclose(basis, see.points(table), atol=1e-6)
    assert np.abs(weights(table, "Height") - basis[:, 2]).mean() < 0.05
    assert np.allclose((lean - basis)[:, 0], weights(table, "Height"), atol=1e-4)
