"""Results stay editable, and still look like what was computed."""

import runpy
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree
from mathutils.interpolate import poly_3d_calc

operators = bpy.ops.shape_style
cages = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("cages.py"))))
NEAR, EXACT = 0.004, 5e-4
"""In meters. The middle of a bent quad is not quite on it."""


@pytest.fixture
def settings():
    stored = bpy.context.scene.shape_style
    stored.alternatives, stored.edits, stored.strength = 1, {"SUBSTITUTE"}, 0
    return stored


@pytest.fixture
def restyle(addon, select, settings, monkeypatch):
    """Returns the mesh that was computed. `restyle.change` may alter the alternative first."""
    builder, computed = addon("scene.results.building").Builder, []
    building = builder.building

    def spying(self, alternatives, as_parts):
        computed[:] = map(run.change, alternatives)
        return building(self, computed, as_parts)

    def run(*models):
        bpy.context.view_layer.update()
        select(*models)
        assert operators.transfer() == {"FINISHED"}
        return computed[0].mesh

    run.change = lambda alternative: alternative
    monkeypatch.setattr(builder, "building", spying)
    return run


@pytest.fixture
def plain_pair(furniture, settings):
    settings.output = "PARTS"
    return furniture("Table", style=0, width=0.9), furniture("Exemplar", style=2)


@pytest.fixture
def shown(addon):
    """A model and its children as they render, in the model's place."""
    return lambda model: (
        addon("scene.models.reading")
        .read_model(model, addon("scene.convert.materials").MaterialReader())
        .mesh
    )


def tree_of(mesh):
    return BVHTree.FromPolygons(mesh.vertices.tolist(), mesh.triangles.tolist())


def visible(mesh):
    """The faces that one can see from some way off."""
    tree, starts = tree_of(mesh), mesh.face_centers + 1e-3 * mesh.face_normals
    hits = (tree.ray_cast(*ray)[1] for ray in zip(starts, mesh.face_normals, strict=True))
    facing = [h is None or np.dot(h, n) < 0 for h, n in zip(hits, mesh.face_normals, strict=True)]
    return np.flatnonzero(facing)


def assert_alike(made, computed, near=NEAR):
    """In shape, in the way they face, and in their materials."""
    for one, other in ((made, computed), (computed, made)):
        tree, faces = tree_of(other), visible(one)
        found = [tree.find_nearest(each) for each in one.face_centers[faces]]
        assert max(each[3] for each in found) < near
        theirs = other.triangle_faces[[each[2] for each in found]]
        same = (one.face_normals[faces] * other.face_normals[theirs]).sum(axis=1) > 0.7
        same &= material_names(one)[faces] == material_names(other)[theirs]
        assert np.average(same, weights=one.face_areas[faces]) > 0.97


def material_names(mesh):
    return np.array([each.name for each in mesh.materials])[mesh.face_materials]


def uv_gaps(made, computed, faces):
    """At the middles of these `faces` of the first."""
    tree, gaps = tree_of(computed), []
    for middle, uv in zip(made.face_centers[faces], made.face_means(made.main_uvs)[faces]):  # noqa: B905
        point, _, triangle, _ = tree.find_nearest(middle)
        corners = computed.triangle_corners[triangle]
        weights = poly_3d_calc(list(map(Vector, computed.points[corners])), point)
        gaps.append(np.linalg.norm(weights @ computed.main_uvs[corners] - uv))
    return np.array(gaps)


def legs_of(model):
    legs = [each for each in model.children if " Leg" in each.name]
    assert len(legs) == 4
    return legs


def live(model):
    return [each.type for each in model.modifiers if each.show_viewport and each.show_render]


