"""An upholstered exemplar gives pads to hard seats and backs."""

import numpy as np
import pytest
from shape_style.algorithm import Marks, Material, Settings, marked_transfer, segment
from shape_style.algorithm.demo.modelling import board, mirrored, moved
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.geometry.padding import pad_on
from shape_style.algorithm.geometry.rays import Caster
from shape_style.algorithm.geometry.topology import unpaired

from .test_rooms_of_parts import LINEN, PINE, best, bodies_at
from .test_styles import Y, Z, facing_front, offers, sofa

EBONY = Material("Ebony", (0.03, 0.02, 0.02, 1.0))


@pytest.fixture(scope="module")
def upholstered():
    feet = mirrored(board((0.88, 0.33, 0), (0.95, 0.4, 0.12), EBONY), "xy")
    return facing_front(join([moved(sofa(), (0, 0, 0.12)), feet]), "sofa")


def hard_chair():
    legs = mirrored(board((0.17, 0.17, 0), (0.21, 0.21, 0.42), PINE), "xy")
    seat = board((-0.22, -0.22, 0.42), (0.22, 0.22, 0.45), PINE)
    return join([legs, seat, board((-0.22, 0.19, 0.45), (0.22, 0.22, 0.9), PINE)])


def met(mesh, start, way):
    """How far a ray goes, and the material that it meets."""
    lengths, faces = Caster(mesh).cast(np.array([start], dtype=float), way)
    return lengths[0], mesh.materials[mesh.face_materials[faces[0]]]


@pytest.mark.parametrize("seed", range(6))
def test_a_pad_is_closed_quads_that_follow_a_hollow_seat_within_its_outline(seed):
    random = np.random.default_rng(seed)
    half, hollow = random.uniform(0.1, 0.4, 2), random.uniform(0, 0.3)
    spots = random.uniform(-1, 1, (600, 2))
    power = random.choice([2, 4, 50])
    spots = spots[np.linalg.norm(spots, power, axis=1) < 1] * half

    pad = pad_on(np.c_[spots, hollow * spots[:, 0] ** 2], 0.03, 0.01)
    x, _, z = pad.vertices.T
    assert not unpaired(pad).any() and set(pad.face_sizes) == {4}
    assert (pad.face_centers * pad.face_vectors).sum() > 0
    assert 0.8 < np.linalg.norm(pad.vertices[:, :2] / half, power, axis=1).max() < 1
    rises = z - hollow * x**2
    assert -0.003 < rises.min() < 0 and 0.027 < rises.max() <= 0.03


def test_a_sofa_pads_a_hard_chair_in_its_fabric(upholstered):
    result = best(upholstered, hard_chair())
    drop, seat = met(result.mesh, (0, 0, 1), -Z)
    assert seat == met(result.mesh, (0, -1, 0.7), Y)[1] == LINEN
    assert 0.46 < 1 - drop < 0.485 and met(result.mesh, (0, 1, 0.7), -Y)[1] == EBONY


def test_planks_side_by_side_carry_one_pad(upholstered):
    legs = mirrored(board((0.55, 0.1, 0), (0.6, 0.15, 0.42), PINE), "xy")
    planks = mirrored(board((-0.65, 0.005, 0.42), (0.65, 0.18, 0.45), PINE), "y")
    bench = facing_front(join([legs, planks]), "chair")
    bench = bench.relabelled(bench.anatomy.labelling.told(bench.has("top"), "seat"))
    result = best(upholstered, bench)
    assert "Add a seat pad" in result.changes and bodies_at(result.mesh, 0.46) == 1


def test_only_upholstery_gives_pads_and_only_to_what_has_none(models, upholstered):
    assert "Add a seat pad" in offers(upholstered, hard_chair())
    assert "Add a seat pad" not in offers(models["Bench"], hard_chair())
    assert "Add a seat pad" not in offers(upholstered, models["Chair"])


@pytest.mark.parametrize("lock", ["locks", "finish_locks", "shape_locks"])
def test_a_locked_seat_stays_bare(upholstered, lock):
    chair = hard_chair()
    found = segment(chair)
    marks = Marks(**{lock: (found.parts[found.names.index("seat")],)})
    result = marked_transfer(upholstered, chair, Settings(1), target_marks=marks)
    changes = result.alternatives[0].changes
    assert "Add a back pad" in changes and "Add a seat pad" not in changes
