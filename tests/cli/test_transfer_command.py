"""The command's own work, round a stand-in for the algorithm that only raises the target."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from shape_style.algorithm import Alternative, InputError, Transfer
from shape_style.algorithm.demo.modelling import moved
from shape_style.cli.files import read_mesh, write_mesh


def raising(exemplar, target, settings, progress):
    if progress:
        progress("Searching", 0.5)
    ranks = range(1, settings.alternatives + 1)
    return Transfer(
        tuple(Alternative(moved(target, (0, 0, n)), 0.5 / n, ("Raise",)) for n in ranks)
    )


@pytest.fixture(autouse=True)
def analyzed(monkeypatch, box, in_empty_folder):
    meshes = []
    monkeypatch.setattr(
        "shape_style.algorithm.analyze", lambda mesh, _: meshes.append(mesh) or mesh
    )
    monkeypatch.setattr("shape_style.cli.restyling.transfer", raising)
    monkeypatch.setattr("shape_style.cli.comparison.TILE", 40)
    for name in ("chair.glb", "table.glb", "desk.obj"):
        write_mesh(box, name)
    return meshes


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def lift(path, up=None):
    return read_mesh(path, up).bounds[0, 2] - 3


def test_only_the_best_is_written_by_default(run):
    before = files()
    done = run("transfer", "chair.glb", "table.glb", "-o", "new.glb")
    assert (done.status, done.errors) == (0, [])
    assert done.out == "table.glb -> new.glb: style gain 50%. Raise\n"
    assert files() == {**before, "new.glb": Path("new.glb").read_bytes()}
    assert lift("new.glb") == 1


def test_alternatives_json_and_sheet(run):
    options = ["--alternatives", 2, "--json", "--sheet", "sheet.png"]
    report = json.loads(run("transfer", "chair.glb", "table.glb", "-o", "new.ply", *options).out)
    (target,) = report["targets"]
    assert (target["status"], target["output"]) == ("changed", "new.ply")
    assert target["alternatives"] == [
        {"output": "new.ply", "gain": 0.5, "changes": ["Raise"], "triangles": 60},
        {"output": "new.alt2.ply", "gain": 0.25, "changes": ["Raise"], "triangles": 60},
    ]
    assert [lift("new.ply"), lift("new.alt2.ply")] == [1, 2]
    assert Image.open(report["sheet"]).width == 4 * 40


def test_nothing_to_transfer_writes_the_target(run, monkeypatch):
    nothing = Transfer((), "No part fits.")
    monkeypatch.setattr("shape_style.cli.restyling.transfer", lambda *_: nothing)
    done = run("transfer", "chair.glb", "table.glb", "-o", "new.glb", "--sheet", "sheet.png")
    assert (done.status, done.out) == (0, "table.glb -> new.glb: unchanged. No part fits.\n")
    assert np.array_equal(read_mesh("new.glb").points, read_mesh("table.glb").points)


def test_a_folder_run_analyzes_once_and_survives_a_bad_target(run, box, analyzed):
    write_mesh(box, "more/TABLE.GLB")
    targets = ["table.glb", "gone.stl", "desk.obj", "more/TABLE.GLB"]
    done = run("transfer", "chair.glb", *targets, "-o", "set", "--json")
    assert (done.status, len(done.errors), len(analyzed)) == (2, 1, 4)
    outputs = [each["output"] for each in json.loads(done.out)["targets"]]
    assert outputs == ["set/table.glb", None, "set/desk.obj", "set/TABLE-2.GLB"]
    assert [lift(each) for each in outputs if each] == [1, 1, 1]


@pytest.mark.parametrize(("error", "status"), [(InputError("too flat"), 2), (KeyError("x"), 1)])
def test_the_algorithms_failure_on_one_target_spares_the_next(run, monkeypatch, error, status):
    errors = [error]

    def failing_once(*arguments):
        if errors:
            raise errors.pop()
        return raising(*arguments)

    monkeypatch.setattr("shape_style.cli.restyling.transfer", failing_once)
    done = run("transfer", "chair.glb", "desk.obj", "table.glb", "-o", "set", "--format", "stl")
    assert done.status == status
    assert done.errors[-1].startswith("shape-style: desk.obj: ")
    assert [path.name for path in Path("set").iterdir()] == ["table.stl"]


def test_up_is_for_the_targets_format(run, box, analyzed):
    write_mesh(box, "cad.obj", up="z")
    for output, up in (("new.obj", "z"), ("new.glb", "y")):
        run("transfer", "chair.glb", "cad.obj", "-o", output, "--up", "z")
        assert lift(output, up) == 1
    run("transfer", "cad.obj", "desk.obj", "-o", "new.obj", "--exemplar-up", "z")
    assert lift("new.obj") == 1
    assert [mesh.bounds.tolist() for mesh in analyzed] == [box.bounds.tolist()] * 6


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("gone.glb table.glb -o new.glb", "gone.glb"),
        ("chair.glb gone\n.glb -o new/new.glb --sheet new.png", "gone\\n.glb"),
        ("chair.glb desk.mtl -o new.glb", "desk.mtl"),
        ("chair.glb table.glb -o new.fbx", "new.fbx"),
        ("chair.glb table.glb -o table.glb", "table.glb: is an input"),
        ("chair.glb table.glb -o ../models/chair.glb", "chair.glb: is an input"),
        ("chair.glb table.glb -o link.glb", "link.glb: is an input"),
        ("chair.glb table.glb desk.obj -o .", "table.glb: is an input"),
        ("chair.glb renamed.obj -o desk.obj", "desk.mtl: is an input"),
        ("chair.glb table.glb -o desk.obj/new.glb", "desk.obj/new.glb"),
        (f"chair.glb table.glb -o {'long' * 99}.glb", "longlong"),
        ("chair.glb table.glb desk.obj -o new.glb", "need a folder"),
        ("chair.glb table.glb -o new.glb --format obj", "new.glb"),
        ("chair.glb table.glb -o new.glb --sheet new.glb", "new.glb"),
        ("chair.glb table.glb -o new.glb --alternatives 0", "alternatives"),
        ("chair.glb table.glb", "--output"),
    ],
)
def test_bad_input_is_one_line_and_changes_nothing(run, arguments, named):
    Path("link.glb").symlink_to("table.glb")
    Path("renamed.obj").write_bytes(Path("desk.obj").read_bytes())
    before = files()
    done = run("transfer", *arguments.split(" "))
    assert (done.status, done.out, len(done.errors)) == (2, "", 1)
    assert named in done.errors[0]
    assert files() == before


@pytest.mark.parametrize(
    ("error", "status"), [(OSError(28, "No space left"), 2), (KeyboardInterrupt(), 130)]
)
def test_a_write_that_fails_halfway_leaves_the_old_result(run, monkeypatch, error, status):
    run("transfer", "chair.glb", "desk.obj", "-o", "new.obj")
    before, write = files(), Path.write_bytes

    def failing(path, data):
        write(path, data[:20])
        if data.startswith(b"mtllib"):
            raise error

    monkeypatch.setattr(Path, "write_bytes", failing)
    assert run("transfer", "chair.glb", "table.glb", "-o", "new.obj").status == status
    assert files() == before


def test_a_terminal_gets_a_progress_bar(run, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = run("transfer", "chair.glb", "table.glb", "-o", "new.glb").errors
    assert any("50%" in line and "Searching" in line for line in shown)
