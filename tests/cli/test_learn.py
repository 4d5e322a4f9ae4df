"""`shape-style learn`, and `--preset`."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from shape_style.algorithm import Mesh
from shape_style.algorithm.demo import furniture_set
from shape_style.algorithm.measures.parameters import load_preset
from shape_style.cli.files import write_mesh


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """Two sets, each of one model in two widths, and files that belong in neither."""
    folder, models = tmp_path_factory.mktemp("our library"), furniture_set()
    for name, model in (("Carved", "Chair"), ("Pine, plain", "Bench")):
        for number, width in enumerate((1.0, 1.2)):
            mesh = models[model].transformed(np.diag([width, 1, 1, 1]))
            write_mesh(mesh, folder / name / f"{number}.glb")
    (folder / "Carved" / "broken.glb").write_bytes(b"not a model")
    (folder / "Carved" / "notes.txt").write_text("Oak")
    write_mesh(Mesh.from_faces(np.outer([0, 1, 2], [1, 1, 1]), [range(3)]), folder / "Carved/z.ply")
    write_mesh(models["Table"], folder / "table.glb")
    return folder


def test_subfolders_are_sets_and_the_preset_serves_a_transfer(run, library):
    result = run("learn", library, "-o", "presets/Ours.json", "--json")
    assert result.status == 0
    report = json.loads(result.out)
    reasons = {Path(each["model"]).name: each["reason"] for each in report["skipped"]}
    assert set(reasons) == {"table.glb", "broken.glb", "z.ply"}
    assert "no area" in reasons["z.ply"]
    assert len(result.errors) == 3

    preset = load_preset(Path(report["preset"]))
    assert preset.name == "Ours"
    quote = '"' if os.name == "nt" else "'"
    assert preset.command.startswith(f"shape-style learn {quote}{library}{quote} -o presets")
    assert "4 models in 2 sets" in preset.note
    models = library / "Carved" / "0.glb", library / "table.glb"
    result = run("transfer", *models, "-o", "out.glb", "--preset", report["preset"], "--json")
    assert json.loads(result.out)["targets"][0]["status"] != "failed"

    Path(report["preset"]).write_text("My own weights")
    assert "has been edited" in run("learn", library, "-o", report["preset"]).errors[0]


def test_a_catalogue_names_the_sets_and_the_credits(run, library):
    rows = [
        "file,set,author,licence",
        *(f"{library}/Carved/{number}.glb,a,Maker A,CC0-1.0" for number in (0, 1)),
        *(f'"{library}/Pine, plain/{number}.glb",b,Maker B' for number in (0, 1)),
        "gone.glb,b,Maker C,MIT",
        f"{library}/table.glb,,Maker D,MIT",
    ]
    Path("catalogue.csv").write_text("\n".join(rows), encoding="utf-8-sig")
    result = run("learn", ".", "-o", "ours.json")
    assert result.status == 0
    assert result.out.startswith("ours.json: Learned from 4 models in 2 sets")
    assert ["gone.glb" in line for line in result.errors] == [True]
    assert load_preset(Path("ours.json")).credits == ("Maker A (CC0-1.0)", "Maker B")


@pytest.mark.parametrize(
    ("catalogue", "words"),
    [
        (None, "has no model file"),
        (b"file,set\na.glb,", "at least 2 sets"),
        (b"file,class\na.glb,chair", "no column named set"),
        (b"", "no column named file or set"),
        (b"file,set\n\xff\xfe,a", "not a readable UTF-8 CSV"),
    ],
)
def test_too_little_or_a_bad_catalogue_costs_one_line_and_no_preset(run, catalogue, words):
    Path("old.json").write_text("kept")
    if catalogue is not None:
        Path("catalogue.csv").write_bytes(catalogue)
    result = run("learn", ".", "-o", "old.json")
    assert (result.status, len(result.errors)) == (2, 1)
    assert words in result.errors[0]
    assert Path("old.json").read_text() == "kept"


def test_a_missing_folder_and_an_output_over_a_model_are_refused(run, library):
    assert "absent: is not a folder" in run("learn", "absent", "-o", "a.json").errors[0]
    for model in (library / "Carved" / "0.glb", library / "table.glb"):
        before = model.read_bytes()
        assert "never overwritten" in run("learn", library, "-o", model).errors[0]
        assert model.read_bytes() == before


@pytest.mark.parametrize(("preset", "words"), [("bad.json", "damaged"), ("oak", "no such preset")])
def test_a_bad_preset_is_refused_once(run, library, preset, words):
    Path("bad.json").write_text("{")
    models = [library / "Carved" / "0.glb", library / "Carved" / "1.glb", library / "table.glb"]
    result = run("transfer", *models, "-o", "out/", "--preset", preset)
    assert (result.status, len(result.errors)) == (2, 1)
    assert preset in result.errors[0]
    assert words in result.errors[0]
    assert not Path("out").exists()
