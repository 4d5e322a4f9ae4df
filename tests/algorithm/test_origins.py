from dataclasses import replace

import numpy as np
import pytest
from shape_style.algorithm import Mesh, Settings, transfer
from shape_style.algorithm.assembly.assembly import Assembly, Change
from shape_style.algorithm.assembly.finishing.finish import finish
from shape_style.algorithm.demo import furniture_set
from shape_style.algorithm.edits.fitters.members import remade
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


@pytest.fixture(scope="module", params=[False, True], ids=["free", "dimensions kept"])
def lent(request):
    """The exemplar, away from the origin and in other units, and a table with its legs."""
    models, place = furniture_set(), np.diag([100.0, 100, 100, 1])
    place[:3, 3] = 5, -70, 20
    chair, table = (models[name].transformed(place) for name in ("Chair", "Table"))
    settings = Settings(keep_dimensions=request.param, keep_buried=True)
    results = transfer(chair, table, settings).alternatives
    return chair, next(each for each in results if "Leg" in each.part_names)


def legs_of(result):
    numbers = [n for n, name in enumerate(result.part_names) if name == "Leg"]
    assert len(numbers) == 4
    return [(result.loans[n - 1], result.mesh.select(result.face_parts == n)) for n in numbers]


def test_four_legs_are_images_of_one(lent):
    (first, leg), *others = legs_of(lent[1])
    assert first.twin is None
    for loan, mesh in others:
        assert lent[1].loans[loan.twin] is first and loan.surface is None
        assert np.allclose(loan.matrix[:3, :3] @ loan.matrix[:3, :3].T, np.eye(3))
        assert np.allclose(leg.transformed(loan.matrix).points, mesh.points, atol=0.01)


def test_a_legs_pivot_is_under_its_foot(lent):
    for loan, mesh in legs_of(lent[1]):
        sole = mesh.vertices[mesh.vertices[:, 2] < 20.01]
        assert np.allclose(loan.pivot, sole.mean(axis=0), atol=0.1)


def test_a_loan_leads_back_to_the_exemplars_faces(lent):
    chair, result = lent
    (loan, leg), *_ = legs_of(result)
    surface = loan.surface
    assert np.allclose(surface.face_centers, leg.face_centers)
    traced = np.flatnonzero(surface.face_tags[surface.corner_faces] >= 0)
    faces = surface.face_tags[surface.corner_faces[traced]]
    assert len(traced) > 0.8 * len(surface.corners)
    for side, sign in ((np.minimum, 1), (np.maximum, -1)):
        ends = side.reduceat(chair.points, chair.face_starts)[faces]
        assert (sign * (loan.starts[traced] - ends) > -1e-3).all()


def test_a_part_off_the_floor_has_its_pivot_at_its_joint():
    models = furniture_set()
    found = (
        (loan.pivot, result.mesh.select(result.face_parts == number).bounds)
        for name in ("Table", "Bench", "Stool")
        for result in transfer(models["Chair"], models[name]).alternatives
        for number, loan in enumerate(result.loans, start=1)
        if result.part_names[number] in ("Top", "Back")
    )
    pivot, box = next(found)
    assert abs(pivot[0]) < 0.02 and box[0, 2] <= pivot[2] < box[:, 2].mean()


def test_a_piece_that_is_made_anew_leads_back_to_nothing(models, shapes):
    chair = shapes["Chair"]
    bar = remade(chair.with_job("leg")[0], models["Stool"].bare())
    (loan,) = finish(Assembly(shapes["Table"], (Change((), (bar,), (), 1, "Add"),)), chair).loans
    assert loan.surface.face_count and (loan.surface.face_tags == -1).all()
