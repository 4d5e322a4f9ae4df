"""The generated models that the part labeller learns from."""

import numpy as np
import pytest

pytest.importorskip("manifold3d")

from shape_style.algorithm.parts.roles import KINDS, ROLES, among, unpack
from shape_style.training.parts.examples import example_of
from shape_style.training.parts.generated import MAKERS, generated_models


def made(count):
    return list(generated_models(count, np.random.default_rng(0)))


def test_every_kind_and_role_is_made_where_it_belongs():
    models = made(400)
    assert {model.kind for model in models} == set(KINDS)
    assert {ROLES[role] for each in models for role in np.unique(unpack(each.labels)[0])} == set(
        ROLES
    )
    for model in models:
        roles, assemblies, _ = unpack(model.labels)
        assert (model.mesh.face_sizes == 3).all()
        assert not assemblies[among(roles, "leg")].any()
        assert model.kind in ("chair", "sofa", "bed") or not assemblies.any()
        if (back := assemblies == 1).any():
            assert model.points.points[back, 1].mean() > 0


def test_a_seed_gives_the_same_models_and_they_make_examples():
    for one, other in zip(made(4), made(4), strict=True):
        assert np.array_equal(one.labels, other.labels)
        assert np.isfinite(example_of(one).votes).all()


@pytest.mark.parametrize("make", [make for make, *_ in MAKERS])
def test_every_part_is_a_closed_solid_so_that_parts_can_be_fused(make):
    random = np.random.default_rng(0)
    for part in (part for _ in range(10) for part in make(random)):
        edges = set(zip(part.corners, part.corners[part.next_corners], strict=True))
        assert edges == {(end, start) for start, end in edges}
