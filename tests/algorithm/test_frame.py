"""The canonical frame, on models that the labeller was not trained on."""

import csv
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from shape_style.algorithm import Mesh, Overrides
from shape_style.algorithm.analysis.orientation.heading import UPRIGHT, about_z
from shape_style.algorithm.analysis.orientation.overrides import AXES, KINDS
from shape_style.algorithm.parts import roles
from shape_style.algorithm.parts.frame import find_frame
from shape_style.cli.files import read_mesh

from .solids import chair, kettle, knife, mug, pedestal_table, pendant, spoon, stool, table_lamp

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"
STAND_UP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])


def placed(mesh, turn, seed=0):
    random = np.random.default_rng(seed)
    matrix = np.eye(4)
    matrix[:3] = np.c_[turn, random.normal(0, 1000, 3)] * 10 ** random.uniform(-4, 4)
    return mesh.transformed(matrix)


@cache
def plain_frame(make):
    return find_frame(make())


def turn_of(frame):
    return frame.matrix[:3, :3] / np.cbrt(np.linalg.det(frame.matrix))


@pytest.mark.parametrize(
    ("mesh", "expected", "turn"),
    [
        (chair(), ("furniture", "floor", "chair"), np.eye(3)),
        *((pedestal_table(n), ("furniture", "floor", "table"), np.eye(3)) for n in (6, 32)),
        (table_lamp(), ("lamp", "floor", "standing"), np.eye(3)),
        (pendant(), ("lamp", "ceiling", "ceiling"), np.diag([-1, 1, -1])),
        (mug(), ("vessel", "floor", "vessel"), np.eye(3)),
        (knife(), ("cutlery", "hand", "cutlery"), STAND_UP),
        (spoon(), ("cutlery", "hand", "cutlery"), STAND_UP),
    ],
)
def test_an_aligned_model_of_any_size_and_place_gets_its_exact_frame(mesh, expected, turn):
    moved = placed(mesh, np.eye(3), seed=mesh.face_count)
    frame = find_frame(moved)
    assert (frame.category, frame.mount, frame.kind) == expected
    np.testing.assert_allclose(turn_of(frame), turn, atol=1e-9)
    low, high = moved.transformed(frame.matrix).bounds
    np.testing.assert_allclose([*(low + high)[:2], low[2]], 0, atol=1e-9)
    assert np.linalg.norm(high - low) == pytest.approx(1)


@pytest.mark.parametrize("make", [chair, mug, knife, spoon])
@pytest.mark.parametrize("degrees", [12, 133, 180])
def test_a_turn_about_z_is_undone(make, degrees):
    turn = about_z(np.radians(degrees))
    found = turn_of(find_frame(placed(make(), turn, degrees)))
    np.testing.assert_allclose(found @ turn, turn_of(plain_frame(make)), atol=0.03)


@pytest.mark.parametrize("make", [knife, spoon])
@pytest.mark.parametrize("tilt", [STAND_UP, STAND_UP.T])
def test_cutlery_on_either_end_comes_out_head_up(make, tilt):
    frame = find_frame(placed(make(), tilt))
    assert frame.category == "cutlery"
    assert (turn_of(frame) @ tilt)[2, 1] > 0.99


@pytest.mark.parametrize("make", [mug, kettle])
@pytest.mark.parametrize("quarters", range(4))
def test_a_handle_goes_to_plus_x_and_a_spout_opposite(make, quarters):
    turn = about_z(quarters * np.pi / 2)
    frame = find_frame(placed(make(), turn), Overrides("+Z", kind="vessel"))
    assert (turn_of(frame) @ turn)[0, 0] == pytest.approx(1)


def test_a_spoon_face_down_is_turned_over():
    over = np.diag([-1.0, 1, -1])
    np.testing.assert_allclose(turn_of(find_frame(placed(spoon(), over))) @ over, STAND_UP)