def test_four_legs_share_a_mesh_and_stand_on_their_pivots(plain_pair, restyle, shown, see):
    table = plain_pair[0]
    table.location, table.rotation_euler.z = (3, 1, 0), 0.6
    computed, legs = restyle(*plain_pair), legs_of(table)
    assert len({each.data for each in legs}) == 1
    assert_alike(shown(table), computed, near=EXACT)
    for each in legs:
        points = see.points(each)
        sole = points[points[:, 2] < 1e-4]
        assert np.allclose(each.matrix_world.translation, sole.mean(axis=0), atol=1e-3)
    mirrored = [each for each in legs if each.matrix_world.is_negative]
    assert len(mirrored) == 2
    assert all(sorted(np.round(e.scale, 4)) == [-1, 1, 1] for e in mirrored)
    assert np.allclose([each.rotation_euler for each in mirrored], 0, atol=1e-4)


@pytest.mark.parametrize("kind", ["obj", "glb", "fbx"])
def test_mirrored_legs_face_outward_in_an_export(plain_pair, restyle, shown, tmp_path, kind):
    computed, path = restyle(*plain_pair), str(tmp_path / f"table.{kind}")
    bpy.data.objects.remove(plain_pair[1])
    write, read = {
        "obj": (bpy.ops.wm.obj_export, bpy.ops.wm.obj_import),
        "glb": (bpy.ops.export_scene.gltf, bpy.ops.import_scene.gltf),
        "fbx": (bpy.ops.export_scene.fbx, bpy.ops.import_scene.fbx),
    }[kind]
    write(filepath=path)
    bpy.ops.wm.read_homefile(use_empty=True)
    read(filepath=path)
    root = bpy.data.objects.new("Root", None)
    for each in bpy.context.scene.objects:
        each.parent = each.parent or root
    bpy.context.scene.collection.objects.link(root)
    root.shape_style_model.grouping = "ONE"
    made = shown(root)
    assert_alike(
        *(
            replace(e, face_materials=0 * e.face_materials, materials=made.materials)
            for e in (made, computed)
        )
    )


@pytest.mark.parametrize(("axes", "meshes"), [("z", 1), ("x", 2), ("xy", 4)])
def test_legs_with_other_weights_have_other_meshes(plain_pair, restyle, axes, meshes):
    table = plain_pair[0]
    for axis in axes:
        group = table.vertex_groups.new(name=axis)
        for each in table.data.vertices:
            group.add([each.index], np.clip(4 * getattr(each.co, axis), 0, 1), "REPLACE")
    restyle(*plain_pair)
    assert len({each.data for each in legs_of(table)}) == meshes


def test_a_shape_key_leans_mirrored_legs_the_same_way(plain_pair, restyle, see):
    table = plain_pair[0]
    table.shape_key_add()
    for each in table.shape_key_add(name="Slide").data:
        each.co.x += 1
    table.data.shape_keys.key_blocks["Slide"].value = 0
    restyle(*plain_pair)
    before = [see.points(each) for each in legs_of(table)]
    table.data.shape_keys.key_blocks["Slide"].value = 1
    for each, points in zip(legs_of(table), before, strict=True):
        assert np.allclose(see.points(each) - points, (1, 0, 0), atol=1e-4)
    assert len({each.data for each in legs_of(table)}) == 2


def test_twins_lack_only_the_faces_that_all_of_them_lack(plain_pair, restyle, shown):
    def with_holes(one):
        kept = np.ones(one.mesh.face_count, dtype=bool)
        for part in range(1, 5):
            kept[np.flatnonzero(one.face_parts == part)[20 + part]] = False
        corners, origins, whole[:] = kept[one.mesh.corner_faces], one.origins, [one.mesh]
        origins = type(origins)(
            origins.faces[kept], origins.corners[corners], origins.weights[corners]
        )
        faces = {"face_parts": one.face_parts[kept], "refinished": one.refinished[kept]}
        return replace(one, mesh=one.mesh.select(kept), origins=origins, **faces)

    whole, restyle.change = [], with_holes
    restyle(*plain_pair)
    made = shown(plain_pair[0])
    assert len({each.data for each in legs_of(plain_pair[0])}) == 1
    assert (made.face_count, len(made.vertices)) == (whole[0].face_count, len(whole[0].vertices))
    assert_alike(made, whole[0], near=EXACT)


