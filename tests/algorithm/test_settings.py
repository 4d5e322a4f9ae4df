from dataclasses import replace

import numpy as np
import pytest
from shape_style.algorithm import InputError, Material, Settings, transfer
from shape_style.algorithm.assembly.finishing.grain import warped_with_grain
from shape_style.algorithm.assembly.warps.basic import Place, Stretch
from shape_style.algorithm.demo.modelling import board
from shape_style.algorithm.geometry.rays import Caster
from shape_style.algorithm.style.tiling import tiling_materials


def uv_areas(mesh):
    here, there = mesh.main_uvs, mesh.main_uvs[mesh.next_corners]
    doubled = here[:, 0] * there[:, 1] - here[:, 1] * there[:, 0]
    return np.abs(np.bincount(mesh.corner_faces, doubled)) / 2


def restyled(shapes, target="Bench", **settings):
    return transfer(shapes["Chair"], shapes[target], Settings(**settings))


def test_more_strength_never_changes_less(shapes):
    gains = [
        restyled(shapes, strength=strength, alternatives=1).alternatives[0].gain
        for strength in (0, 0.25, 0.5, 0.75, 1)
    ]
    assert gains == sorted(gains) and gains[0] < 0.7 * gains[-1]


def test_a_result_is_built_again_for_other_materials_but_not_for_another_strength(shapes):
    usual = restyled(shapes).alternatives[0]
    assert restyled(shapes, strength=0).alternatives[1] is usual
    assert restyled(shapes, materials="own").alternatives[0] is not usual


def test_alternatives_span_from_safe_to_bold(shapes):
    boldest = restyled(shapes).alternatives
    safest = restyled(shapes, strength=0).alternatives
    assert boldest[-1].gain < 0.7 * boldest[0].gain
    assert safest[0].gain < safest[1].gain == boldest[0].gain


@pytest.mark.parametrize("share", [0.999, 0.6])
def test_no_alternative_is_over_the_triangle_budget(shapes, share):
    limit = int(share * restyled(shapes, alternatives=1).alternatives[0].mesh.triangle_count)
    counts = [a.mesh.triangle_count for a in restyled(shapes, max_triangles=limit).alternatives]
    assert counts and max(counts) <= limit


def test_a_budget_that_nothing_meets_is_named(shapes):
    result = restyled(shapes, max_triangles=10)
    assert not result.alternatives and "over 10 triangles" in result.reason


def test_only_the_chosen_kinds_of_edit_are_made(shapes):
    result = transfer(shapes["Jar"], shapes["Mug"], Settings(edits=("deform",)))
    changes = [words for each in result.alternatives for words in each.changes]
    assert changes and not any(words.startswith("Replace") for words in changes)


@pytest.mark.parametrize("target", ["Bench", "Stool"])
def test_dimensions_can_be_kept_exactly(models, shapes, target):
    def measured(mesh):
        seat = Caster(mesh).depths(2, -1, *mesh.bounds[:, :2].mean(axis=0)[:, None] + 0.01)
        return np.append(mesh.bounds[:, :2], seat)

    kept = restyled(shapes, target, keep_dimensions=True).alternatives[0].mesh
    assert measured(kept)[:4] == pytest.approx(measured(models[target])[:4], abs=1e-6)
    assert measured(kept)[4] == pytest.approx(measured(models[target])[4], abs=1e-3)


def test_materials_unify_or_stay_or_follow_the_target(models, shapes):
    def names(mode):
        mesh = restyled(shapes, "Table", materials=mode).alternatives[0].mesh
        return {material.name for material in mesh.materials}

    chair, table = ({m.name for m in models[name].materials} for name in ("Chair", "Table"))
    assert names("unify") <= chair and names("target") <= table
    assert names("own") & chair and names("own") & table


def test_the_targets_faces_keep_their_tags_and_parts_are_named(models, shapes):
    table = replace(models["Table"], face_tags=np.full(models["Table"].face_count, 7))
    result = transfer(shapes["Chair"], table).alternatives[0]
    assert np.array_equal(result.mesh.face_tags, np.where(result.face_parts == 0, 7, -1))
    assert result.part_names[0] == "Body" and len(result.part_names) == result.face_parts.max() + 1


@pytest.mark.parametrize(
    ("target", "asked", "got"), [("Table", 1.2, 1.2), ("Stool", 0.8, 0.8), ("Stool", 1.3, 1)]
)
def test_a_room_shares_its_legs_as_thick_as_each_has_room_for(shapes, target, asked, got):
    def support(result):
        return next(motif for motif in result.motifs if motif.role == "support")

    free = support(restyled(shapes, target).alternatives[0])
    given = replace(free, thickness=asked * free.thickness)
    led = support(restyled(shapes, target, motifs=(given,)).alternatives[0])
    assert led.element == given.element
    assert led.thickness == pytest.approx(got * free.thickness, rel=0.1)


@pytest.mark.parametrize(
    "wrong", [{"strength": 1.1}, {"max_triangles": 0}, {"edits": ()}, {"materials": "gold"}]
)
def test_bad_settings_are_named(wrong):
    with pytest.raises(InputError, match=next(iter(wrong)).replace("_", " ")):
        Settings(**wrong)


@pytest.mark.parametrize("seed", range(3))
def test_a_tiling_texture_keeps_its_scale_and_an_atlas_its_uvs(seed):
    random = np.random.default_rng(seed)
    plank = board((0, 0, 0), (1, 2, 3), Material("Oak", texture=np.full((8, 8, 3), 0.5)))
    across = np.array([[1, 2], [0, 2], [0, 1]])[np.abs(plank.face_normals).argmax(axis=1)]
    uvs = np.take_along_axis(plank.points, across[plank.corner_faces], axis=1)
    plank = replace(plank, uvs={"UVMap": uvs + 5.0 * plank.corner_faces[:, None]})
    ends = tuple(plank.bounds.T)
    warps = Stretch(ends, tuple(e * random.uniform(0.5, 3) for e in ends)), Place.mirror(0, 1)

    def density(mesh):
        return (uv_areas(mesh) / mesh.face_areas)[np.abs(mesh.face_normals).max(axis=1) > 0.999]

    assert density(warped_with_grain(plank, warps, tiling_materials(plank))) == pytest.approx(1)
    assert uv_areas(warped_with_grain(plank, warps, [])) == pytest.approx(uv_areas(plank))
