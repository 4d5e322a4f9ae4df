"""Bake to One Material."""

import bpy
import numpy as np
import pytest

RED, BLUE = (0.8, 0.05, 0.05), (0.05, 0.05, 0.8)


def painted(model, name, color, **inputs):
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    shader = material.node_tree.nodes["Principled BSDF"]
    for key, value in {"Base Color": (*color, 1), **inputs}.items():
        shader.inputs[key].default_value = value
    model.data.materials.append(material)
    return material.node_tree, shader


@pytest.fixture
def texels(addon):
    """(F, 4) as stored: what the image of that title has amid each face of a model."""

    def at(model, title):
        (material,) = model.data.materials
        images = (each.image for each in material.node_tree.nodes if each.type == "TEX_IMAGE")
        image = next(each for each in images if title in each.name)
        mesh = addon("scene.convert.meshes").read_data(model.data)
        columns, rows = (mesh.face_means(mesh.main_uvs) * image.size[0]).astype(int).T
        return np.reshape(image.pixels[:], (*image.size, 4))[rows, columns]

    return at


@pytest.fixture
def colors(addon, texels):
    return lambda model: addon("algorithm.geometry.srgb").to_linear(texels(model, "Base Color"))


def test_a_room_gets_one_material_that_looks_like_its_many(
    cube, select, see, addon, texels, colors
):
    crate, lamp = cube("Crate", location=(4, 0, 0), rotation=(0, 0, 1)), cube("Lamp")
    crate.scale.x = -1
    painted(crate, "Paint", RED, Roughness=0.9)
    painted(crate, "Steel", BLUE, Metallic=1, Roughness=0.2)
    painted(
        lamp, "Glow", RED, **{"Alpha": 0.5, "Emission Color": (0, 1, 0, 1), "Emission Strength": 3}
    )
    crate.data.polygons[5].material_index = 1
    lightmap = crate.data.uv_layers.new(name="Lightmap")
    light = [each.vector[:] for each in lightmap.uv]
    twin = crate.copy()
    twin.location.x = 8
    bpy.context.scene.collection.objects.link(twin)
    models = crate, twin, lamp
    select(*models)
    before, places = see.scene_state(), [see.points(each) for each in models]
    assert bpy.ops.shape_style.bake(size=128) == {"FINISHED"}

    assert (
        len({it for each in models for it in each.data.materials}) == 1 and twin.data == crate.data
    )
    assert all(map(np.allclose, places, map(see.points, models)))
    assert colors(crate) == pytest.approx(np.array([(*RED, 1)] * 5 + [(*BLUE, 1)]), abs=0.01)
    assert texels(crate, "ORM")[4:, :3] == pytest.approx(
        np.array([(1, 0.9, 0), (1, 0.2, 1)]), abs=0.02
    )
    assert texels(crate, "Normal")[:, :3] == pytest.approx(np.tile((0.5, 0.5, 1), (6, 1)), abs=0.01)
    assert colors(lamp)[:, 3] == pytest.approx(0.5, abs=0.01)
    assert (texels(lamp, "Emission")[0, 1], texels(crate, "Emission")[0, 1]) == (1, 0)
    assert [each.name for each in crate.data.uv_layers] == ["UVMap", "Lightmap"]
    assert np.allclose([each.vector[:] for each in crate.data.uv_layers[1].uv], light)
    read = addon("scene.convert.meshes").read_data
    both = addon("algorithm.geometry.mesh").join([read(e.data) for e in (crate, lamp)])
    overlap = addon("algorithm.assembly.game.overlap")
    assert not overlap.overlapping(both, both.main_uvs, np.ones(12, dtype=bool)).any()
    assert overlap.uv_areas(both, both.main_uvs).min() > 0.02

    for index in range(3):
        bpy.ops.shape_style.restore(result=index)
    assert see.scene_state() == before