def test_legs_of_an_unevenly_scaled_object_are_in_their_places(plain_pair, restyle, shown):
    """Its axes are not the table's, so a mirrored leg would have to be sheared."""
    table, scale = plain_pair[0], Matrix.Diagonal((2, 0.5, 1, 1))
    table.data.transform(scale.inverted() @ Matrix.Rotation(0.5, 4, "Z"))
    table.matrix_world = scale
    computed = restyle(*plain_pair)
    assert table.children
    assert_alike(shown(table), computed, near=1e-3)


@pytest.mark.parametrize("levels", [(2, 2), (1, 2)], ids=["as it renders", "finer in renders"])
def test_a_block_out_keeps_its_cage(furniture, restyle, shown, see, levels):
    table = cages.block_out(boxes=(cages.TOP, cages.LEG, *cages.APRONS), levels=levels)
    original, before = table.data, see.geometry(table.data)[1:]
    computed = restyle(table, furniture("Exemplar", style=2))
    assert live(table) == ["MIRROR", "BEVEL", "SUBSURF"] and len(table.data.polygons) == 14
    assert not any(each.modifiers for each in legs_of(table))
    assert len({each.data for each in legs_of(table)}) == 1
    assert see.geometry(original)[1:] == before
    table.modifiers["Subdivision"].show_viewport = levels[0] == levels[1]
    assert_alike(shown(table), computed)


def test_a_leg_that_runs_on_as_a_post_is_cut_in_the_cage(furniture, restyle, shown):
    chair = cages.chair()
    computed = restyle(chair, furniture("Exemplar", style=2))
    assert live(chair) == ["MIRROR", "BEVEL", "SUBSURF"] and len(chair.data.polygons) <= 16
    assert min(each.co.z for each in chair.data.vertices) > 0.35
    assert_alike(shown(chair), computed, near=0.006)


def test_a_cages_new_finish_has_the_scale_that_was_computed(furniture, restyle, shown):
    table, exemplar = cages.block_out(), furniture("Exemplar", style=2)
    cages.add_texture(exemplar)
    computed, made = restyle(table, exemplar), shown(table)
    assert live(table) == ["MIRROR", "BEVEL", "SUBSURF"]
    assert_alike(made, computed)
    quarter = (made.face_normals[:, 2] > 0.999) & (made.face_centers > (0, 0, 0.74)).all(axis=1)
    spread = np.ptp(made.main_uvs[quarter[made.corner_faces]], axis=0).max()
    gaps = uv_gaps(made, computed, quarter) / spread  # Subdivision smooths UVs too.
    assert np.median(gaps) < 0.02 and gaps.max() < 0.1


@pytest.fixture
def altered(echo, restyle, cube):
    """A small block-out after a result that `warp` has moved the vertices of."""

    def run(warp, **fields):
        table = cages.block_out(levels=(1, 1))
        restyle.change = lambda one: echo.edited(
            one, vertices=warp(one.mesh.vertices), **{k: v(one.mesh) for k, v in fields.items()}
        )
        return table, restyle(table, cube("Chair", location=(-9, 0, 0)))

    return run


@pytest.mark.parametrize("seed", range(4))
def test_a_block_out_that_is_stretched_keeps_its_cage(altered, shown, seed):
    scales, lift = np.random.default_rng(seed).uniform(0.8, 1.25, 3), 0.03 * seed

    def stretched(points):
        return points * scales + np.outer(np.interp(points[:, 2], (0.1, 0.6), (0, lift)), (0, 0, 1))

    table, computed = altered(stretched)
    assert len(table.data.polygons) == 10 and len(live(table)) == 3
    assert sum(each.co.x == 0 for each in table.data.vertices) == 4
    assert_alike(shown(table), computed)


@pytest.mark.parametrize(
    "warp",
    [
        lambda points: points + (points[:, :1] < -0.4) * [[0, 0, 0.02]],
        lambda points: points + 0.02 * np.sin(np.pi * points[:, 2:] / 0.7) * points * [[1, 0, 0]],
    ],
    ids=["one side under a mirror", "a curve within faces"],
)
def test_what_a_cage_cannot_make_is_a_full_mesh(altered, shown, warp):
    table, computed = altered(warp)
    assert not live(table) and len(table.data.polygons) == computed.face_count
    assert_alike(shown(table), computed, near=EXACT)


