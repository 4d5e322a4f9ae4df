from collections import Counter

import numpy as np
import pytest
from shape_style.algorithm.demo import furniture_set
from shape_style.algorithm.geometry.rays import Caster

MODELS = furniture_set()
every_model = pytest.mark.parametrize("mesh", MODELS.values(), ids=MODELS)


def test_the_ornate_exemplar_comes_first():
    exemplar, *targets = MODELS.values()
    assert list(MODELS) == ["Chair", "Table", "Bench", "Stool", "Nightstand"]
    assert all(10 * target.face_count < exemplar.face_count < 6000 for target in targets)


@every_model
def test_it_stands_at_the_origin_in_meters(mesh):
    assert mesh.bounds[:, :2].sum(axis=0) == pytest.approx([0, 0], abs=1e-9)
    assert mesh.bounds[0, 2] == pytest.approx(0, abs=1e-9)
    assert 0.45 < mesh.bounds[1, 2] < 1.1


@pytest.mark.parametrize("name", ["Chair", "Bench"])
def test_a_seats_back_is_behind_it(name):
    points = MODELS[name].points
    assert points[points[:, 2] > 0.6, 1].min() > 0.1


@every_model
def test_parts_are_closed_and_face_outward(mesh):
    edges = Counter(zip(mesh.corners, mesh.corners[mesh.next_corners], strict=True))
    assert all(count == edges[end, start] == 1 for (start, end), count in edges.items())
    around = np.random.default_rng(0).normal(size=(3000, 3))
    around /= np.linalg.norm(around, axis=1, keepdims=True)
    _, faces = Caster(mesh).cast(3 * around + (0.01, 0.02, 0.4), -around)
    assert (faces >= 0).sum() > 500
    assert ((mesh.face_normals[faces] * around).sum(axis=1)[faces >= 0] > -0.01).all()


@every_model
def test_it_is_modelled_in_quads_with_uvs_and_normals(mesh):
    assert np.mean(mesh.face_sizes == 4) > 0.9
    uv = mesh.uvs["UVMap"]
    assert (np.linalg.norm(uv - uv[mesh.next_corners], axis=1) > 0).all()
    assert ((mesh.normals * mesh.face_normals[mesh.corner_faces]).sum(axis=1) > 0.7).all()
