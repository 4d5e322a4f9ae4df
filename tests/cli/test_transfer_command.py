"""The command's own work, round a stand-in for the algorithm that only raises the target."""

import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image
from shape_style.algorithm import InputError, Overrides, Settings, Transfer
from shape_style.cli.files import read_mesh, write_mesh


@pytest.fixture(autouse=True)
def models(box, in_empty_folder, stand_in):
    for name in ("chair.glb", "table.glb", "desk.obj"):
        write_mesh(box, name)


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def lift(path, up=None):
    return read_mesh(path, up).bounds[0, 2] - 3


def test_only_the_best_is_written_by_default(run):
    before = files()
    done = run("transfer", "chair.glb", "table.glb", "-o", "new.glb")
    assert (done.status, done.errors) == (0, [])
    assert done.out == "table.glb -> new.glb: style gain 50%, 60 triangles. Raise\n"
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
    monkeypatch.setattr("shape_style.algorithm.transfer", lambda *_: nothing)
    done = run("transfer", "chair.glb", "table.glb", "-o", "new.glb", "--sheet", "sheet.png")
    assert (done.status, done.out) == (0, "table.glb -> new.glb: unchanged. No part fits.\n")
    assert np.array_equal(read_mesh("new.glb").points, read_mesh("table.glb").points)


def test_a_list_analyzes_the_exemplar_once_and_survives_a_bad_target(run, box, stand_in):
    write_mesh(box, "more/TABLE.GLB")
    targets = ["table.glb", "gone.stl", "desk.obj", "more/TABLE.GLB"]
    done = run("transfer", "chair.glb", *targets, "-o", "set", "--json")
    assert (done.status, len(done.errors), len(stand_in.analyzed)) == (2, 1, 1 + 3)
    outputs = [each["output"] for each in json.loads(done.out)["targets"]]
    names = ["table.glb", None, "desk.obj", "TABLE-2.GLB"]
    assert outputs == [each and str(Path("set", each)) for each in names]
    assert [lift(each) for each in outputs if each] == [1, 1, 1]


@pytest.mark.parametrize(("error", "status"), [(InputError("too flat"), 2), (KeyError("x"), 1)])
def test_the_algorithms_failure_on_one_target_spares_the_next(
    run, stand_in, monkeypatch, error, status
):
    errors = [error]

    def failing_once(*arguments):
        if errors:
            raise errors.pop()
        return stand_in.transfer(*arguments)

    monkeypatch.setattr("shape_style.algorithm.transfer", failing_once)
    done = run("transfer", "chair.glb", "desk.obj", "table.glb", "-o", "set", "--format", "stl")
    assert done.status == status
    assert done.errors[-1].startswith("shape-style: desk.obj: ")
    assert [path.name for path in Path("set").iterdir()] == ["table.stl"]


def test_up_is_for_the_targets_format(run, box, stand_in):
    write_mesh(box, "cad.obj", up="z")
    for output, up in (("new.obj", "z"), ("new.glb", "y")):
        run("transfer", "chair.glb", "cad.obj", "-o", output, "--up", "z")
        assert lift(output, up) == 1
    run("transfer", "cad.obj", "desk.obj", "-o", "new.obj", "--exemplar-up", "z")
    assert lift("new.obj") == 1
    assert [mesh.bounds.tolist() for mesh, _ in stand_in.analyzed] == [box.bounds.tolist()] * 6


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
        ("chair.glb table.glb -o desk.obj/new.glb", "desk.obj is not a folder"),
        (f"chair.glb table.glb -o {'long' * 99}.glb", "longlong"),
        ("chair.glb table.glb desk.obj -o new.glb", "need a folder"),
        ("chair.glb table.glb -o new.glb --format obj", "new.glb"),
        ("chair.glb table.glb -o new.glb --sheet new.glb", "new.glb"),
        ("chair.glb table.glb -o new.glb --alternatives 0", "alternatives"),
        ("chair.glb table.glb -o new.glb --strength nan", "strength"),
        ("chair.glb table.glb -o new.glb --edits melt", "edits"),
        ("chair.glb table.glb -o new.glb --front y", "up axis"),
        ("chair.glb table.fbx -o new.glb", "blender --command shape_style"),
        ("chair.glb . -o .", "input folder"),
        ("chair.glb . -o new.glb", "need a folder"),
        ("chair.glb table.glb", "--output"),
    ],
)
def test_bad_input_is_one_line_and_changes_nothing(run, arguments, named):
    link = os.link if os.name == "nt" else os.symlink  # There, the other kind takes a privilege.
    link("table.glb", "link.glb")
    Path("renamed.obj").write_bytes(Path("desk.obj").read_bytes())
    Path("desk.mtl").write_text("# The artist's own\nnewmtl Red_paint\n")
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


