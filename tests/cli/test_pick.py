"""`shape-style pick`, on folders of real files."""

import base64
import json
import os
import shutil
from pathlib import Path

import pytest
from shape_style.algorithm import InputError
from shape_style.algorithm.demo import furniture_set
from shape_style.cli.files import write_mesh
from shape_style.cli.library import file_entry

MODELS = furniture_set()
TABLE, BENCH = str(Path("room/table.obj")), str(Path("room/más [1]/bench.STL"))


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def room(in_empty_folder, monkeypatch, cache):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: cache)
    for name, path in {"Stool": "room/stool.glb", "Table": TABLE, "Bench": BENCH}.items():
        write_mesh(MODELS[name], path)


def report(run, *options):
    done = run("pick", "room/stool.glb", "room", "--json", *options)
    assert done.status == 0
    return json.loads(done.out)


def test_the_models_in_and_below_a_folder_are_ranked(run):
    Path("room/._table.obj").write_text("a file manager's note")
    found = report(run)
    assert {each["model"] for each in found["picks"]} == {TABLE, BENCH}
    assert found["picks"][0]["score"] >= found["picks"][1]["score"] > 0
    assert (found["candidates"], found["compared"], found["skipped"]) == (2, 2, [])
    best, done = found["picks"][0], run("pick", "room/stool.glb", "room", "-n", 1)
    assert done.out.split(maxsplit=3) == [
        "1.",
        f"{best['score']:.2f}",
        best["class"],
        best["model"] + "\n",
    ]


def test_a_trial_of_one_class(run):
    (best,) = report(run, "--class", "table", "--try", 1)["picks"]
    assert (best["model"], best["class"]) == (TABLE, "table")
    assert 0 <= best["gain"] <= 1
    assert (best["merit"] is None) == (best["gain"] == 0)


def test_a_second_run_reads_no_mesh_even_of_a_moved_file(run, monkeypatch, cache):
    before = report(run)["picks"]
    shutil.move(TABLE, "room/moved.obj")
    monkeypatch.setattr("shape_style.cli.library.read_mesh", pytest.fail)
    assert [each["score"] for each in report(run)["picks"]] == [each["score"] for each in before]
    assert any(cache.iterdir())


def test_a_cache_that_cannot_be_written_costs_one_warning(run):
    done = run("pick", "room/stool.glb", "room", "--cache", "room/stool.glb")
    assert (done.status, len(done.errors)) == (0, 1)
    assert done.errors[0].startswith("shape-style: warning: ")


def test_unreadable_models_are_skipped_and_listed(run):
    Path("room/cut.glb").write_bytes(Path("room/stool.glb").read_bytes()[:300])
    Path("room/empty.ply").touch()
    Path("room/junk.gltf").write_text("[")
    done = run("pick", "room/stool.glb", "room", "--json")
    found = json.loads(done.out)
    assert (done.status, len(found["picks"])) == (0, 2)
    assert [Path(each["model"]).stem for each in found["skipped"]] == ["cut", "empty", "junk"]
    assert done.errors[1] == f"shape-style: skipped {Path('room/empty.ply')}: the file is empty"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_waited_for(run):
    os.mkfifo("room/pipe.glb")
    assert report(run)["skipped"] == [
        {"model": "room/pipe.glb", "reason": "is not an ordinary file"}
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.glb", "room"], "missing.glb: cannot be read"),
        (["room/stool.glb", "missing"], "missing: is not a folder"),
        ([BENCH, Path(BENCH).parent], "no other usable model in the exemplar's category"),
        (["room/stool.glb", "room/more"], "has no model file (.glb, .gltf"),
        (["room/stool.glb", "room", "--class", "bed"], "no other usable model of the class bed"),
        (["room/stool.glb", "room", "-n", 0], "at least 1"),
        (["room/stool.glb", "room", "--preset", "nothing"], "no such preset"),
    ],
)
def test_bad_input_is_named(run, arguments, cause):
    Path("room/more").mkdir()
    done = run("pick", *arguments)
    assert (done.status, done.out, len(done.errors)) == (2, "", 1)
    assert cause in done.errors[0]


def test_the_key_follows_the_axis_and_a_gltf_files_data(box):
    path, data = Path("box.gltf"), Path("box data.bin")
    write_mesh(box, path)
    tables = json.loads(path.read_text())
    data.write_bytes(base64.b64decode(tables["buffers"][0]["uri"].partition(",")[2]))
    tables["buffers"][0]["uri"] = "box%20data.bin"
    path.write_text(json.dumps(tables))
    entry = file_entry(path)
    assert entry.load().triangle_count == box.triangle_count
    assert file_entry(path, "y").key == entry.key != file_entry(path, "z").key
    data.write_bytes(data.read_bytes() + bytes(4))
    with pytest.raises(InputError, match="changed while"):
        entry.load()
