"""Moving, turning, flipping, scaling, thickening and repeating a borrowed part."""

import numpy as np
import pytest
from scipy.spatial import cKDTree
from shape_style.algorithm import Adjustment, InputError, Stepper, parse_steps, steps_text
from shape_style.algorithm.demo.heroes import heroes
from shape_style.algorithm.demo.room import furniture
from shape_style.algorithm.measures.wholeness import body_count


@pytest.fixture
def with_part(shapes):
    def made(target, role, words):
        stepper = Stepper(shapes["Chair"], shapes[target])
        found = stepper.candidates(role)[1:]
        stepper.swap(role, next(each for each in found if each.steps[0].words == words).steps)
        return stepper

    return made


@pytest.fixture
def table(with_part):
    return with_part("Table", "legs", "Replace the legs")


def borrowed(stepper):
    result = stepper.result()
    return [result.mesh.select(result.face_parts == n) for n in range(1, len(result.part_names))]


def size(mesh):
    return np.ptp(mesh.bounds, axis=0)


@pytest.mark.parametrize("seed", range(6))
def test_twins_follow_in_mirror_and_joints_stay_closed(table, shapes, seed):
    chance, before = np.random.default_rng(seed), borrowed(table)
    move, turn = chance.uniform(-0.3, 0.3, (2, 3))
    table.change(0, adjustment=Adjustment(move, turn, chance.uniform(0.7, 1.4, 3)))
    legs = borrowed(table)
    points = np.vstack([each.vertices for each in legs])
    assert cKDTree(np.vstack([e.vertices for e in before])).query(points)[0].max() > 0.005
    middle = shapes["Table"].source.bounds.mean(axis=0) * (1, 1, 0)
    for mirror in ((-1, 1, 1), (1, -1, 1)):
        assert cKDTree(points - middle).query((points - middle) * mirror)[0].max() < 0.003
    for each in legs:
        np.testing.assert_allclose(each.bounds[:, 2], before[0].bounds[:, 2], atol=1e-3)
    assert body_count(table.result().mesh.transformed(shapes["Table"].frame.matrix)) == 1


def test_a_leg_with_a_chamfered_top_still_hangs_from_its_joint():
    stepper = Stepper(heroes()["Armchair"], furniture()["Table"])
    found = [e for e in stepper.candidates("legs")[1:] if e.steps[0].words == "Replace the legs"]
    assert found
    for each in found:
        stepper.swap("legs", each.steps)
        top = borrowed(stepper)[0].bounds[1, 2]
        stepper.change(0, adjustment=Adjustment(scale=(1, 1, 0.7)))
        assert stepper.layout().grips[0].frames[0, 2, 3] == pytest.approx(top, abs=0.01)
        np.testing.assert_allclose(borrowed(stepper)[0].bounds[:, 2], (0, top), atol=0.003)


def test_a_move_is_in_shares_of_the_diagonal_and_stops_at_the_edge(table, shapes):
    target, start = shapes["Table"], max(each.bounds[1, 0] for each in borrowed(table))
    table.change(0, adjustment=Adjustment(move=(-0.1, 0, 0)))
    outermost = max(each.bounds[1, 0] for each in borrowed(table))
    assert outermost == pytest.approx(start - 0.1 * target.unit, abs=0.005)
    table.change(0, adjustment=Adjustment(move=(1, 0, 0)))
    assert max(each.bounds[0, 0] for each in borrowed(table)) < target.source.bounds[1, 0]
    assert table.layout().grips[0].adjustment.move[0] < 0.1


def test_a_flipped_leg_stands_on_its_head(table):
    def height_of_its_middle():
        return borrowed(table)[0].vertices[:, 2].mean()

    before, top = height_of_its_middle(), borrowed(table)[0].bounds[1, 2]
    table.change(0, adjustment=Adjustment(flip=(False, False, True)))
    assert height_of_its_middle() == pytest.approx(top - before, abs=0.01)
    assert abs(top - 2 * before) > 0.03


def test_repeats_count_legs_along_a_side_and_backs_across(table, with_part):
    assert table.layout().grips[0].repeats == 2
    table.change(0, adjustment=Adjustment(repeats=3))
    assert len(borrowed(table)) == 6
    bench, counts = with_part("Bench", "back", "Replace the back"), []
    width = size(borrowed(bench)[0])[0]
    for repeats in (1, 4):
        bench.change(0, adjustment=Adjustment(repeats=repeats))
        (back,) = borrowed(bench)
        assert size(back)[0] == pytest.approx(width, rel=0.02)
        counts.append(back.triangle_count)
    assert counts[1] == pytest.approx(4 * counts[0], rel=0.1)


@pytest.mark.parametrize(("target", "role", "thin"), [("Stool", "seat", 2), ("Bench", "back", 1)])
def test_thickness_changes_only_the_thickness(with_part, target, role, thin):
    stepper = with_part(target, role, f"Replace the {role}")
    (before,) = borrowed(stepper)
    stepper.set_thickness(0, 3)
    (after,) = borrowed(stepper)
    ratios = size(after) / size(before)
    assert ratios[thin] > 1.4
    np.testing.assert_allclose(np.delete(ratios, thin), 1, atol=0.06)
    assert after.bounds[1, 2] == pytest.approx(before.bounds[1, 2], abs=0.03)


def test_adjustments_are_saved_with_their_steps(table, shapes):
    table.change(0, adjustment=Adjustment((0.01, 0, 0), (0, 0.1, 0), repeats=3), thickness=1.2)
    again = Stepper(shapes["Chair"], shapes["Table"], steps=parse_steps(steps_text(table.steps)))
    assert again.steps == table.steps
    np.testing.assert_array_equal(again.result().mesh.vertices, table.result().mesh.vertices)


@pytest.mark.parametrize(
    "values", [{"scale": (0, 1, 1)}, {"repeats": 0}, {"move": (np.nan, 0, 0)}, {"turn": (1, 2)}]
)
def test_a_senseless_adjustment_is_refused(values):
    with pytest.raises(InputError, match=next(iter(values))):
        Adjustment(**values)


def test_the_layout_names_what_is_at_a_point(table, shapes):
    layout, (low, high) = table.layout(), shapes["Table"].source.bounds
    assert layout.at(np.append((low + high)[:2] / 2, high[2])) == ("top", -1)
    assert layout.at(low) == ("legs", 0)