def test_two_finishes_on_mirrored_sides_are_a_full_mesh(addon, altered, shown):
    table, computed = altered(
        lambda points: 1.1 * points,
        materials=lambda mesh: (*mesh.materials, addon("algorithm").Material("Red", (1, 0, 0, 1))),
        face_materials=lambda mesh: (mesh.face_centers[:, 0] < 0).astype(int),
    )
    assert not live(table)
    assert_alike(shown(table), computed, near=EXACT)


@pytest.mark.parametrize("output", ["OBJECT", "PARTS"])
@pytest.mark.parametrize("levels", [(1, 2), (2, 2)], ids=str)
def test_a_subdivided_exemplar_lends_its_cage(
    furniture, restyle, shown, see, settings, levels, output
):
    table, exemplar = furniture("Table", width=0.9), cages.subdivided(levels=levels)
    cages.add_texture(exemplar)
    exemplar.modifiers["Subdivision"].quality, settings.output = 4, output
    before = see.whole(exemplar)
    computed, legs, made = restyle(table, exemplar), legs_of(table), shown(table)
    assert len({each.data for each in legs}) == 1 and len(legs[0].data.polygons) == 62
    for (smooth,) in (each.modifiers for each in legs):
        assert (smooth.levels, smooth.render_levels, smooth.quality) == (*levels, 4)
    data = legs[0].data
    creased = [e for e in data.edges if data.edge_creases.data[e.index].value == 1]
    assert len(creased) == 12 and all(each.use_edge_sharp for each in creased)
    assert all(each.use_smooth for each in data.polygons)
    assert_alike(made, computed, near=0.002)
    shaft = np.abs(made.face_centers[:, 2] - 0.3) < 0.25
    assert uv_gaps(made, computed, shaft).max() < 0.03
    assert see.whole(exemplar) == before
    assert settings.results[0].alternatives[0].triangles == made.triangle_count


def test_a_cage_is_not_lent_past_max_triangles(furniture, restyle, shown, settings):
    table = furniture("Table", width=0.9)
    settings.max_triangles, settings.output = 4000, "PARTS"
    restyle(table, cages.subdivided(levels=(1, 3)))
    assert not any(each.modifiers for each in legs_of(table))
    assert shown(table).triangle_count <= 4000


def test_simplified_twins_are_linked_within_max_triangles(furniture, restyle, shown, settings):
    table = furniture("Table", width=0.9)
    settings.max_triangles, settings.output = 4000, "PARTS"
    computed = restyle(table, cages.subdivided())
    assert len({each.data for each in legs_of(table)}) == 1
    assert shown(table).triangle_count <= 4000
    assert_alike(shown(table), computed)


def test_a_part_that_the_exemplars_modifiers_roughen_is_a_full_mesh(furniture, restyle, shown):
    table, exemplar = furniture("Table", width=0.9), cages.subdivided()
    exemplar.modifiers.new("Swell", "DISPLACE").strength = 0.01
    computed = restyle(table, exemplar)
    assert not table.children
    assert_alike(shown(table), computed, near=EXACT)


