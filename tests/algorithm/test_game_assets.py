"""Triangle budgets, buried faces and lightmaps."""

from dataclasses import replace

import numpy as np
import pytest
from shape_style.algorithm import (
    Marks,
    Material,
    Mesh,
    Settings,
    analyze,
    marked_transfer,
    segment,
    transfer,
)
from shape_style.algorithm.assembly.finishing.finish import finish
from shape_style.algorithm.assembly.game.buried import buried_faces
from shape_style.algorithm.assembly.game.charts import laid_out
from shape_style.algorithm.assembly.game.lightmaps import cleared, lightmaps_of
from shape_style.algorithm.assembly.game.overlap import overlapping, uv_areas
from shape_style.algorithm.assembly.game.simplifying import simplified
from shape_style.algorithm.demo.heroes import heroes
from shape_style.algorithm.demo.modelling import board, turned
from shape_style.algorithm.demo.room import furniture
from shape_style.algorithm.geometry.arrays import boxes_by
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.geometry.rays import Caster
from shape_style.algorithm.geometry.sampling import sphere_directions
from shape_style.algorithm.geometry.topology import loose_parts, unpaired
from shape_style.algorithm.measures.parameters import find_preset
from shape_style.algorithm.measures.wholeness import body_count
from shape_style.algorithm.pipeline.mix import Mix
from shape_style.algorithm.pipeline.pair import Pair

OAK = Material("Oak", (0.4, 0.2, 0.1, 1))


def depths(mesh, box):
    """What cameras all round the `box` see."""
    size, caster = np.linalg.norm(np.ptp(box, axis=0)), Caster(mesh)
    pixels = size * np.random.default_rng(0).uniform(-0.5, 0.5, (15000, 2))
    seen = []
    for view in sphere_directions(12):
        across = np.linalg.svd(view[None])[2][1:]
        seen.append(caster.cast(box.mean(axis=0) + pixels @ across - size * view, view)[0])
    return np.array(seen)


def likeness(one, other):
    """Of their silhouettes."""
    first, second = (np.isfinite(depths(each, one.bounds)) for each in (one, other))
    return (first & second).sum() / (first | second).sum()


def shared_texels(mesh, name):
    """The share of the covered points of a map that are in more than one triangle."""
    points = np.random.default_rng(0).random((1500, 1, 1, 2))
    ends = mesh.uvs[name][mesh.triangle_corners]
    sides, offsets = ends[:, [1, 2, 0]] - ends, points - ends
    turns = sides[..., 0] * offsets[..., 1] - sides[..., 1] * offsets[..., 0]
    counts = ((turns > 0).all(axis=2) | (turns < 0).all(axis=2)).sum(axis=1)
    return (counts > 1).sum() / (counts > 0).sum()


def with_lightmap(mesh):
    uvs = laid_out(mesh, mesh.main_uvs, np.zeros(mesh.face_count, dtype=bool))
    return replace(mesh, uvs={**mesh.uvs, "Light": uvs})


def baluster(seed):
    heights = np.linspace(0, 1, 60)
    radii = 0.1 + 0.05 * np.sin(np.random.default_rng(seed).uniform(5, 20) * heights + seed)
    return turned((0, 0, 0), (0, 0, 1), np.c_[heights, radii], OAK, 32)


def best(exemplar, target, **settings):
    return transfer(exemplar, target, Settings(alternatives=1, **settings)).alternatives[0]


@pytest.mark.parametrize("seed", range(4))
def test_a_simplified_solid_is_closed_and_keeps_its_silhouette_and_ends(seed):
    mesh = baluster(seed)
    light = simplified(mesh, 300).mesh
    assert 270 < light.triangle_count <= 300 and not unpaired(light).any()
    assert likeness(mesh, light) > 0.92
    assert light.bounds[:, 2] == pytest.approx([0, 1], abs=1e-3)


def test_simplifying_keeps_uvs_in_their_places_and_materials_on_their_sides():
    mesh, paint = baluster(0), Material("Paint")
    upper = (mesh.face_centers[:, 2] > 30 / 59).astype(int)
    mesh = replace(
        mesh, materials=(OAK, paint), face_materials=upper, uvs={"UV": mesh.points[:, 1:]}
    )
    light = simplified(mesh, 400).mesh
    assert np.abs(light.main_uvs - light.points[:, 1:]).mean() < 0.01
    assert np.array_equal(light.face_materials, light.face_centers[:, 2] > 30 / 59)


