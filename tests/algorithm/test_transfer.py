import copy
from dataclasses import replace

import numpy as np
import pytest
from shape_style.algorithm import Mesh, Settings, analyze, transfer
from shape_style.algorithm.analysis.repair import proxy
from shape_style.algorithm.geometry.rays import Caster
from shape_style.algorithm.geometry.sampling import sample
from shape_style.algorithm.geometry.topology import loose_parts, unpaired

DOWN = np.array([0, 0, -1.0])


@pytest.fixture(scope="module")
def tables(shapes):
    return transfer(shapes["Chair"], shapes["Table"], Settings(4, keep_buried=True)).alternatives


def best(exemplar, target, **settings):
    return transfer(exemplar, target, Settings(1, **settings)).alternatives[0]


def apart(one, other):
    """How far nearly all of one surface is from the other, for its size."""
    gaps, _ = sample(other, 30000).tree.query(sample(one, 1000).points)
    return np.percentile(gaps, 95) / np.linalg.norm(np.ptp(other.bounds, axis=0))


def test_the_table_gets_the_chairs_base_and_is_still_a_table(models, tables):
    result, table = tables[0].mesh, models["Table"]
    assert tables[0].changes[0] == "Replace the base"
    assert result.triangle_count > 5 * table.triangle_count
    assert np.allclose(result.bounds, table.bounds, atol=1e-3)
    drops, _ = Caster(result).cast(np.array([(0.0, 0, 1), (0.55, 0.3, 1)]), DOWN)
    assert drops == pytest.approx(1 - table.bounds[1, 2], abs=1e-4)


def test_results_are_closed_and_keep_quads_uvs_and_normals(tables):
    for mesh in (alternative.mesh for alternative in tables):
        assert not unpaired(mesh).any()
        assert (mesh.face_sizes == 4).mean() > 0.9
        assert mesh.uvs["UVMap"].std() > 0
        agreement = (mesh.normals * mesh.face_normals[mesh.corner_faces]).sum(axis=1)
        assert np.average(agreement, weights=mesh.face_areas[mesh.corner_faces]) > 0.95


def test_alternatives_are_ranked_and_differ(tables):
    gains = [alternative.gain for alternative in tables]
    assert len(tables) > 1 and gains == sorted(gains, reverse=True) and 0 < gains[-1] < gains[0] < 1
    assert len({alternative.mesh.face_count for alternative in tables}) == len(tables)
    assert len({alternative.changes for alternative in tables}) == len(tables)


def test_equal_input_gives_equal_output_and_is_left_alone(models, tables):
    chair, table = models["Chair"], models["Table"]
    before = copy.deepcopy([(m.vertices, m.corners, m.normals, m.uvs) for m in (chair, table)])
    assert np.array_equal(best(chair, table).mesh.vertices, tables[0].mesh.vertices)
    np.testing.assert_equal(
        before, [(m.vertices, m.corners, m.normals, m.uvs) for m in (chair, table)]
    )


@pytest.mark.parametrize("seed", range(2))
def test_the_result_follows_the_targets_place_turn_and_unit(models, shapes, tables, seed):
    random = np.random.default_rng(seed)
    angle, matrix = random.uniform(-0.7, 0.7), np.eye(4)
    matrix[:2, :2] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
    matrix[:3, 3] = random.normal(0, 50, 3)
    matrix[:3] *= 10 ** random.uniform(-2, 3)
    result = best(shapes["Chair"], models["Table"].transformed(matrix)).mesh
    assert apart(result.transformed(np.linalg.inv(matrix)), tables[0].mesh) < 0.01


def test_color_layers_come_from_both_models(models):
    def tinted(mesh, name, color):
        return replace(mesh, colors={name: np.tile(color, (len(mesh.corners), 1))})

    red, blue = (1.0, 0, 0, 1), (0.0, 0, 1, 1)
    result = best(tinted(models["Chair"], "Col", red), tinted(models["Nightstand"], "Col", blue))
    assert {red, blue} <= set(map(tuple, result.mesh.colors["Col"].round(6)))


def test_a_wider_back_gains_spindles(models, shapes):
    def spindles(mesh):
        parts, height = loose_parts(mesh), mesh.bounds[1, 2]
        return len(np.unique(parts[np.abs(mesh.face_centers[:, 2] / height - 0.75) < 0.03]))

    assert spindles(best(shapes["Chair"], shapes["Bench"]).mesh) > 1.6 * spindles(models["Chair"])


def test_a_dense_model_gives_the_same_result_in_full_detail(models, tables, monkeypatch):
    monkeypatch.setattr(proxy, "MOST_TRIANGLES", 6000)
    monkeypatch.setattr(proxy, "REDUCED_TRIANGLES", 5000)
    chair = analyze(models["Chair"])
    assert chair.surface.mesh.triangle_count < 0.7 * chair.mesh.triangle_count
    result = best(chair, models["Table"], keep_buried=True).mesh
    assert apart(result, tables[0].mesh) < 0.015
    assert (result.face_sizes == 4).mean() > 0.9 and not unpaired(result).any()


def test_a_mug_takes_the_jars_belly_and_stays_open(shapes):
    result = best(shapes["Jar"], shapes["Mug"])
    caster = Caster(result.mesh)
    foot, belly = caster.depths(1, -1, np.array([0.0]), np.array([0.3, 4.5]))[0]
    assert "Replace the body" in result.changes and belly > 1.4 * foot
    assert caster.cast(np.array([[0, 0, 11.0]]), DOWN)[0] == pytest.approx(10.4, abs=0.01)


def test_a_lamp_takes_the_beaded_stem(shapes):
    lamp = best(shapes["Beaded Lamp"], shapes["Plain Lamp"]).mesh
    radii = Caster(lamp).depths(1, -1, np.array([0.01]), np.linspace(5, 22, 60))[0]
    assert np.ptp(radii) > 1 and lamp.bounds[1, 2] == pytest.approx(48, rel=0.01)


def test_a_spoon_takes_the_handle_and_keeps_its_bowl(models, shapes):
    result = best(shapes["Fancy Spoon"], shapes["Plain Spoon"])
    bowl = models["Plain Spoon"].vertices[models["Plain Spoon"].vertices[:, 1] > 0.5]
    assert result.changes == ("Replace the handle",)
    assert np.linalg.norm(bowl[:, None] - result.mesh.vertices, axis=2).min(axis=1).max() < 1e-6
    assert result.mesh.vertices[result.mesh.vertices[:, 1] < -8, 0].max() > 0.8


@pytest.mark.parametrize(
    "odd",
    [
        Mesh.from_faces(np.eye(3), [(0, 1, 2)]),
        Mesh.from_faces(np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]), [range(4)]),
        Mesh.from_faces(np.array([(0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 0, 1)]), [range(4)]),
    ],
)
def test_when_nothing_can_be_transferred_it_says_why(shapes, odd):
    shape_only = Settings(materials="own")
    for result in (
        transfer(odd, shapes["Table"], shape_only),
        transfer(shapes["Stool"], odd, shape_only),
    ):
        assert not result.alternatives and result.reason.endswith(".")


def test_progress_only_goes_forward(shapes):
    done = []
    transfer(shapes["Jar"], shapes["Mug"], progress=lambda stage, share: done.append(share))
    assert len(done) > 3 and done == sorted(done) and 0 <= done[0] < done[-1] <= 1


def test_a_mugs_handle_does_not_become_a_lamps_stem(shapes):
    result = transfer(shapes["Mug"], shapes["Plain Lamp"], Settings(materials="own"))
    assert not result.alternatives and "Try another exemplar" in result.reason
