from dataclasses import replace
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from shape_style.algorithm import Material
from shape_style.algorithm.demo.modelling import board
from shape_style.cli.main import main

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "models").mkdir()
    monkeypatch.chdir(tmp_path / "models")


@pytest.fixture
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("../shared/corpus is absent")
    return CORPUS


@pytest.fixture
def box():
    """Different along every axis, with quads, octagons, UVs, normals and colors."""
    mesh = board((1, 2, 3), (2, 4, 6), Material("Red paint", (0.5, 0.1, 0.0, 1.0), 0.25, 0.75), 0.1)
    colors = np.random.default_rng(0).uniform(0.2, 1, (len(mesh.corners), 4))
    return replace(mesh, colors={"Color": colors})


@pytest.fixture
def image():
    """Makes an image file's bytes: `top` over `bottom`."""

    def make(top, bottom=None, kind="PNG"):
        picture = Image.new("RGBA" if len(top) == 4 else "RGB", (128, 128), bottom or top)
        picture.paste(top, (0, 0, 128, 64))
        stream = BytesIO()
        picture.save(stream, kind)
        return stream.getvalue()

    return make


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status = main([str(each) for each in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, errors=err.splitlines())

    return run