def test_a_budget_costs_detail_and_no_edit(shapes):
    pair = shapes["Chair"], shapes["Table"]
    full, light = best(*pair), best(*pair, max_triangles=1200)
    assert full.mesh.triangle_count > 5 * 1200 >= 5 * light.mesh.triangle_count
    assert light.changes == full.changes and body_count(light.mesh) == 1
    assert likeness(full.mesh, light.mesh) > 0.93
    assert len(light.face_parts) == len(light.refinished) == light.mesh.face_count
    assert len(light.origins.corners) == len(light.mesh.corners)
    own = light.face_parts[light.mesh.corner_faces] == 0
    drift = light.origins.blend(pair[1].source.points) - light.mesh.points
    assert np.abs(drift[own]).max() < 0.02


@pytest.mark.parametrize("target", ["Table", "Bench", "Nightstand"])
def test_buried_faces_go_by_default_unseen_and_in_pairs(shapes, target):
    whole, lean = (best(shapes["Chair"], shapes[target], keep_buried=e).mesh for e in (True, False))
    assert lean.face_count < whole.face_count
    before, after = (depths(each, whole.bounds) for each in (whole, lean))
    assert (~np.isclose(before, after, atol=1e-3)).sum() <= 2
    left, right = (
        (side * whole.face_centers > 0.01).sum(0)[0] - (side * lean.face_centers > 0.01).sum(0)[0]
        for side in (-1, 1)
    )
    assert left == pytest.approx(right, rel=0.02)


def test_a_stub_that_never_leaves_its_joint_goes_whole():
    pair = heroes()["Armchair"], furniture()["Bench"]
    whole, lean = (best(*pair, keep_buried=each).mesh for each in (True, False))

    def sizes(mesh):
        return np.ptp(boxes_by(loose_parts(mesh)[mesh.corner_faces], mesh.points), axis=0).max(1)

    assert sizes(whole).min() < 0.05 < sizes(lean).min()
    assert (sizes(whole) > 0.05).sum() == len(sizes(lean))


def test_what_shows_through_glass_is_not_buried(shapes):
    pair = Pair(Mix.of(shapes["Chair"]), shapes["Table"], find_preset(None))
    assembly = pair.search(Settings(), lambda *_: None)[0][0].assembly
    made = finish(assembly, shapes["Chair"])
    mesh, nothing = made.mesh, np.zeros(made.mesh.face_count, dtype=bool)
    glass = (Material("Glass", (1, 1, 1, 0.3)), OAK)
    glazed = replace(mesh, materials=glass, face_materials=(made.parts > 0).astype(int))
    top = mesh.face_centers[:, 2] > mesh.points[made.parts[mesh.corner_faces] > 0, 2].max() - 1e-6
    assert buried_faces(made, assembly, nothing)[top].any()
    assert not buried_faces(made, assembly, ~nothing)[top].any()
    assert not buried_faces(replace(made, mesh=glazed), assembly, nothing)[top].any()


def test_overlap_is_found_and_a_shared_edge_is_none():
    mesh = join([board((0, 0, 0), (1, 1, 1), OAK)] * 2)
    every = np.ones(mesh.face_count, dtype=bool)
    once = np.arange(mesh.face_count) < mesh.face_count // 2
    uvs = np.tile(with_lightmap(mesh.select(once)).uvs["Light"], (2, 1))
    assert not overlapping(mesh, uvs, once).any()
    assert overlapping(mesh, uvs, every).sum() >= once.sum()


def test_a_face_that_is_folded_square_has_room_for_both_halves():
    corners = [(0, 0, 0), (2, 0, 0), (2, 0, 1), (2, 1, 1), (2, 1, 0), (0, 1, 0)]
    mesh = with_lightmap(Mesh.from_faces(corners, [range(6)])).triangulated()
    assert uv_areas(mesh, mesh.uvs["Light"]).min() > 0.01 and shared_texels(mesh, "Light") == 0


@pytest.mark.parametrize("limit", [None, 1200])
@pytest.mark.parametrize("target", ["Table", "Nightstand"])
def test_a_lightmap_has_a_place_for_every_face(models, shapes, target, limit):
    mesh = best(shapes["Chair"], with_lightmap(models[target]), max_triangles=limit).mesh
    areas = uv_areas(mesh, mesh.uvs["Light"])
    assert shared_texels(mesh, "Light") == 0 and np.abs(mesh.uvs["Light"] - 0.5).max() <= 0.5
    assert areas[mesh.face_areas > 1e-9].min() > 0 and areas.sum() > 0.2


