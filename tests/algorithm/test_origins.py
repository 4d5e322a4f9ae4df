from dataclasses import replace

import numpy as np
import pytest
from shape_style.algorithm import Mesh, Settings, transfer
from shape_style.algorithm.demo import furniture_set
from shape_style.algorithm.geometry.mesh import join


def with_disc(table):
    angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    ring = np.c_[0.1 * np.cos(angles), 0.1 * np.sin(angles), 0 * angles + table.bounds[1, 2] + 1e-3]
    return join(
        [table, Mesh.from_faces(ring + table.bounds.mean(axis=0) * (1, 1, 0), [range(200)])]
    )


@pytest.mark.parametrize("name", ["table", "nightstand"])
def test_any_data_of_the_target_follows_as_its_own_layers_do(name):
    models = {key.lower(): mesh for key, mesh in furniture_set().items()}
    target = with_disc(models[name])
    ramp = np.c_[target.points, np.ones(len(target.corners))]
    target = replace(target, colors={"Ramp": ramp}, face_tags=np.arange(target.face_count))
    results = transfer(models["chair"], target, Settings(materials="own")).alternatives
    assert results
    for result in results:
        mesh, origins = result.mesh, result.origins
        own = result.face_parts == 0
        assert np.array_equal(origins.faces[own], mesh.face_tags[own])
        assert np.allclose(origins.weights.sum(axis=1), 1, atol=1e-5)
        same = np.abs(origins.blend(ramp) - mesh.colors["Ramp"]).max(axis=1) < 1e-4
        # A cap has one color all over.
        assert same[own[mesh.corner_faces]].mean() > 0.95
        gaps = np.linalg.norm(origins.blend(target.points) - mesh.points, axis=1)
        assert np.median(gaps[~own[mesh.corner_faces]]) < 0.1 if (~own).any() else own.all()
