"""Several exemplars as one style, loose parts, and a result's rows of candidates."""

import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from shape_style.algorithm import (
    Exemplar,
    InputError,
    Material,
    Settings,
    Stepper,
    analyze,
    parse_steps,
    segment,
    steps_text,
    transfer,
)
from shape_style.algorithm.demo.heroes import heroes
from shape_style.algorithm.demo.modelling import board as rounded_board
from shape_style.algorithm.demo.room import furniture

from . import solids

BRASS = Material("Brass", (0.8, 0.6, 0.2, 1), metallic=1)


def best(exemplars, target, **settings):
    return transfer(exemplars, target, Settings(1, **settings)).alternatives[0]


def sources(steps):
    return {aspect: each.exemplar for each in steps if each.on for aspect in each.aspects}


def materials(result):
    return {each.name for each in result.mesh.materials}


def turned_leg(length):
    radii = 0.03 + 0.015 * np.sin(np.linspace(0, 6 * np.pi, 25))
    return solids.lathe(
        [(0, 0), *zip(radii, np.linspace(0, 0.7, 25), strict=True), (0, 0.7)],
        scale=(length / 0.7,) * 3,
    )


@pytest.mark.parametrize("target", ["Table", "Bench", "Stool", "Nightstand"])
def test_every_alternative_is_its_steps(shapes, target):
    exemplars = [shapes["Chair"], shapes["Beam Chair"]]
    for each in transfer(exemplars, shapes[target]).alternatives:
        stepper = Stepper(exemplars, shapes[target], steps=parse_steps(steps_text(each.steps)))
        again = stepper.result()
        assert not stepper.left_out and again.changes == each.changes
        np.testing.assert_array_equal(again.mesh.vertices, each.mesh.vertices)


def test_each_role_comes_from_the_exemplar_that_it_is_given_to(shapes):
    chair, beams = shapes["Chair"], shapes["Beam Chair"]
    result = best([chair, Exemplar(beams, "legs")], shapes["Bench"])
    assert sources(result.steps)["legs"] == 1 and sources(result.steps)["back"] == 0
    assert "Red" not in materials(result)
    result = best([chair, Exemplar(beams, "finish")], shapes["Bench"])
    assert set(sources(result.steps).values()) == {0}
    assert materials(result) == {"Red", "Velvet"}  # The beams have no fabric to give.


def test_a_room_takes_each_role_from_one_exemplar(shapes):
    exemplars = [shapes["Chair"], shapes["Beam Chair"]]
    for place in (0, 1):
        given = [*exemplars, Exemplar(exemplars[place], "legs")]
        leader = best(given, shapes["Table"])
        follower = best(exemplars, shapes["Stool"], motifs=leader.motifs)
        assert sources(follower.steps)["legs"] == place


def test_a_loose_leg_is_an_exemplar(shapes, models):
    result = best(turned_leg(0.7), shapes["Table"])
    assert result.changes == ("Replace the legs",) and len(result.loans) == 4
    assert materials(result) == {each.name for each in models["Table"].materials}
    leg = result.mesh.select(result.face_parts == 1)
    assert leg.face_count >= turned_leg(0.7).face_count and abs(leg.bounds[0, 2]) < 1e-6


def test_a_loose_part_in_other_units_needs_only_its_role(shapes):
    knob = replace(solids.lathe([(0, 0), (4, 0), (4, 9), (12, 15), (0, 22)]), materials=(BRASS,))
    knob = knob.transformed(
        np.array([[99, 0, 0, 0], [0, 0, -99, 0], [0, 99, 0, 0], [0, 0, 0, 1.0]])
    )
    result = best([Exemplar(knob, "handles")], shapes["Chest"])
    assert set(sources(result.steps)) == {"handles"} and len(result.loans) == 3
    assert "Brass" in materials(result)