def test_procedural_and_unsaved_paint_modifiers_and_lods_are_baked(cube, select, see, colors):
    model = cube("Post", location=(7, 0, 0))
    model.modifiers.new("Array", "ARRAY").relative_offset_displace = (0, 0, 1.5)
    tree, shader = painted(model, "Two tones", RED)
    kinds = ("TexCoord", "SeparateXYZ", "Math", "TexImage", "MixRGB")
    place, axes, above, image, mix = (tree.nodes.new(f"ShaderNode{each}") for each in kinds)
    image.image = bpy.data.images.new("Painted", 4, 4)
    image.image.pixels = [0, 1, 0, 1] * 16
    above.operation, above.inputs[1].default_value = "GREATER_THAN", 1.5
    mix.inputs[1].default_value = (*BLUE, 1)
    for start, end in (
        (place.outputs["Object"], axes.inputs[0]),
        (axes.outputs["Z"], above.inputs[0]),
        (above.outputs[0], mix.inputs[0]),
        (image.outputs[0], mix.inputs[2]),
        (mix.outputs[0], shader.inputs["Base Color"]),
    ):
        tree.links.new(start, end)
    lod = cube("Post_LOD1", location=(7, 0, 0))
    select(model)
    bpy.ops.shape_style.bake(size=128)
    assert colors(model)[:, :3] == pytest.approx(np.array([BLUE] * 6 + [(0, 1, 0)] * 6), abs=0.01)
    assert len(see.points(model)) == 16 and lod.data.materials[:] == model.data.materials[:]


def test_occlusion_is_of_each_object_alone(cube, select, texels):
    door, chest = cube("Door", location=(2.01, 0, 0)), cube("Chest")
    chest.modifiers.new("Array", "ARRAY").relative_offset_displace = (0, 1.01, 0)
    select(door, chest)
    bpy.ops.shape_style.bake(size=128)
    assert texels(door, "ORM")[:, 0].min() > 0.95
    assert (texels(chest, "ORM")[:, 0] < 0.2).sum() == 2


def test_a_bake_joins_the_alternative_that_is_shown(furniture, select, see, reshape):
    table = furniture("Table")
    select(table, furniture("Ornate", style=2))
    before = see.scene_state()
    bpy.ops.shape_style.transfer()
    shown = see.points(table)
    select(table)
    bpy.ops.shape_style.bake(size=64)
    assert [each.name for each in table.data.materials] == ["Table Baked"]
    assert np.allclose(see.points(table), shown) and len(bpy.context.scene.shape_style.results) == 1
    bpy.ops.shape_style.discard()
    select(table, bpy.data.objects["Ornate"])
    assert see.scene_state() == before and "Table Baked" not in bpy.data.materials


@pytest.mark.parametrize("kept", [False, True])
def test_what_max_triangles_took_is_in_the_normal_map(furniture, select, see, texels, kept):
    table, ornate = furniture("Table"), furniture("Ornate", style=2)
    table.location, table.rotation_euler.z, table.scale = (3, 1, 0), 0.7, (2, 2, 2)
    settings, tilted = bpy.context.scene.shape_style, []
    settings.alternatives = 1
    for limit in (0, 400):
        settings.max_triangles = limit
        select(table, ornate)
        before = see.scene_state()
        bpy.ops.shape_style.transfer()
        assert not kept or bpy.ops.shape_style.keep() == {"FINISHED"}
        table.location.x += 1
        select(table)
        bpy.ops.shape_style.bake(size=256)
        tilted.append((np.abs(texels(table, "Normal")[:, :2] - 0.5).max(axis=1) > 0.03).mean())
        while settings.results:  # After Keep, the bake is a result of its own.
            assert not kept or bpy.ops.shape_style.restore(result=-1) == {"FINISHED"}
            bpy.ops.shape_style.discard(result=-1)
        table.location.x -= 1
        select(table, ornate)
        assert see.scene_state() == before
        assert not [each for each in bpy.data.meshes if "Detail" in each.name]
    assert tilted[0] < 0.05 and tilted[1] > 0.2


@pytest.mark.parametrize("end", ["cancel", "edit"])
def test_a_bake_that_is_broken_off_leaves_nothing(cube, select, see, addon, end):
    model = cube("Crate")
    select(model)
    before, stages = see.inventory(), set()
    job = addon("scene.jobs.bake").BakeJob(bpy.context, 64)
    while not job.done:
        job.step()
        stages.add(job.status.stage)
        if job.status.stage.startswith("Baking") and end == "cancel":
            job.cancel()
    model.data.vertices[0].co.x += end == "edit"
    assert job.finish(bpy.context) is None and see.inventory() == before
    assert "Unwrapping" in stages and len(job.notices) == (end == "edit")
