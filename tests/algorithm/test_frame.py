"""The canonical frame, on models that the classifier was not trained on."""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from shape_style.algorithm import InputError, Mesh, Overrides
from shape_style.algorithm.analysis.orientation.classes import CLASSES, Classifier, load_classifier
from shape_style.algorithm.analysis.orientation.handles import handle_turn
from shape_style.algorithm.analysis.orientation.heading import (
    UPRIGHT,
    about_z,
    describe,
    look_at,
    unit_sized,
)
from shape_style.algorithm.analysis.orientation.overrides import AXES, KINDS
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.learning import classifier as training
from shape_style.algorithm.learning.stand_ins import stand_ins
from shape_style.algorithm.parts.frame import MEANINGS, find_frame
from shape_style.cli.files import read_mesh

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"
STAND_UP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])


def lathe(profile, sides=16, at=(0, 0, 0), scale=(1, 1, 1), phase=0.0):
    angles = (np.arange(sides) + phase) * 2 * np.pi / sides
    points = [(r * np.cos(a), r * np.sin(a), z) for r, z in profile for a in angles]
    ring = [(k, (k + 1) % sides) for k in range(sides)]
    starts = range(0, len(points) - sides, sides)
    faces = [(s + a, s + b, s + b + sides, s + a + sides) for s in starts for a, b in ring]
    return Mesh.from_faces(np.array(points) * scale + at, faces)


def post(radius, low, high, **options):
    return lathe([(0, low), (radius, low), (radius, high), (0, high)], **options)


def box(size, at):
    return post(0.5**0.5, 0, 1, sides=4, phase=0.5, scale=size, at=at)


def chair():
    legs = [box((4, 4, 42), (x, y, 0)) for x in (-19, 19) for y in (-19, 19)]
    return join([*legs, box((44, 44, 4), (0, 0, 42)), box((44, 4, 45), (0, 20, 46))])


def stool(legs):
    feet = [about_z(k * 2 * np.pi / legs) @ [0, 13, 0] for k in range(legs)]
    return join([post(18, 42, 46), *(post(2, 0, 42, at=foot) for foot in feet)])


def pedestal_table(sides):
    return join([post(45, 70, 74, sides=sides), post(4, 0, 70), post(24, 0, 3)])


def table_lamp():
    return join([post(9, 0, 2), post(1, 0, 38), lathe([(16, 28), (9, 48)])])


def pendant():
    return join([post(5, 77, 80), post(0.5, 18, 78), lathe([(22, 0), (16, 12), (2, 20)])])


def mug():
    body = lathe([(0, 0), (4, 0), (4, 10), (3.6, 10), (3.6, 0.5), (0, 0.5)])
    bars = [box((3, 1, 0.8), (5.3, 0, z)) for z in (2, 7.5)]
    return join([body, *bars, box((0.8, 1, 6), (6.6, 0, 2))])


def kettle():
    body = lathe([(0, 0), (8, 0), (9, 4), (7, 10), (3, 12), (0, 12.5)])
    bail = [box((0.8, 1, 8), (x, 0, 10)) for x in (-6, 6)] + [box((12, 1, 0.8), (0, 0, 17.2))]
    return join([body, *bail, box((5, 2, 2), (-10.5, 0, 4)), box((2, 2, 5), (-13, 0, 4))])


def knife():
    return join([box((1.6, 10, 1), (0, -5, -0.5)), box((2, 12, 0.15), (0.2, 6, 0))])


def spoon():
    bowl = lathe([(0, -1), (1.2, -0.7), (2, 0)], at=(0, 3, 0), scale=(1, 1.5, 1))
    return join([box((1, 13, 0.3), (0, -6.4, -0.2)), bowl])


def placed(mesh, turn, seed=0):
    random = np.random.default_rng(seed)
    matrix = np.eye(4)
    matrix[:3] = np.c_[turn, random.normal(0, 1000, 3)] * 10 ** random.uniform(-4, 4)
    return mesh.transformed(matrix)


def turn_of(frame):
    return frame.matrix[:3, :3] / np.cbrt(np.linalg.det(frame.matrix))