@pytest.mark.parametrize(
    ("make", "up"), [*((chair, up) for up in AXES), (pendant, "+Y"), (mug, "-X"), (spoon, "-Y")]
)
def test_a_given_up_axis_is_obeyed(make, up):
    lying = UPRIGHT[up].T
    assert AXES[np.flatnonzero(np.outer(lying[:, 2], [1, -1]) == 1)[0]] == up
    frame, plain = find_frame(placed(make(), lying), Overrides(up=up)), plain_frame(make)
    assert frame.kind == plain.kind
    np.testing.assert_allclose(turn_of(frame) @ lying, turn_of(plain), atol=1e-9)


@pytest.mark.parametrize("make", [chair, table_lamp])
@pytest.mark.parametrize(
    ("front", "goes"), [("+X", (1, 0, 0)), ("-X", (-1, 0, 0)), ("+Y", (0, 1, 0))]
)
def test_a_given_front_is_obeyed(make, front, goes):
    frame = find_frame(make(), overrides=Overrides(front=front))
    np.testing.assert_allclose(turn_of(frame) @ goes, [0, -1, 0], atol=1e-9)


def test_a_given_front_is_the_nearest_axis_of_a_turned_model():
    turn = about_z(np.radians(110))
    frame = find_frame(placed(chair(), turn), overrides=Overrides(front="+X"))
    np.testing.assert_allclose(turn_of(frame) @ turn, np.eye(3), atol=1e-6)


def test_the_front_of_cutlery_is_its_handle():
    frame = find_frame(knife(), overrides=Overrides(front="+Y"))
    np.testing.assert_allclose(turn_of(frame) @ [0, 1, 0], [0, 0, -1], atol=1e-9)


def test_every_kind_but_the_shapeless_can_be_given():
    assert sorted((*KINDS, "shapeless")) == sorted(roles.KINDS)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "kind", ["chair", "standing", "ceiling", "wall", "cutlery", "vessel", "car"]
)
def test_even_a_flat_triangle_can_be_given_any_kind(kind):
    triangle = Mesh.from_faces(np.eye(3) * [1, 1, 0], [range(3)])
    frame = find_frame(triangle, overrides=Overrides(kind=kind))
    assert frame.kind == kind and np.isfinite(frame.matrix).all()


@pytest.mark.parametrize(("make", "up"), [(chair, "-Y"), (chair, "+X"), (lambda: stool(4), "+Y")])
def test_furniture_that_lies_on_its_back_face_or_side_is_stood_up(make, up):
    lying = placed(make(), UPRIGHT[up].T)
    np.testing.assert_allclose(turn_of(find_frame(lying))[2], UPRIGHT[up][2], atol=1e-9)
    told = find_frame(lying, overrides=Overrides(up="+Z"))
    assert abs(turn_of(told)[2, 2]) == pytest.approx(1)


def test_winding_split_vertices_and_strays_change_nothing():
    mesh = placed(chair(), about_z(2.0))
    points = np.vstack([mesh.points, mesh.bounds[1] * 1e4])
    soup = replace(mesh, vertices=points, corners=np.arange(len(mesh.corners)))
    soup = soup.rewound(np.random.default_rng(0).random(mesh.face_count) < 0.5)
    np.testing.assert_allclose(find_frame(soup).matrix, find_frame(mesh).matrix, atol=1e-6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("axes", "length"), [((0, 1, 2), 1), ((0, 2, 1), 30), ((2, 0, 1), 1)])
def test_a_flat_sheet_gets_a_frame_that_is_square_to_it(axes, length):
    corners = np.array([[0, 0, 0], [length, 0, 0], [length, 1, 0], [0, 1, 0]])[:, axes]
    frame = find_frame(Mesh.from_faces(corners, [range(4)]))
    np.testing.assert_allclose(np.abs(turn_of(frame)).max(axis=0), 1, atol=1e-9)


@pytest.mark.skipif(not CORPUS.exists(), reason="the corpus is not beside the repository")
def test_the_shipped_labeller_still_fits_the_clues():
    with (CORPUS / "catalogue.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["category"] != "other"]
    rows = [row for row in rows if row["file"].startswith("models/basemesh/")][::8]
    found = [find_frame(read_mesh(CORPUS / row["file"])).category for row in rows]
    wanted = [row["category"].replace("teaset", "vessel") for row in rows]
    assert np.equal(found, wanted).mean() > 0.85
