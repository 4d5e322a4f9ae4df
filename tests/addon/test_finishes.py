"""Finishes in Blender: what is read from nodes, and what a refinished object wears."""

import bpy
import numpy as np
import pytest


@pytest.fixture
def read(addon):
    return lambda material: addon("scene.convert.materials").MaterialReader().read(material)


@pytest.fixture
def pair(furniture, select):
    """Two tables, ready for the finish alone."""
    exemplar, target = furniture("Hero", style=1), furniture("Desk", width=1.2)
    target.location.x = 3
    select(target, exemplar)
    bpy.context.scene.shape_style.edits = set()
    return exemplar, target


def add(tree, kind, into=None, output=0, **values):
    node = tree.nodes.new(f"ShaderNode{kind}")
    for name, value in values.items():
        setattr(node, name, value)
    if into:
        tree.links.new(node.outputs[output], into)
    return node


def wood(model):
    material = model.data.materials[0]
    return material, material.node_tree, material.node_tree.nodes["Principled BSDF"].inputs


def image_of(colors, name="Paint"):
    image = bpy.data.images.new(name, *colors.shape[1::-1])
    image.pixels.foreach_set(np.insert(colors, 3, 1, axis=2).astype("f4").ravel())
    return image


def set_uvs(model, change):
    layer = model.data.uv_layers[0].uv
    layer.foreach_set("vector", change(np.array([each.vector for each in layer])).ravel())


def uvs_of(model):
    return np.array([each.vector for each in model.data.uv_layers[0].uv])


def worn(model):
    return {model.material_slots[each.material_index].material for each in model.data.polygons}


def transfer():
    assert bpy.ops.shape_style.transfer() == {"FINISHED"}


def test_groups_ramps_and_attributes_give_the_color_that_is_seen(furniture, read):
    material, tree, inputs = wood(furniture("Hero"))
    group = bpy.data.node_groups.new("Stain", "ShaderNodeTree")
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Color", in_out=side, socket_type="NodeSocketColor")
    ends = [group.nodes.new(f"NodeGroup{side}") for side in ("Input", "Output")]
    mix = add(group, "MixRGB", ends[1].inputs[0], blend_type="MULTIPLY")
    mix.inputs[0].default_value, mix.inputs[2].default_value = 1, (0.5, 0.25, 1, 1)
    group.links.new(ends[0].outputs[0], mix.inputs[1])
    stain = add(tree, "Group", inputs["Base Color"], node_tree=group)
    stain.inputs[0].default_value = (0.8, 0.8, 0, 1)
    assert read(material).color[:3] == pytest.approx((0.4, 0.2, 0))
    ramp = add(tree, "ValToRGB", stain.inputs[0])
    add(tree, "TexNoise", ramp.inputs[0])
    assert read(material).color[:3] == pytest.approx((0.25, 0.125, 0.5), abs=0.02)
    assert read(material).tint is None
    add(tree, "VertexColor", stain.inputs[0], layer_name="Dirt")
    assert read(material).tint == "Dirt"


def test_maps_know_their_uvs_their_mapping_and_their_band(furniture, read):
    material, tree, inputs = wood(furniture("Hero"))
    bands = add(tree, "SeparateColor", inputs["Roughness"], output=1)
    texture = add(tree, "TexImage", bands.inputs[0], image=image_of(np.zeros((4, 4, 3))))
    mapping = add(tree, "Mapping", texture.inputs[0])
    mapping.inputs["Scale"].default_value = (2, 3, 1)
    add(tree, "UVMap", mapping.inputs[0], uv_map="Second")
    found = read(material).maps["roughness"]
    assert found.uv_map == "Second" and np.allclose(found.placement, [(2, 0), (0, 3), (0, 0)])
    assert np.allclose(found.grade[:, 0], (0, 1, 0, 0), atol=1e-4)
    add(tree, "TexCoord", mapping.inputs[0], output="Object")
    assert not read(material).maps and read(material).is_solid
    inputs["Transmission Weight"].default_value = 1
    assert not read(material).is_solid


def test_a_large_image_is_left_for_the_worker_to_decode(furniture, read, tmp_path):
    material, tree, inputs = wood(furniture("Hero"))
    image_of(np.random.default_rng(0).random((512, 512, 3))).save(filepath=str(tmp_path / "a.png"))
    image = bpy.data.images.load(str(tmp_path / "a.png"))
    add(tree, "TexImage", inputs["Base Color"], image=image)
    seen = read(material)
    assert seen.texture is None and not image.has_data
    assert seen.maps["color"].tiles == {0: str(tmp_path / "a.png")}


