import json
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from shape_style.algorithm.demo import furniture_set
from shape_style.cli.files import read_mesh, write_mesh


@pytest.fixture(autouse=True)
def models(in_empty_folder):
    made = furniture_set()
    for name in ("Stool", "Table"):
        write_mesh(made[name], Path(f"{name}.obj"))
    return made


def test_segment_writes_a_colored_model_and_a_picture(run, models):
    done = run("segment", "Table.obj", "-o", "a.glb", "-o", "a.png", "--level", 2, "--json")
    report, mesh = json.loads(done.out), read_mesh(Path("a.glb"))
    assert done.status == 0 and report["class"] == "table" and report["level"] == 2
    labels = {f"{e['element']} {e['name']}" for e in report["elements"] if e["level"] <= 2}
    assert {each.name for each in mesh.materials} <= labels
    assert len({each.color for each in mesh.materials}) == len(mesh.materials) > 1
    assert np.allclose(mesh.bounds, models["Table"].bounds, atol=1e-4)
    assert np.ptp(np.asarray(Image.open("a.png"), int), axis=2).max() > 80  # Not gray.


def test_segment_names_single_parts_with_their_roles(run):
    report = json.loads(run("segment", "Table.obj", "-o", "a.glb", "--json").out)
    whole, *others = report["elements"]
    leg = next(each for each in others if each["name"] == "front left leg")
    assert (whole["role"], leg["role"], leg["assembly"]) == (None, "leg", None)
    assert 0.8 < leg["certainty"] <= 1
    parts = {f"{each['element']} {each['name']}" for each in others if each["role"]}
    assert {each.name for each in read_mesh(Path("a.glb")).materials} == parts
    assert re.search(r"front left leg \(leg, \d+% certain\)", run("segment", "Table.obj").out)


@pytest.mark.parametrize("kind", ["other", "car"])
def test_a_class_without_a_recipe_can_be_given(run, kind):
    assert run("segment", "Table.obj", "--class", kind).out.startswith(f"Table.obj: {kind},")


def test_compatibility_lights_the_exemplar_for_a_picked_element(run):
    report = json.loads(run("compatibility", "Stool.obj", "Table.obj", "--json").out)
    leg = next(each for each in report["matches"] if each["name"] == "front left leg")
    assert leg["compatible"] and leg["score"] == max(report["scores"][leg["element"]])
    outputs = "-o", "a.glb", "-o", "a.png"
    done = run("compatibility", "Stool.obj", "Table.obj", "--element", leg["element"], *outputs)
    names = {each.name for each in read_mesh(Path("a.glb")).materials}
    assert (
        done.status == 0
        and {f"{leg['element']} front left leg", f"match {leg['score']:.0%}"} <= names
    )
    assert Image.open("a.png").width == 800


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("segment", "Table.obj", "--level", 99, "-o", "a.obj"), "--level must be from 0 to"),
        (("segment", "Table.obj", "-o", "Table.obj"), "Table.obj"),
        (("segment", "Table.obj", "-o", "a.doc"), "a.doc"),
        (("segment", "Gone.obj"), "Gone.obj"),
        (("compatibility", "Stool.obj", "Table.obj", "--element", -1), "elements are 0 to"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(run, arguments, complaint):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    done = run(*arguments)
    assert done.status == 2 and len(done.errors) == 1 and complaint in done.errors[0]
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