def test_it_all_lasts_through_choosing_undoing_and_reopening(restyle, see, settings, tmp_path):
    def state():
        models = [bpy.data.objects[name] for name in ("Table", "Copy")]
        legs = [each for model in models for each in legs_of(model)]
        assert len({each.data for each in legs}) == len({each.data for each in models}) == 1
        assert {tuple(live(each)) for each in legs} == {("SUBSURF",)}
        assert len(live(models[1])) == 3
        return sorted(see.points(each).round(4).tolist() for each in (*models, *legs))

    table = cages.block_out(boxes=(cages.TOP, cages.LEG, *cages.APRONS), levels=(1, 1))
    copy, exemplar = table.copy(), cages.subdivided(levels=(1, 1))
    copy.name, copy.location.y = "Copy", 3
    bpy.context.scene.collection.objects.link(copy)
    original, inventory = see.scene_state(), see.inventory()
    restyle(table, copy, exemplar)
    made = state()
    operators.show_alternative(rank=0)
    assert see.scene_state() == original
    operators.side_by_side()
    pictures = [each for each in bpy.context.scene.objects if " Leg" in each.name]
    assert pictures and all(live(each) == ["SUBSURF"] for each in pictures)
    operators.show_alternative(rank=1)
    bpy.ops.ed.undo_push()
    operators.keep("EXEC_DEFAULT", True)
    bpy.ops.ed.undo()
    assert state() == made
    operators.keep()
    see.reopen(tmp_path)
    assert state() == made
    operators.restore(result=0)
    operators.discard(all=True)
    assert (see.scene_state(), see.inventory(), see.orphans()) == (original, inventory, [])


def test_a_cancel_at_any_moment_leaves_nothing_behind(addon, select, see, settings, monkeypatch):
    builder = addon("scene.results.building").Builder
    building, steps = builder.building, []

    def cancelled_at_each_step(self, alternatives, as_parts):
        before = see.file_state()
        while not steps or steps[-1] is not None:
            scratch = addon("scene.datablocks").Scratch()
            trial = builder(self._model, self._base, scratch, self._materials, self._exemplars)
            run = building(trial, alternatives, as_parts)
            steps.append([next(run, None) for _ in range(3 * len(steps) + 1)][-1])
            run.close()
            scratch.close()
            assert see.file_state() == before and not see.orphans()
        yield from building(self, alternatives, as_parts)

    monkeypatch.setattr(builder, "building", cancelled_at_each_step)
    models = cages.block_out(levels=(1, 1)), cages.subdivided(levels=(1, 1))
    bpy.context.view_layer.update()
    select(*models)
    assert operators.transfer() == {"FINISHED"} and len(steps) > 10


def test_a_dense_mesh_has_sharp_edges_where_its_normals_part(addon, monkeypatch):
    """Cycles would shade it smooth across them."""
    meshes = addon("scene.convert.meshes")
    monkeypatch.setattr(meshes, "MOST_ENCODED_NORMALS", 0)
    bpy.ops.mesh.primitive_cylinder_add(vertices=32)
    bpy.ops.object.shade_smooth_by_angle()
    writer = addon("scene.convert.materials").MaterialWriter()
    data = meshes.new_mesh("Drum", meshes.read_data(bpy.context.object.data), writer)
    level = [len({data.vertices[n].co.z for n in each.vertices}) == 1 for each in data.edges]
    assert [each.use_edge_sharp for each in data.edges] == level


def test_a_curved_leg_of_few_loops_lends_its_cage(furniture, restyle, shown):
    profile = (0, 0.022), (0.05, 0.028), (0.13, 0.013), (0.37, 0.02), (0.6, 0.04), (0.7, 0.03)
    exemplar, table = cages.subdivided(profile=profile, sides=4), cages.block_out(levels=None)
    table.data.transform(Matrix.Diagonal((1, 1, 0.7, 1)))
    for each in (each for each in exemplar.data.vertices if each.co.z < 0.69):
        each.co.y += 0.03 * np.cos(9 * each.co.z)
    computed = restyle(table, exemplar)
    assert all(
        live(each) == ["SUBSURF"] and len(each.data.polygons) < 30 for each in legs_of(table)
    )
    assert_alike(shown(table), computed, near=0.009)


def test_a_result_with_cages_can_be_baked(restyle, shown, select):
    table = cages.block_out(levels=(1, 1))
    restyle(table, cages.subdivided(levels=(1, 1)))
    before = shown(table)
    select(table)
    assert len(live(table)) == 3 and operators.bake(size=64) == {"FINISHED"}
    after = shown(table)
    assert np.allclose(after.points, before.points, atol=1e-5)
    assert len({each.data for each in legs_of(table)}) == 1