@pytest.mark.parametrize(
    ("mesh", "expected", "turn"),
    [
        (chair(), ("furniture", "floor", "chair"), np.eye(3)),
        (stool(3), ("furniture", "floor", "table"), np.eye(3)),
        *((pedestal_table(n), ("furniture", "floor", "table"), np.eye(3)) for n in (6, 8, 32)),
        (table_lamp(), ("lamp", "floor", "standing"), np.eye(3)),
        (pendant(), ("lamp", "ceiling", "ceiling"), np.diag([-1, 1, -1])),
        (mug(), ("vessel", "floor", "vessel"), np.eye(3)),
        (knife(), ("cutlery", "hand", "cutlery"), STAND_UP),
        (spoon(), ("cutlery", "hand", "cutlery"), STAND_UP),
    ],
)
def test_an_aligned_model_of_any_size_and_place_gets_its_exact_frame(mesh, expected, turn):
    for seed in range(3):
        moved = placed(mesh, np.eye(3), seed)
        frame = find_frame(moved)
        assert (frame.category, frame.mount, frame.kind) == expected
        np.testing.assert_allclose(turn_of(frame), turn, atol=1e-9)
        low, high = moved.transformed(frame.matrix).bounds
        np.testing.assert_allclose([*(low + high)[:2], low[2]], 0, atol=1e-9)
        assert np.linalg.norm(high - low) == pytest.approx(1)


@pytest.mark.parametrize("make", [chair, mug, knife, spoon])
@pytest.mark.parametrize("degrees", [12, 45, 90, 133, 180, 251])
def test_a_turn_about_z_is_undone(make, degrees):
    turn = about_z(np.radians(degrees))
    found = turn_of(find_frame(placed(make(), turn, degrees)))
    np.testing.assert_allclose(found @ turn, turn_of(find_frame(make())), atol=0.03)


@pytest.mark.parametrize("make", [knife, spoon])
@pytest.mark.parametrize("tilt", [STAND_UP, STAND_UP.T])
def test_cutlery_on_either_end_comes_out_head_up(make, tilt):
    frame = find_frame(placed(make(), tilt))
    assert frame.category == "cutlery"
    assert (turn_of(frame) @ tilt)[2, 1] > 0.99


@pytest.mark.parametrize("make", [mug, kettle])
@pytest.mark.parametrize("quarters", range(4))
def test_a_handle_goes_to_plus_x_and_a_spout_opposite(make, quarters):
    angle = quarters * np.pi / 2
    assert np.cos(angle + handle_turn(unit_sized(make(), about_z(angle))[0])) == pytest.approx(1)


def test_a_spoon_face_down_is_turned_over():
    over = np.diag([-1.0, 1, -1])
    np.testing.assert_allclose(turn_of(find_frame(placed(spoon(), over))) @ over, STAND_UP)


@pytest.mark.parametrize("make", [chair, pendant, mug, spoon])
@pytest.mark.parametrize("up", AXES)
def test_a_given_up_axis_is_obeyed(make, up):
    lying = UPRIGHT[up].T
    assert AXES[np.flatnonzero(np.outer(lying[:, 2], [1, -1]) == 1)[0]] == up
    frame, plain = find_frame(placed(make(), lying), None, Overrides(up=up)), find_frame(make())
    assert frame.kind == plain.kind
    np.testing.assert_allclose(turn_of(frame) @ lying, turn_of(plain), atol=1e-9)


@pytest.mark.parametrize("make", [chair, table_lamp, mug])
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


@pytest.mark.parametrize("make", [chair, spoon])
@pytest.mark.parametrize("kind", KINDS)
def test_a_given_kind_is_obeyed(make, kind):
    assert find_frame(make(), overrides=Overrides(kind=kind)).kind == kind


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", KINDS)
def test_even_a_flat_triangle_can_be_given_any_kind(kind):
    triangle = Mesh.from_faces(np.eye(3) * [1, 1, 0], [range(3)])
    frame = find_frame(triangle, overrides=Overrides(kind=kind))
    assert frame.kind == kind and np.isfinite(frame.matrix).all()


@pytest.mark.parametrize("make", [chair, lambda: stool(4)])
@pytest.mark.parametrize("up", ["+Y", "-Y"])
def test_furniture_that_lies_along_y_is_stood_up(make, up):
    lying = placed(make(), UPRIGHT[up].T)
    np.testing.assert_allclose(turn_of(find_frame(lying))[2], UPRIGHT[up][2], atol=1e-9)
    told = find_frame(lying, overrides=Overrides(up="+Z"))
    assert abs(turn_of(told)[2, 2]) == pytest.approx(1)