def test_every_setting_reaches_the_algorithm(run, stand_in):
    options = "--strength 0.2 --max-triangles 900 --edits add,Deform --materials own"
    more = "--keep-dimensions --keep-buried --alternatives 2 --preset untrained"
    run("transfer", "chair.glb", "table.glb", "-o", "new.glb", *f"{options} {more}".split())
    wanted = Settings(2, "untrained", 0.2, 900, ("add", "deform"), "own", True, keep_buried=True)
    assert stand_in.settings == [wanted]


@pytest.mark.parametrize(
    ("options", "exemplar", "target"),
    [
        ("--front z --class sofa", Overrides(), Overrides(None, "-Y", "sofa")),
        ("--front -z --exemplar-front +X", Overrides(None, "+X"), Overrides(None, "+Y")),
        ("--up z --front -y --exemplar-class bed", Overrides(kind="bed"), Overrides("+Z", "-Y")),
    ],
)
def test_overrides_are_in_the_files_axes(run, stand_in, options, exemplar, target):
    run("transfer", "chair.glb", "desk.obj", "-o", "new.glb", *options.split())
    assert [overrides for _, overrides in stand_in.analyzed] == [exemplar, target]


@pytest.mark.parametrize("up", ["x", "-x", "y", "-y", "z", "-z"])
def test_a_result_rises_along_the_given_up_axis(run, up):
    run("transfer", "chair.glb", "desk.obj", "-o", "new.obj", "--up", up)
    moves = read_mesh("new.obj", "z").points - read_mesh("desk.obj", "z").points
    step = np.eye(3)["xyz".index(up[-1])] * (-1 if "-" in up else 1)
    assert np.allclose(moves, step)


@pytest.mark.parametrize("ending", ["glb", "gltf", "obj", "ply", "stl"])
def test_parts_are_named_objects_that_add_up_to_the_whole(run, ending):
    run("transfer", "chair.glb", "table.glb", "-o", f"whole.{ending}")
    run("transfer", "chair.glb", "table.glb", "-o", f"parts.{ending}", "--parts")
    whole, parts = (read_mesh(f"{name}.{ending}").face_centers for name in ("whole", "parts"))
    assert np.sort(parts, axis=0) == pytest.approx(np.sort(whole, axis=0), abs=1e-5)
    if ending in ("glb", "gltf", "obj"):
        scene = trimesh.load_scene(f"parts.{ending}", split_objects=True, group_material=False)
        assert sorted(scene.geometry) == ["Body", "Leg", "Leg-2"]


def test_the_first_piece_that_changes_leads_a_room(run, stand_in):
    targets = ["gone.glb", "table.glb", "desk.obj"]
    run("transfer", "chair.glb", *targets, "-o", "room", "--room")
    run("transfer", "chair.glb", *targets, "-o", "apart")
    assert [each.motifs for each in stand_in.settings] == [(), stand_in.motifs, (), ()]


def test_a_result_can_be_restyled_again_beside_its_textures(run, image):
    Path("oak.png").write_bytes(image((200, 100, 0)))
    Path("desk.mtl").write_text("newmtl Red_paint\nmap_Kd oak.png\n")
    for source, result in (("desk.obj", "once.obj"), ("once.obj", "twice.obj")):
        assert run("transfer", "chair.glb", source, "-o", result).errors == []
    assert read_mesh("twice.obj").materials[0].texture is not None
