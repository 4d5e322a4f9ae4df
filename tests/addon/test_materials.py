"""What the algorithm learns of a material, and the plain ones that it asks for."""

import bpy
import numpy as np
import pytest


@pytest.fixture
def read(addon):
    return lambda material: addon("scene.convert.materials").MaterialReader().read(material)


@pytest.fixture
def brass(addon):
    wanted = addon("algorithm").Material("Brass", (0.75, 0.5, 0.25, 0.5), 1.0, 0.125)
    return addon("scene.convert.materials").MaterialWriter().write(wanted)


def tinted_texture(material, image):
    nodes, links = material.node_tree.nodes, material.node_tree.links
    texture, mix = nodes.new("ShaderNodeTexImage"), nodes.new("ShaderNodeMix")
    texture.image = image
    mix.data_type, mix.blend_type = "RGBA", "MULTIPLY"
    first, second = (each for each in mix.inputs if each.type == "RGBA")
    mix.inputs[0].default_value, second.default_value = 1, (0.5, 1, 1, 1)
    links.new(texture.outputs["Color"], first)
    links.new(mix.outputs[2], nodes["Principled BSDF"].inputs["Base Color"])


def test_a_plain_material_reads_back_from_its_shader(brass, read):
    brass.diffuse_color, brass.metallic, brass.roughness = (0, 0, 0, 1), 0, 1
    seen = read(brass)
    assert (seen.color, seen.metallic, seen.roughness) == ((0.75, 0.5, 0.25, 0.5), 1.0, 0.125)
    assert seen.texture is None


def test_a_key_finds_the_material_after_a_rename_and_its_look_outlives_it(addon, brass, read):
    seen, writer = read(brass), addon("scene.convert.materials").MaterialWriter()
    brass.name = "Gold"
    assert writer.write(seen) == brass
    bpy.data.materials.remove(brass)
    assert read(writer.write(seen)).color == seen.color
    assert writer.write(seen) == writer.write(seen)


def test_a_thumbnail_is_small_linear_and_starts_at_the_bottom(brass, read):
    image = bpy.data.images.new("Halves", 300, 20)
    pixels = np.ones((20, 300, 4), dtype=np.float32)
    pixels[:10, :, :3] = 128 / 255
    image.pixels.foreach_set(pixels.ravel())
    tinted_texture(brass, image)
    seen = read(brass)
    assert seen.texture.shape == (20, 64, 3)
    colors = seen.texture * seen.color[:3] / (0.5, 1, 1)
    assert np.allclose(colors[:10], 0.2159, atol=1e-3) and np.allclose(colors[10:], 1)


def test_a_missing_image_gives_the_viewport_color(brass, read, tmp_path):
    image = bpy.data.images.new("Lost", 4, 4)
    image.source, image.filepath = "FILE", str(tmp_path / "lost.png")
    tinted_texture(brass, image)
    seen = read(brass)
    assert seen.texture is None and seen.color[:3] == (0.75, 0.5, 0.25)


def test_an_fbx_file_is_read_after_a_model_with_other_shaders(addon, cube, tmp_path):
    """Only its own materials are mended."""
    path = str(tmp_path / "cube.fbx")
    cube("Cube")
    bpy.ops.export_scene.fbx(filepath=path)
    matte, clear = (bpy.data.materials.new(name) for name in ("Matte", "Clear"))
    matte.use_nodes = clear.use_nodes = True
    tree = matte.node_tree
    diffuse = tree.nodes.new("ShaderNodeBsdfDiffuse")
    tree.links.new(diffuse.outputs[0], tree.nodes["Material Output"].inputs[0])
    alpha = clear.node_tree.nodes["Principled BSDF"].inputs["Alpha"]
    alpha.default_value = 0
    assert addon("scene.convert.importing").load(path) and alpha.default_value == 0