def test_a_likely_category_is_kept_as_a_doubt():
    assert (*MEANINGS, "tipped") == CLASSES
    odds = {"table": 60, "ceiling": 35, "vessel": 5}
    biases = np.log([odds.get(name, 1e-9) for name in CLASSES])
    torn = Classifier(np.zeros((len(load_classifier().hidden), 1)), np.array([0 * biases, biases]))
    frame = find_frame(stool(3), torn)
    assert [each.kind for each in (frame, *frame.doubts)] == ["table", "ceiling"]
    assert turn_of(frame.doubts[0])[2, 2] == pytest.approx(-1)
    assert not find_frame(stool(3), torn, Overrides(kind="table")).doubts


def test_winding_split_vertices_and_strays_change_nothing():
    mesh = placed(chair(), about_z(2.0))
    points = np.vstack([mesh.points, mesh.bounds[1] * 1e4])
    soup = replace(mesh, vertices=points, corners=np.arange(len(mesh.corners)))
    soup = soup.rewound(np.random.default_rng(0).random(mesh.face_count) < 0.5)
    np.testing.assert_allclose(find_frame(soup).matrix, find_frame(mesh).matrix, atol=1e-6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("axes", [(0, 1, 2), (0, 2, 1), (2, 0, 1)])
@pytest.mark.parametrize("length", [1, 30])
def test_a_flat_sheet_is_furniture_and_is_not_turned(axes, length):
    corners = np.array([[0, 0, 0], [length, 0, 0], [length, 1, 0], [0, 1, 0]])[:, axes]
    frame = find_frame(Mesh.from_faces(corners, [range(4)]))
    assert frame.category == "furniture"
    np.testing.assert_allclose(turn_of(frame), np.eye(3), atol=1e-9)


def test_turning_the_views_is_turning_the_model():
    lopsided = join([chair(), box((9, 21, 13), (31, -7, 3))])
    views = look_at(unit_sized(lopsided, np.eye(3))[0])
    for quarters in range(4):
        turned = look_at(unit_sized(lopsided, about_z(quarters * np.pi / 2))[0])
        np.testing.assert_allclose(describe(views.turned(quarters)), describe(turned), atol=0.01)


def test_the_training_gradient_matches_finite_differences():
    random = np.random.default_rng(0)
    data = random.normal(size=(6, 4, 3)), random.random((6, len(CLASSES))) < 0.6, random.random(6)

    def evaluate(values):
        layers = values[:20].reshape(4, 5), values[20:].reshape(6, -1)
        return training.loss_and_slope(Classifier(*layers), *data)

    values, step = random.normal(size=(2, 20 + 6 * len(CLASSES))) * [[0.5], [1e-6]]
    change = evaluate(values + step)[0] - evaluate(values - step)[0]
    assert change == pytest.approx(2 * evaluate(values)[1] @ step, rel=1e-4)


def test_a_fitted_classifier_survives_saving_and_names_new_models(tmp_path):
    made = [(mesh, name) for mesh, name in stand_ins(seed=1)[::6] if name in ("vessel", "ceiling")]
    examples = [training.make_example(mesh, [name], 2, 0) for mesh, name in made]
    path = tmp_path / "classes.json"
    path.write_text(training.preset_text(training.fit_classifier(examples), "a test", ["nobody"]))
    kinds = [find_frame(mesh, load_classifier(path)).kind for mesh in (mug(), pendant())]
    assert kinds == ["vessel", "ceiling"]


def test_a_preset_of_another_format_is_refused(tmp_path):
    (tmp_path / "classes.json").write_text('{"format": 99}')
    with pytest.raises(InputError, match="format 99"):
        load_classifier(tmp_path / "classes.json")


@pytest.mark.skipif(not CORPUS.exists(), reason="the corpus is not beside the repository")
def test_the_preset_still_fits_the_features():
    with (CORPUS / "catalogue.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["category"] != "other"][::12]
    found = [find_frame(read_mesh(CORPUS / row["file"])).category for row in rows]
    assert found == [row["category"].replace("teaset", "vessel") for row in rows]