def test_a_new_finish_alone_keeps_every_face_and_the_lightmap(models, shapes):
    table = with_lightmap(models["Table"])
    result = best(shapes["Chair"], table, edits=("finish",))
    assert result.mesh.face_count == table.face_count
    assert result.mesh.uvs["Light"] == pytest.approx(result.origins.blend(table.uvs["Light"]))


@pytest.mark.parametrize("edits", [("finish",), Settings().edits])
def test_an_only_map_that_a_texture_covers_lives_on_as_the_second(models, edits):
    table = models["Table"]
    table = replace(table, uvs={"UVMap": with_lightmap(table).uvs["Light"]})
    result = best(heroes()["Chair"], table, edits=edits)
    assert list(result.mesh.uvs) == ["UVMap", "Lightmap"]
    assert shared_texels(result.mesh, "UVMap") > 0 == shared_texels(result.mesh, "Lightmap")
    assert [each.name for each in lightmaps_of(result.mesh)] == ["Lightmap"]
    if len(edits) == 1:
        assert result.mesh.uvs["Lightmap"] == pytest.approx(result.origins.blend(table.main_uvs))


def test_new_faces_are_not_squeezed_in_beside_a_full_texture(models, shapes):
    table, picture = models["Table"], np.random.default_rng(0).random((8, 8, 3))
    painted = tuple(replace(each, texture=picture) for each in table.materials)
    table = replace(table, materials=painted, uvs={"UVMap": with_lightmap(table).uvs["Light"]})
    result = best(shapes["Chair"], table, materials="own")
    mesh, new = result.mesh, result.face_parts > 0
    density = uv_areas(mesh, list(mesh.uvs.values())[-1]) @ new / (mesh.face_areas @ new)
    assert density * mesh.face_areas.sum() > 0.2 and shared_texels(mesh, list(mesh.uvs)[-1]) == 0
    own = ~new[mesh.corner_faces]
    assert mesh.main_uvs[own] == pytest.approx(result.origins.blend(table.main_uvs)[own], abs=1e-3)


def test_an_only_map_that_no_texture_reads_gets_no_second(models, shapes):
    table = models["Table"]
    mesh = best(shapes["Chair"], replace(table, uvs={"A": with_lightmap(table).uvs["Light"]})).mesh
    assert "Lightmap" not in mesh.uvs and shared_texels(mesh, "A") == 0


def test_a_locked_top_keeps_its_faces_and_their_places_in_the_lightmap(models, shapes):
    table = analyze(with_lightmap(models["Table"]))
    view = segment(table)
    marks = Marks(shape_locks=(view.parts[view.roles.index("top")],))
    settings = Settings(alternatives=1, max_triangles=1200)
    result = marked_transfer(shapes["Chair"], table, settings, target_marks=marks).alternatives[0]
    old, new = (each.face_centers[:, 2] > 0.7151 for each in (table.source, result.mesh))
    before, after = table.source.select(old), result.mesh.select(new & (result.face_parts == 0))
    assert result.face_parts.any() and shared_texels(result.mesh, "Light") == 0
    for values in (lambda mesh: mesh.points, lambda mesh: mesh.uvs["Light"]):
        assert np.sort(values(after), axis=0) == pytest.approx(np.sort(values(before), axis=0))


def test_faces_that_show_an_image_stay_and_new_ones_go_beside_them():
    mesh = with_lightmap(join([board((x, 0, 0), (x + 1, 1, 1), OAK) for x in (0, 2)]))
    new = mesh.face_centers[:, 0] > 1.5
    moved_mesh, moved = cleared(mesh, "Light", new | ~new, new, pinned=~new)
    old = ~new[mesh.corner_faces]
    assert np.array_equal(moved, new) and shared_texels(moved_mesh, "Light") == 0
    assert np.array_equal(moved_mesh.uvs["Light"][old], mesh.uvs["Light"][old])


def test_objects_may_have_a_lightmap_each_but_a_palette_is_none():
    one = with_lightmap(board((0, 0, 0), (1, 1, 1), OAK))
    one = replace(one, uvs={"Palette": 0 * one.main_uvs + 0.5, "Light": one.uvs["Light"]})
    two = join([replace(one, face_tags=np.full(one.face_count, tag)) for tag in (0, 1)])
    assert [(each.name, each.shared) for each in lightmaps_of(one)] == [("Light", True)]
    assert [(each.name, each.shared) for each in lightmaps_of(two)] == [("Light", False)]
    assert not lightmaps_of(replace(two, face_tags=None))
