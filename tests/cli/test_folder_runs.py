"""`transfer EXEMPLAR FOLDER`: round a stand-in for the algorithm, then in real processes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from shape_style.algorithm import Motif
from shape_style.algorithm.demo import furniture_set
from shape_style.algorithm.demo.modelling import moved
from shape_style.cli.batch.members import Process
from shape_style.cli.files import read_mesh, write_mesh

MODELS = ["in/desk.obj", "in/Küche/more/TABLE.GLB", "in/Küche/table.glb", "in/table.glb"]


@pytest.fixture
def library(box, stand_in):
    for name in ("chair.glb", *MODELS, "in/.hidden/table.glb"):
        write_mesh(box, name)


@pytest.fixture
def redone(run, library):
    """Runs the folder, and gives the targets that were not taken from the last run."""

    def again(*options, output="out", exemplar="chair.glb"):
        done = run("transfer", exemplar, "in", "-o", output, "--json", *options)
        targets = json.loads(done.out)["targets"]
        return {Path(each["target"]).as_posix() for each in targets if not each["resumed"]}

    return again


def visible(folder):
    paths = (each.relative_to(folder) for each in Path(folder).rglob("*") if each.is_file())
    return {each.as_posix() for each in paths if each.parts[0] != ".shape-style"}


def test_subfolders_are_mirrored_and_bad_models_listed(run, library, stand_in):
    Path("in/Küche/cut.glb").write_bytes(Path("chair.glb").read_bytes()[:500])
    Path("in/sofa.FBX").write_bytes(b"Kaydara")
    done = run("transfer", "chair.glb", "in", "-o", "out")
    assert (done.status, len(done.errors), len(stand_in.analyzed)) == (2, 2, 1 + 4)
    assert done.out.splitlines()[-1].startswith("4 changed, 0 unchanged, 2 failed.")
    results = {name.removeprefix("in/") for name in MODELS}
    assert visible("out") == {*results, "desk.mtl", "report.txt", "contact-sheet.png"}
    failures = Path("out/report.txt").read_text("utf-8").partition("Failed: 2")[2]
    assert "cut.glb: the file is cut short" in failures
    assert "blender --command shape_style" in failures
    assert Image.open("out/contact-sheet.png").size == (4 * 40, 2 * (20 + 64))


def test_a_long_contact_sheet_has_pages(run, library, monkeypatch):
    monkeypatch.setattr("shape_style.cli.batch.contact_sheet.ROWS", 1)
    run("transfer", "chair.glb", "in", "-o", "out", "--sheet", "all.png")
    assert [Image.open(name).width for name in ("all.png", "all-2.png")] == [4 * 40, 2 * 40]


def test_two_folders_keep_their_names(run, library):
    run("transfer", "chair.glb", "in/Küche/more", "in/.hidden", "-o", "out", "--format", "stl")
    assert {"more/TABLE.stl", ".hidden/table.stl"} < visible("out")


def test_results_and_the_exemplar_inside_the_folder_are_no_targets(redone):
    inside = {"output": "in/styled", "exemplar": "in/table.glb"}
    assert redone(**inside) == set(MODELS[:3])
    assert redone(**inside) == set()


def test_only_what_changed_is_redone(redone, box, image):
    assert redone() == set(MODELS)
    Path("in/table.glb").touch()
    assert redone(output=Path("out").absolute()) == set()

    write_mesh(moved(box, (1, 0, 0)), "in/table.glb")
    Path("out/Küche/table.glb").unlink()
    assert redone() == {"in/table.glb", "in/Küche/table.glb"}
    assert read_mesh("out/table.glb").bounds[0, 0] == 2

    Path("in/desk.mtl").write_text("newmtl Red_paint\nmap_Kd oak.png\n")
    assert redone() == {"in/desk.obj"}
    Path("in/oak.png").write_bytes(image((200, 100, 0)))
    assert redone() == {"in/desk.obj"}

    write_mesh(moved(box, (1, 0, 0)), "chair.glb")
    assert redone() == set(MODELS)


@pytest.mark.parametrize(
    "options", ["--strength 0.1", "--preset untrained", "--parts", "--front x", "--alternatives 2"]
)
def test_other_settings_redo_everything(redone, options):
    redone()
    assert redone(*options.split()) == set(MODELS)


def test_a_resumed_room_follows_its_leader_still(redone, stand_in):
    redone("--room")
    Path("out/table.glb").unlink()
    assert redone("--room") == {"in/table.glb"}
    assert stand_in.settings[-1].motifs == stand_in.motifs


def test_a_piece_that_was_restyled_twice_for_its_room_is_resumed(redone, stand_in, monkeypatch):
    leg, back, other = Motif("leg", 3, 0.05), Motif("back", 1, 0.1), Motif("back", 2, 0.1)
    choices = iter([(leg,), (leg, back), (leg, other), (leg, back), (leg,)])

    def choosing(*arguments):
        stand_in.motifs = next(choices)
        return stand_in.transfer(*arguments)

    monkeypatch.setattr("shape_style.algorithm.transfer", choosing)
    assert redone("--room") == set(MODELS)
    assert [each.motifs for each in stand_in.settings] == [(), (leg,), (leg,), (leg, back), (leg,)]
    assert redone("--room") == set()


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"key": 1}', b"\xff"])
def test_a_damaged_record_only_costs_its_work(redone, damage):
    redone()
    next(Path("out/.shape-style").glob("*.json")).write_bytes(damage)
    assert len(redone()) == 1


def test_an_interrupted_run_resumes(run, redone, stand_in, monkeypatch):
    def interrupted(*arguments):
        if len(stand_in.settings) == 3:
            raise KeyboardInterrupt
        return stand_in.transfer(*arguments)

    monkeypatch.setattr("shape_style.algorithm.transfer", interrupted)
    assert run("transfer", "chair.glb", "in", "-o", "out").status == 130
    monkeypatch.setattr("shape_style.algorithm.transfer", stand_in.transfer)
    Path("out/.shape-style-0123.part").write_text("What a killed run left")
    assert len(redone()) == 1
    assert not any(name.endswith(".part") for name in visible("out"))


@pytest.fixture
def furniture():
    models = furniture_set()
    write_mesh(models["Chair"], "chair.glb")
    for name in ("Bench", "Stool", "Table"):
        write_mesh(models[name], f"in/{name}.glb")


def test_a_killed_process_costs_one_target_until_the_next_run(run, furniture, monkeypatch):
    submit = Process.submit

    def fatal_to_the_bench(worker, task):
        submit(worker, task)
        if task.target.path.endswith("Bench.glb"):
            worker.process.kill()

    with monkeypatch.context() as patch:
        patch.setattr(Process, "submit", fatal_to_the_bench)
        done = run("transfer", "chair.glb", "in", "-o", "out", "--jobs", 2)
    assert (done.status, len(done.errors)) == (1, 1)
    assert "Bench.glb: its process was killed" in done.errors[0]
    assert visible("out") == {"Stool.glb", "Table.glb", "report.txt", "contact-sheet.png"}

    report = json.loads(run("transfer", "chair.glb", "in", "-o", "out", "--json").out)
    assert [each["resumed"] for each in report["targets"]] == [False, True, True]
    run("transfer", "chair.glb", "in/Stool.glb", "-o", "Stool.glb")
    assert Path("Stool.glb").read_bytes() == Path("out/Stool.glb").read_bytes()


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_killed_run_leaves_whole_files_and_no_process(furniture):
    command = [sys.executable, "-m", "shape_style.cli.main", "transfer", "chair.glb", "in"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "-o", "out", "-j", "1"], **pipes) as process:
        assert b"Bench.glb" in process.stdout.readline()
        process.kill()
        # Its processes share these pipes, which close only when they have ended too.
        assert process.communicate(timeout=60)[1] == b""
    assert all(read_mesh(each).face_count for each in Path("out").glob("*.glb"))
    assert "Bench.glb" in visible("out")


def test_a_room_is_the_same_when_its_pieces_are_analyzed_ahead(run):
    models = furniture_set()
    for name in ("Chair", "Table", "Bench"):
        write_mesh(models[name], f"{name}.glb")
    Path("cut.glb").write_bytes(Path("Table.glb").read_bytes()[:500])
    room = "transfer", "Chair.glb", "Table.glb", "cut.glb", "Bench.glb", "--room"
    for jobs in "02":
        done = run(*room, "-o", jobs, "-j", jobs)
        assert (done.status, len(done.errors)) == (2, 1)
    assert Path("0/Bench.glb").read_bytes() == Path("2/Bench.glb").read_bytes()