def test_one_role_of_a_whole_frame_can_be_swapped(shapes):
    exemplars = [shapes["Chair"], shapes["Beam Chair"]]
    stepper = Stepper(exemplars, shapes["Bench"], steps=best(exemplars[0], shapes["Bench"]).steps)
    assert stepper.steps[0].aspect == "whole"
    own, *others = stepper.candidates("legs")
    assert not own.steps and all(each.picture.face_count for each in (own, *others))
    stepper.swap("legs", next(each for each in others if each.steps[0].exemplar == 1).steps)
    stepper.swap("seat")
    found = sources(stepper.steps)
    assert (found["legs"], found["back"]) == (1, 0) and "seat" not in found


def test_a_refused_candidate_says_why_and_can_be_used_anyway(shapes):
    stepper = Stepper(shapes["Chair"], shapes["Table"])
    found = stepper.candidates("legs")
    assert [bool(each.refusal) for each in found] == sorted(bool(each.refusal) for each in found)
    assert found[-1].refusal.startswith("It would ")
    stepper.swap("legs", found[-1].steps)
    assert stepper.steps[0].warning
    stepper.swap("legs", found[1].steps)
    assert len(stepper.steps) == 1 and not stepper.steps[0].warning


def test_any_step_can_be_switched_off_and_on(shapes):
    made = best(shapes["Chair"], shapes["Table"])
    stepper = Stepper(shapes["Chair"], shapes["Table"], steps=made.steps)
    for index, step in enumerate(made.steps):
        stepper.change(index, on=False)
        assert len(stepper.steps) == len(made.steps)
        changes = stepper.result().changes
        assert len(changes) == len(made.changes) - 1 and step.words not in changes
        stepper.change(index, on=True)
        assert stepper.steps == made.steps


def test_another_piece_follows_with_the_same_part(shapes):
    table, stool = (Stepper(shapes["Chair"], shapes[name]) for name in ("Table", "Stool"))
    chair = segment(shapes["Chair"])
    for each in table.candidates("legs")[2:4]:
        led, followed = each.steps[0], stool.follow(each.steps[0]).steps[0]
        assert len({chair.groups[chair.parts.index(e.incoming)] for e in (led, followed)}) == 1


def test_unknown_roles_and_too_many_exemplars_are_refused(shapes):
    with pytest.raises(InputError, match="no such role"):
        Exemplar(shapes["Chair"], "wings")
    with pytest.raises(InputError, match="1 to 8 exemplars"):
        transfer([shapes["Chair"]] * 9, shapes["Table"])


def test_a_step_knows_a_pedestal_from_the_base_with_the_same_faces(shapes):
    stepper = Stepper(solids.pedestal_table(8), shapes["Table"])
    found = stepper.candidates("legs")[1:]
    assert {each.steps[0].jobs[1] for each in found} >= {"pedestal", "underframe"}
    for each in found:
        stepper.swap("legs", parse_steps(steps_text(each.steps)))
        assert stepper.steps[0].words == each.steps[0].words


@pytest.mark.parametrize(
    ("role", "target"), [("back", "Bench"), ("seat", "Bench"), ("top", "Table")]
)
def test_a_loose_board_takes_the_role_that_it_is_given(shapes, role, target):
    board = rounded_board((0, 0, 0), (45, 4, 50) if role == "back" else (70, 50, 4), BRASS, 0.8)
    result = best([Exemplar(board, role)], shapes[target])
    assert role in sources(result.steps) and "Brass" in materials(result)


def test_a_loose_door_lends_its_panel():
    cupboard = analyze(heroes()["Cupboard"])
    door = cupboard.extract(cupboard.with_job("front")[:1], keep_inside=True)
    assert "fronts" in sources(best([Exemplar(door, "fronts")], furniture()["Wardrobe"]).steps)


def test_a_whole_model_is_not_taken_for_a_handle(shapes):
    for name in ("Chair", "Plain Lamp"):
        found = transfer([Exemplar(shapes[name], "handles")], shapes["Nightstand"], Settings(1))
        assert all(len(each.loans) == 0 for each in found.alternatives)


def test_earlier_targets_are_let_go(models, shapes):
    targets = [analyze(models["Stool"]) for _ in range(6)]
    first = weakref.ref(targets[0])
    while targets:
        best(shapes["Chair"], targets.pop(0))
    gc.collect()
    assert first() is None
