"""Marks and steps that an earlier release saved, on the demo's models, before parts had roles."""

import json
from pathlib import Path

import numpy as np
import pytest
from shape_style.algorithm import (
    Stepper,
    marks_text,
    parse_marks,
    parse_steps,
    segment,
    steps_text,
)

RELEASED = Path(__file__).with_name("released")


def saved(name):
    return (RELEASED / f"{name}.json").read_text(encoding="utf-8")


def bounds(view, cells):
    return view.surface.as_mesh().select(cells[view.surface.labels]).bounds


def test_marks_open_whole_and_lie_where_they_were_made(shapes):
    old, marks = json.loads(saved("marks-table")), parse_marks(saved("marks-table"))
    again = json.loads(marks_text(marks)) | {"format_version": 1}
    assert {key: each for key, each in again.items() if each} == old
    view = segment(shapes["Table"], marks)
    found = [bounds(view, cells) for cells in (view.members[-1], *(e for _, e in view.marked))]
    two_rails = (-0.53, -0.33, 0.63), (0.53, 0.33, 0.715)
    top_and_apron = (-0.64, -0.39, 0.63), (0.64, 0.39, 0.747)
    legs = ((-0.59, -0.35, 0), (-0.53, -0.29, 0.715)), ((0.53, 0.29, 0), (0.59, 0.35, 0.63))
    assert np.allclose(found, [two_rails, top_and_apron, *legs], atol=1e-3)


@pytest.mark.parametrize(
    ("name", "target"),
    [
        *((name.lower(), name) for name in ("Table", "Stool", "Bench", "Nightstand")),
        ("thickened", "Table"),
    ],
)
def test_steps_open_whole_and_replay(shapes, name, target):
    text = saved(f"steps-{name}")
    steps = parse_steps(text)
    assert steps[0].kind == "finish", "it used to come with any step"
    written = json.loads(steps_text(steps[1:]))["steps"]
    for now, released in zip(written, json.loads(text)["steps"], strict=True):
        assert now.items() >= released.items()
    stepper = Stepper(shapes["Chair"], shapes[target], steps=steps)
    assert stepper.left_out == []
    assert [(e.kind, e.thickness) for e in stepper.steps] == [(e.kind, e.thickness) for e in steps]
    assert stepper.result().face_parts.any()
