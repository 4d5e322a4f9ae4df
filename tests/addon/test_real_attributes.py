"""Attributes as artists leave them: the clean scene's shape comes back, and looks right."""

import bpy
import numpy as np
import pytest

CLEAN = []


@pytest.fixture
def pair(furniture):
    """Only the legs are replaced, so a result has faces of both."""
    settings = bpy.context.scene.shape_style
    settings.alternatives, settings.materials, settings.edits = 1, "OWN", {"SUBSTITUTE"}
    settings.strength = 0
    return furniture("Table", style=0, width=0.9), furniture("Exemplar", style=2)


@pytest.fixture
def restyled(pair, select):
    """The result's mesh data, once its shape is known to be the clean scene's."""

    def transfer():
        select(*pair)
        bpy.ops.shape_style.transfer()
        return pair[0].data

    def checked():
        data = transfer()
        assert np.allclose(corner_points(data), CLEAN[0], atol=1e-5)
        return data

    if not CLEAN:
        CLEAN.append(corner_points(transfer()))
        bpy.ops.shape_style.discard()
    return checked


def corner_points(data):
    return np.array([data.vertices[each.vertex_index].co for each in data.loops])


def on_top_and_legs(data):
    """The corners of the table's own upper face, and those of the borrowed legs' lower halves."""
    heights = corner_points(data)[:, 2]
    top, legs = heights > 0.639, (heights > 0.05) & (heights < 0.3)
    assert top.any() and legs.any()
    return top, legs


def worn(data, corners):
    slots = np.repeat(*np.array([(f.material_index, f.loop_total) for f in data.polygons]).T)
    return {data.materials[slot] for slot in slots[corners]}


def give_uv_maps(model, values):
    """Each map has one value all over; the first is the rendered one."""
    data = model.data
    while data.uv_layers:
        data.uv_layers.remove(data.uv_layers[0])
    for name, value in reversed(values.items()):
        layer = data.uv_layers.new(name=name)
        layer.uv.foreach_set("vector", np.full(2 * len(data.loops), value, np.float32))
        layer.active_render = True


@pytest.mark.parametrize("second_name", ["Light", "UVMap"])
def test_each_material_finds_its_uv_maps_by_name_or_without(pair, restyled, second_name):
    give_uv_maps(pair[0], {"UVMap": 0.1, "Decals": 0.2})
    give_uv_maps(pair[1], {"Baked": 0.3, second_name: 0.4})
    data = restyled()
    top, legs = on_top_and_legs(data)
    uvs = {each.name: np.array([uv.vector for uv in each.uv]) for each in data.uv_layers}
    main = next(uvs[each.name] for each in data.uv_layers if each.active_render)
    for values, corners, expected in (
        *((main, top, 0.1), (uvs["UVMap"], top, 0.1), (uvs["Decals"], top, 0.2)),
        *((main, legs, 0.3), (uvs["Baked"], legs, 0.3), (uvs[second_name], legs, 0.4)),
    ):
        assert np.allclose(values[corners], expected)


def test_custom_normals_and_sharp_edges(pair, restyled):
    table, exemplar = (each.data for each in pair)
    leaning = np.array([0.28, 0, 0.96])
    normals = np.array([each.vector for each in table.corner_normals])
    normals[normals[:, 2] > 0.999] = leaning
    table.normals_split_custom_set(normals.tolist())
    exemplar.normals_split_custom_set([(0, 0, 0)] * len(exemplar.loops))
    exemplar.set_sharp_from_angle(angle=0.001)
    data = restyled()
    shading = np.array([each.vector for each in data.corner_normals])
    flat = np.repeat([f.normal for f in data.polygons], [f.loop_total for f in data.polygons], 0)
    top, legs = on_top_and_legs(data)
    assert np.allclose(shading[top & (flat[:, 2] > 0.999)], leaning, atol=0.01)
    assert (shading * flat).sum(axis=1)[legs].min() > 0.99


def test_empty_and_object_linked_material_slots(pair, restyled):
    brass = bpy.data.materials.new("Brass")
    pair[0].data.materials[0] = None
    pair[1].material_slots[0].link = "OBJECT"
    pair[1].material_slots[0].material = brass
    data = restyled()
    assert [worn(data, corners) for corners in on_top_and_legs(data)] == [{None}, {brass}]


def textured(model, kind):
    tree = model.data.materials[0].node_tree
    node = tree.nodes.new(kind)
    shader = next(each for each in tree.nodes if each.type == "BSDF_PRINCIPLED")
    tree.links.new(node.outputs["Color"], shader.inputs["Base Color"])
    return node


def test_missing_textures(pair, restyled):
    bpy.context.scene.shape_style.materials = "UNIFY"
    image = bpy.data.images.new("Oak", 4, 4)
    image.source, image.filepath = "FILE", "//no such folder/oak.png"
    textured(pair[1], "ShaderNodeTexImage").image = image
    data = restyled()
    assert worn(data, on_top_and_legs(data)[1]) == {pair[1].data.materials[0]}


def generated(data):
    """What a texture without a vector input reads, at each corner."""
    return (corner_points(data) - data.texspace_location) / np.array(data.texspace_size)


def test_a_procedural_texture_does_not_slide(pair, restyled):
    for each in pair:
        textured(each, "ShaderNodeTexNoise")
    table = pair[0].data
    table.use_auto_texspace, table.texspace_size = False, (0.2, 0.3, 0.4)
    data = restyled()
    top, legs = on_top_and_legs(data)
    before, after = generated(table)[on_top_and_legs(table)[0]], generated(data)[top]
    assert np.allclose([after.min(0), after.max(0)], [before.min(0), before.max(0)], atol=1e-4)
    assert [worn(data, each) for each in (top, legs)] == [{m.data.materials[0]} for m in pair]
