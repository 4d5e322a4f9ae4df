"""Several exemplars on the command line."""

from dataclasses import replace
from pathlib import Path

import pytest
from shape_style.algorithm import Material
from shape_style.algorithm.demo import furniture_set
from shape_style.cli.files import read_mesh, write_mesh

PAIR = ("transfer", "chair.glb", "table.glb", "-o", "out.glb")


@pytest.fixture(autouse=True)
def models():
    made = furniture_set()
    red = (Material("Red", (0.6, 0.1, 0.1, 1)),) * len(made["Stool"].materials)
    for name, mesh in {**made, "Stool": replace(made["Stool"], materials=red)}.items():
        write_mesh(mesh, f"{name.lower()}.glb")


def test_take_gives_a_role_to_one_exemplar(run):
    assert run(*PAIR, "--mix", "bench.glb").status == 0
    turned = read_mesh("out.glb")
    assert run(*PAIR, "--take", "legs=stool.glb", "--take", "finish=stool.glb").status == 0
    plain = read_mesh("out.glb")
    assert plain.triangle_count < turned.triangle_count / 3
    assert {each.name for each in plain.materials} == {"Red"}


def test_no_exemplar_is_restyled_or_overwritten(run):
    before = Path("stool.glb").read_bytes()
    done = run("transfer", "chair.glb", "table.glb", "-o", "stool.glb", "--mix", "stool.glb")
    assert done.status and Path("stool.glb").read_bytes() == before
    others = ("--mix", "stool.glb", "--take", "back=bench.glb", "--edits", "finish")
    assert run("transfer", "chair.glb", ".", "-o", "../out", *others).status == 0
    assert {each.stem for each in Path("../out").glob("*.glb")} == {"table", "nightstand"}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--mix", "gone.glb"), "gone.glb"),
        (("--take", "wings=stool.glb"), "ROLE is one of"),
        (("--take", "legs=stool.glb", "--take", "legs=bench.glb"), "only one"),
    ],
)
def test_a_bad_mix_is_refused_with_its_cause(run, options, words):
    done = run(*PAIR, *options)
    assert done.status and words in done.errors[-1] and not Path("out.glb").exists()
