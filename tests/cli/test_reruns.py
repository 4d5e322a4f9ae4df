"""A command that is run again spares what the user has edited, and leaves earlier results be."""

import json
import shutil
from pathlib import Path
from random import Random

import pytest
from shape_style.algorithm import Transfer
from shape_style.algorithm.demo.modelling import moved
from shape_style.cli.batch import ledger
from shape_style.cli.commands import demo
from shape_style.cli.files import write_mesh
from shape_style.cli.files.digests import digests

EDIT = b"\n# My edit\n"


@pytest.fixture(autouse=True)
def notes(box, stand_in, in_empty_folder, tmp_path, monkeypatch):
    """The user's own folder."""
    monkeypatch.setattr(ledger, "user_state_path", lambda *_, **__: tmp_path / "state")
    for name in ("chair.glb", "in/desk.obj", "in/table.glb"):
        write_mesh(box, name)
    return tmp_path / "state"


@pytest.fixture
def statuses(run):
    def transfer(words):
        done = run("transfer", "chair.glb", *words.split(), "--json")
        assert done.status == 0 and all("Earlier results" in each for each in done.errors)
        targets = json.loads(done.out)["targets"]
        return {Path(each["target"]).as_posix(): each["status"] for each in targets}

    return transfer


def edit(name):
    """Returns a check that the edit is still there."""
    content = Path(name).read_bytes() + EDIT
    Path(name).write_bytes(content)
    return lambda: Path(name).read_bytes() == content


@pytest.mark.parametrize(
    "targets", ["in -o out", "in/*.obj in/*.glb -o out", "in/desk.obj -o out/desk.obj"]
)
@pytest.mark.parametrize("name", ["desk.obj", "desk.alt2.obj"])
def test_an_edited_result_is_kept_until_it_is_deleted(statuses, targets, name):
    command = f"{targets} --alternatives 2"
    statuses(command)
    survives = edit(f"out/{name}")
    for options in ("", "--parts", "--parts"):
        assert statuses(f"{command} {options}")["in/desk.obj"] == "kept"
        assert survives()
    Path("out", name).unlink()
    assert set(statuses(f"{command} --parts").values()) == {"changed"}
    assert b"o Body" in Path("out", name).read_bytes()


def test_the_report_says_what_was_kept(run, stand_in):
    run("transfer", "chair.glb", "in", "-o", "out")
    edit("out/desk.obj")
    lines = run("transfer", "chair.glb", "in", "-o", "out").out.splitlines()
    assert f"kept. {Path('out/desk.obj')} has been edited" in lines[0]
    assert lines[-1].startswith("1 changed, 0 unchanged, 1 kept, 0 failed.")
    assert "Kept: 1" in Path("out/report.txt").read_text("utf-8")
    assert len(stand_in.settings) == 2


def test_an_edited_material_file_is_in_the_way_only_if_it_should_change(statuses):
    statuses("in -o out")
    survives = edit("out/desk.mtl")
    assert statuses("in -o out --parts")["in/desk.obj"] == "changed"
    Path("in/desk.mtl").write_text("newmtl Red_paint\nKd 0 1 0\n")
    assert statuses("in -o out --parts")["in/desk.obj"] == "kept"
    assert survives()


def test_an_edited_leader_still_leads_its_room(statuses, stand_in):
    statuses("in -o out --room")
    edit("out/desk.obj")
    assert list(statuses("in -o out --room --parts").values()) == ["kept", "changed"]
    assert stand_in.settings[-1].motifs == stand_in.motifs


def test_edits_are_known_in_a_folder_that_came_from_another_computer(statuses, notes):
    statuses("in -o out --alternatives 2")
    statuses("in -o out")
    shutil.move("out", "shared")
    shutil.rmtree(notes)
    survives = edit("shared/desk.alt2.obj")
    assert list(statuses("in -o shared --alternatives 2 --parts").values()) == ["kept", "changed"]
    assert survives()


def test_a_run_that_the_first_release_began_goes_on(statuses, notes):
    statuses("in -o out")
    shutil.rmtree(notes)
    for path in Path("out/.shape-style").glob("*.json"):
        record = json.loads(path.read_text())
        files = record["inputs"] | digests(Path("out", name) for name in record["outputs"])
        old = {"key": "0", "files": files, "outcome": record["outcome"], "motifs": []}
        path.write_text(json.dumps(old))
    survives = edit("out/desk.obj")
    for _ in range(2):
        assert list(statuses("in -o out --parts").values()) == ["kept", "changed"]
        assert survives()


def test_no_run_of_edits_and_commands_loses_an_edit(statuses, box):
    random, edits = Random(0), {}
    for step in range(40):
        targets = random.choice(
            ["in -o out", "in/*.obj in/*.glb -o out", "in/table.glb -o out/table.glb"]
        )
        options = random.choice(["", "--parts", "--room", "--alternatives 2"])
        done = statuses(f"{targets} {options}")
        assert all(survives() for survives in edits.values())
        assert edits or set(done.values()) == {"changed"}
        result = random.choice(sorted([*Path("out").glob("*.glb"), *Path("out").glob("*.obj")]))
        match random.randrange(5):
            case 0:
                edits[result] = edit(result)
            case 1 | 2:
                result.unlink()
                edits.pop(result, None)
            case 3:
                write_mesh(moved(box, (step, 0, 0)), "in/table.glb")
            case 4:
                shutil.rmtree("out/.shape-style", ignore_errors=True)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("in -o in/styled", "in -o in/bolder"),
        ("in/table.glb -o in/new.glb", "in -o out"),
        ("in/*.glb in/*.obj -o in/styled", "in/**/*.glb in/**/*.obj -o in/styled"),
        ("in -o in/styled", "in/styled in/desk.obj in/table.glb -o in/styled"),
    ],
)
def test_earlier_results_are_no_targets(statuses, first, second):
    statuses(first)
    assert set(statuses(second)) == {"in/desk.obj", "in/table.glb"}


def test_the_report_counts_the_results_that_it_left_out(run, statuses):
    statuses("in -o in/styled")
    assert "again: 2 left out" in run("transfer", "chair.glb", "in", "-o", "out").out


def test_results_are_restyled_if_nothing_else_is_given(statuses):
    statuses("in -o out")
    assert set(statuses("out -o again")) == {"out/desk.obj", "out/table.glb"}


def test_without_a_place_for_notes_there_is_one_warning(run, notes):
    notes.write_text("Not a folder")
    done = run("transfer", "chair.glb", "in", "-o", "out")
    assert (done.status, len(done.errors)) == (0, 1)
    assert "edits to results may go unnoticed" in done.errors[0]


def test_the_demo_spares_edits_and_its_plain_models_are_targets(run, statuses, monkeypatch):
    monkeypatch.setattr(demo, "TILE", 20)
    monkeypatch.setattr(demo, "analyze", lambda mesh: mesh)
    monkeypatch.setattr(demo, "transfer", lambda *_: Transfer((), "No part fits."))
    run("demo", "-o", "demo", "--format", "obj")
    edits = [edit("demo/table.obj"), edit("demo/table-styled.obj")]
    assert run("demo", "-o", "demo", "--format", "obj").status == 0
    assert all(survives() for survives in edits)
    names = {Path(each).stem for each in statuses("demo -o out")}
    assert "table" in names and "table-styled" not in names