def test_a_room_shares_one_packed_swatch_and_the_exemplar_is_not_edited(pair, furniture, select):
    exemplar, target = pair
    material, tree, inputs = wood(exemplar)
    grain = np.random.default_rng(0).uniform(0.3, 0.5, (128, 1, 1)) * np.ones((128, 128, 3))
    image = image_of(grain * (1, 0.8, 0.6))
    image.pack()
    add(tree, "TexImage", inputs["Base Color"], image=image)
    add(tree, "TexImage", inputs["Roughness"], image=image)
    set_uvs(exemplar, lambda uvs: (uvs - uvs.min()) / np.ptp(uvs))
    nodes, other = len(tree.nodes), furniture("Bench", width=0.9)
    transfer()
    select(other, exemplar)
    transfer()
    (swatch,) = worn(target) | worn(other)
    images = [each.image for each in swatch.node_tree.nodes if each.type == "TEX_IMAGE"]
    assert len(images) == 2 and all(each.packed_file and each.size[0] >= 128 for each in images)
    color = np.reshape(swatch.node_tree.nodes.active.image.pixels[:], (-1, 4)).mean(axis=0)
    assert color[:3] == pytest.approx((0.4, 0.32, 0.24), abs=0.04)
    assert worn(exemplar) == {material} and len(tree.nodes) == nodes


def test_an_unwrap_that_a_texture_covers_becomes_the_lightmap(addon, pair):
    exemplar, target = pair
    _, tree, inputs = wood(exemplar)
    grain = np.random.default_rng(0).uniform(0.3, 0.5, (128, 128, 3))
    add(tree, "TexImage", inputs["Base Color"], image=image_of(grain))
    mesh = addon("scene.convert.meshes").read_data(target.data)
    laid_out = addon("algorithm.assembly.game.charts").laid_out
    unwrap = laid_out(mesh, mesh.main_uvs, np.zeros(mesh.face_count, dtype=bool))
    set_uvs(target, lambda _: unwrap)
    transfer()
    main, light = target.data.uv_layers
    assert main.active_render and not np.allclose(uvs_of(target), unwrap)
    assert light.name == "Lightmap" and np.allclose([e.vector for e in light.uv], unwrap, atol=1e-5)


def test_a_udim_tile_gives_its_own_color(pair):
    exemplar, target = pair
    material, tree, inputs = wood(exemplar)
    image = bpy.data.images.new("Tiles", 8, 8, tiled=True)
    with bpy.context.temp_override(edit_image=image):
        bpy.ops.image.tile_add(number=1002, color=(0.6, 0.1, 0.1, 1), width=8, height=8)
    add(tree, "TexImage", inputs["Base Color"], image=image)
    set_uvs(exemplar, lambda uvs: (uvs - uvs.min()) / np.ptp(uvs) * 0.9 + (1.05, 0.05))
    transfer()
    assert worn(target) == {material} and (np.floor(uvs_of(target)) == (1, 0)).all()


def test_a_kit_moves_its_uvs_and_keeps_its_modifiers(pair):
    exemplar, target = pair
    material, tree, inputs = wood(exemplar)
    palette = image_of(np.array([[(0.6, 0.3, 0.1), (0.2, 0.3, 0.8)]]))
    add(tree, "TexImage", inputs["Base Color"], image=palette)
    target.data.materials[0] = material
    set_uvs(exemplar, lambda uvs: 0 * uvs + 0.25)
    set_uvs(target, lambda uvs: 0 * uvs + 0.75)
    target.modifiers.new("Bevel", "BEVEL").width = 0.001
    faces = len(target.data.polygons)
    transfer()
    assert worn(target) == {material} and np.allclose(uvs_of(target), 0.25)
    assert len(target.data.polygons) == faces and target.modifiers[0].show_viewport


def test_a_color_attribute_comes_with_its_material(pair):
    exemplar, target = pair
    material, tree, inputs = wood(exemplar)
    layer = exemplar.data.color_attributes.new("Paint", "FLOAT_COLOR", "POINT")
    layer.data.foreach_set("color", np.tile((0.1, 0.4, 0.2, 1), len(layer.data)))
    add(tree, "VertexColor", inputs["Base Color"], layer_name="Paint")
    transfer()
    colors = [each.color[:3] for each in target.data.color_attributes["Paint"].data]
    assert worn(target) == {material} and np.allclose(colors, (0.1, 0.4, 0.2))


def test_a_procedural_finish_keeps_the_exemplars_scale(pair):
    exemplar, target = pair
    material, tree, inputs = wood(exemplar)
    add(tree, "TexWave", inputs["Base Color"])
    target.scale = (1.25, 1.25, 1.25)
    transfer()
    assert worn(target) == {material}
    assert np.allclose(1.25 * target.data.texspace_size, exemplar.data.texspace_size)


def test_the_panel_has_swatches_and_any_material_replaces_one(addon, pair):
    exemplar, target = pair
    assert bpy.ops.shape_style.read_finishes() == {"FINISHED"}
    shown = addon("scene.finishes").swatches
    assert shown.of(exemplar)["frame"].label == "Hero Wood" and not shown.of(target)
    settings, marble = bpy.context.scene.shape_style, bpy.data.materials.new("Marble")
    settings.surface_finish = marble
    settings_of = addon("scene.settings").settings_of
    assert settings_of(bpy.context.scene) == settings_of(bpy.context.scene)
    transfer()
    assert worn(target) == {marble, exemplar.data.materials[0]}
    settings.use_finish = False
    with pytest.raises(RuntimeError, match="at least one"):
        transfer()
