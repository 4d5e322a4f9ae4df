"""Wildcards that the shell has left, as on Windows."""

import json
import os
from pathlib import Path

import pytest
from shape_style.cli.files import write_mesh
from shape_style.cli.main import build_parser

NAMES = ["-odd.glb", "room/a.glb", "room/b1.glb", "room/b[1].glb", "room [v2]/more/c.glb"]


@pytest.fixture(autouse=True)
def models(box, in_empty_folder):
    for name in ("chair.obj", "room/.hidden.glb", *NAMES):
        write_mesh(box, name)


def parsed(*words):
    return build_parser(words[:1]).parse_args(words)


@pytest.mark.parametrize(
    ("word", "names"),
    [
        ("room/*.glb", NAMES[1:4]),
        ("room/?.glb", ["room/a.glb"]),
        ("room/b[1].glb", ["room/b[1].glb"]),
        ("room/[a].glb", ["room/[a].glb"]),
        ("room [v2]/**/*.glb", NAMES[4:]),
        ("*.glb", ["-odd.glb"]),
    ],
)
def test_targets_are_expanded_and_brackets_are_text(word, names):
    targets = parsed("transfer", "chair.obj", "--room", word, "-o", "out").targets
    assert targets == [Path(each) for each in names]


def test_every_command_expands_its_files_but_no_options_value():
    assert parsed("pick", "ch*.obj", "room").exemplar == Path("chair.obj")
    assert parsed("learn", "r??m", "-o", "*.obj").output == Path("*.obj")
    pair = parsed("compatibility", "room/b*.glb", "--preset", "*.obj")
    assert (pair.exemplar, pair.target, pair.preset) == (*map(Path, NAMES[2:4]), "*.obj")


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such names")
def test_a_real_name_is_no_pattern(box):
    write_mesh(box, "room/*.glb")
    assert parsed("transfer", "chair.obj", "room/*.glb", "-o", "o").targets == [Path("room/*.glb")]


def test_a_pattern_without_a_match_fails_like_a_missing_target(run, stand_in):
    done = run("transfer", "chair.obj", "*.ply", "-o", "out")
    assert (done.status, done.errors) == (2, ["shape-style: *.ply: no file matches"])
    done = run("transfer", "chair.obj", "*.ply", "room/a*", "-o", "out", "--json")
    assert (done.status, done.errors) == (2, ["shape-style: *.ply: no file matches"])
    assert [each["status"] for each in json.loads(done.out)["targets"]] == ["changed", "failed"]
