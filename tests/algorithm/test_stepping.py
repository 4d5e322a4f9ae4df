"""A transfer, one edit at a time."""

from dataclasses import replace

import numpy as np
import pytest
from shape_style.algorithm import (
    InputError,
    Marks,
    Settings,
    Step,
    Stepper,
    parse_steps,
    segment,
    steps_text,
    transfer,
)


@pytest.fixture
def pair(shapes):
    return shapes["Chair"], shapes["Table"]


def part(shape, name, which=0):
    view = segment(shape)
    return [part for part, each in zip(view.parts, view.names, strict=True) if each.endswith(name)][
        which
    ]


def new_legs(stepper):
    return next(c.step for c in stepper.choices().accepted if c.step.words == "Replace the legs")


def test_choices_are_by_gain_and_give_what_they_promise(pair):
    *choices, last = Stepper(*pair).choices().accepted
    assert last.step.kind == "finish"
    gains = [each.gain for each in choices]
    assert len(gains) > 2 and gains == sorted(gains, reverse=True) and gains[-1] > 0
    for choice in choices[:3]:
        stepper = Stepper(*pair)
        assert not stepper.apply(choice.step).warning
        result = stepper.result()
        assert result.gain == pytest.approx(choice.gain) and choice.preview.labels.any()
        assert np.allclose(choice.preview.as_mesh().bounds, result.mesh.bounds, atol=0.01)


def test_stepping_back_returns_to_the_start(pair):
    stepper = Stepper(*pair)
    assert stepper.apply() == stepper.back() == stepper.choices().accepted[0].step
    assert not stepper.steps and stepper.result() is None
    with pytest.raises(InputError, match="no step"):
        stepper.back()


def test_finishing_from_the_start_is_the_transfer(pair):
    stepper, best = Stepper(*pair), transfer(*pair).alternatives[0]
    assert stepper.finish() == len(best.changes)
    assert np.array_equal(stepper.result().mesh.vertices, best.mesh.vertices)


def test_finishing_keeps_the_steps_made(pair):
    stepper = Stepper(*pair)
    first = stepper.apply(new_legs(stepper))
    gain, more = stepper.result().gain, bool(stepper.choices().accepted)
    assert bool(stepper.finish()) == more
    assert stepper.steps[0] == first and stepper.result().gain >= gain


@pytest.mark.parametrize("lost", [False, True])
def test_saved_steps_outlast_other_element_numbers(pair, lost):
    stepper = Stepper(*pair)
    step = stepper.apply(new_legs(stepper))
    chair, table = pair
    parts = segment(table).parts
    order = [i for i in range(len(parts) - 1, 0, -1) if not (lost and parts[i] in step.outgoing)]
    elements = tuple(table.elements[index] for index in (0, *order))
    groups = np.unique(table.groups[[0, *order]], return_inverse=True)[1]
    other = replace(table, elements=elements, groups=groups)
    again = Stepper(chair, other, steps=parse_steps(steps_text(stepper.steps)))
    words = "Replace the base" if lost else "Replace the legs"
    assert again.result().changes == (words,) and not again.left_out
    assert np.allclose(again.result().mesh.bounds, stepper.result().mesh.bounds, atol=0.005)


def test_thickness_changes_the_girth_and_not_the_height(pair):
    stepper = Stepper(*pair)
    stepper.apply(new_legs(stepper))

    def leg_area(thickness):
        stepper.set_thickness(0, thickness)
        result = stepper.result()
        assert result.mesh.bounds[:, 2] == pytest.approx(pair[1].source.bounds[:, 2], abs=0.002)
        return result.mesh.face_areas[result.face_parts == 1].sum()

    assert leg_area(0.8) * 1.1 < leg_area(1) < leg_area(1.3) / 1.1
    with pytest.raises(InputError, match="thickness must be"):
        stepper.set_thickness(0, 0)
    assert stepper.steps[0].thickness == 1.3


def test_a_forced_swap_takes_the_group_and_warns(pair):
    chair, table = pair
    stepper = Stepper(*pair)
    step = stepper.apply(Step((part(table, "leg"),), part(chair, "back")))
    assert len(step.outgoing) == 4 and step.warning
    assert stepper.result().face_parts.max() == 4
    assert Stepper(*pair, steps=stepper.steps).steps[0].warning == step.warning
    with pytest.raises(InputError, match="earlier step"):
        stepper.apply(Step((part(table, "leg"),), part(chair, "leg")))


@pytest.mark.parametrize("seed", range(6))
def test_any_two_parts_can_be_swapped(shapes, seed):
    random = np.random.default_rng(seed)
    exemplar, target = map(shapes.__getitem__, random.permutation(["Table", "Mug", "Stool"])[:2])
    incoming, outgoing = (random.choice(segment(each).parts) for each in (exemplar, target))
    stepper = Stepper(exemplar, target)
    stepper.apply(Step((outgoing,), incoming))
    assert np.isfinite(stepper.result().mesh.points).all()


def test_marks_refuse_edits_with_their_reason(pair):
    chair, table = pair
    step = new_legs(Stepper(*pair))
    for marks, reason in (
        ({"target_marks": Marks(locks=step.outgoing)}, "change a locked part"),
        ({"exemplar_marks": Marks(bans=(step.incoming,))}, "borrow a banned part"),
    ):
        stepper = Stepper(chair, table, steps=[step], **marks)
        assert not stepper.steps and stepper.left_out == [f"Replace the legs: it would {reason}"]
        choices = stepper.choices()
        assert step not in [each.step for each in choices.accepted]
        assert f"The result would {reason}." in [each.refusal for each in choices.refused]


def test_only_the_chosen_kinds_are_listed(shapes):
    choices = Stepper(shapes["Jar"], shapes["Mug"], Settings(edits=("deform",))).choices()
    assert {each.step.kind for each in choices.accepted} == {"deform"}


def test_every_kind_of_step_replays(shapes):
    for choice in Stepper(shapes["Jar"], shapes["Mug"]).choices().accepted:
        steps = parse_steps(steps_text((choice.step,)))
        result = Stepper(shapes["Jar"], shapes["Mug"], steps=steps).result()
        assert result.gain == pytest.approx(choice.gain)


def test_unrelated_models_have_no_step_but_the_finish(shapes):
    stepper = Stepper(shapes["Mug"], shapes["Table"])
    assert stepper.apply().kind == "finish"
    with pytest.raises(InputError, match="closer in style"):
        stepper.apply()
