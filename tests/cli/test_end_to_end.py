"""The commands with the real algorithm."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from shape_style.algorithm.demo import furniture_set
from shape_style.cli.files import read_mesh, write_mesh

from .survival import losses


def write_pair(ending):
    models = furniture_set()
    for name in ("Chair", "Table"):
        write_mesh(models[name], f"{name}.{ending}")
    return f"Chair.{ending}", f"Table.{ending}"


def test_the_demo_restyles_the_room_after_every_hero(run, monkeypatch):
    monkeypatch.setattr("shape_style.cli.commands.demo.TILE", 40)
    first = json.loads(run("demo", "-o", "demo", "--json").out)
    reports = [first, *first["others"]]
    assert [Path(each["exemplar"]).stem for each in reports] == ["chair", "armchair", "cupboard"]
    for report in reports:
        hero = {material.name for material in read_mesh(report["exemplar"]).materials}
        assert [each["status"] for each in report["targets"]] == ["changed"] * 10
        for each in report["targets"]:
            plain, styled = read_mesh(each["target"]), read_mesh(each["output"])
            assert styled.triangle_count > plain.triangle_count, each
            textured = {one.name for one in styled.materials if "color" in one.maps}
            assert textured and textured <= hero, each
            has_levels = Path(each["target"]).stem not in ("lamp", "mirror")
            assert losses(each["target"], each["output"], has_levels) == [], each
        assert Image.open(report["sheet"]).width == (2 + 5) * 40

    # Scripts may rely on these names.
    assert first["sheet"] == str(Path("demo/demo.png"))
    for name in ("table", "bench", "stool", "nightstand"):
        assert str(Path(f"demo/{name}-styled.glb")) in [it["output"] for it in first["targets"]]


def test_the_best_is_the_same_for_any_number_of_alternatives(run):
    pair = write_pair("obj")
    run("transfer", *pair, "-o", "one/new.obj")
    run("transfer", *pair, "-o", "many/new.obj", "--alternatives", 4)
    assert Path("one/new.obj").read_bytes() == Path("many/new.obj").read_bytes()
    assert np.mean(read_mesh("one/new.obj").face_sizes == 4) > 0.5


def test_a_plain_run_is_quiet_and_imports_only_what_it_needs():
    script = (
        "import sys; from shape_style.cli.main import main; status = main(sys.argv[1:]); "
        "print(status, {'trimesh', 'plyfile', 'tqdm', 'shape_style.cli.picture'} & {*sys.modules})"
    )
    command = [sys.executable, "-c", script, "transfer", *write_pair("glb"), "-o", "new.glb"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (done.stdout.splitlines()[-1], done.stderr) == ("0 set()", "")
