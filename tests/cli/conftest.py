from dataclasses import replace
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from shape_style.algorithm import Alternative, Material, Motif, Transfer
from shape_style.algorithm.demo.modelling import board, moved
from shape_style.cli.batch.members import Alone
from shape_style.cli.commands import transfer
from shape_style.cli.main import main

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "models").mkdir()
    monkeypatch.chdir(tmp_path / "models")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))  # For the notes of results.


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


class StandIn:
    """An algorithm that only raises the target, and notes what it was given."""

    motifs = (Motif("leg", 3, 0.05),)

    def __init__(self):
        self.analyzed, self.settings = [], []

    def analyze(self, mesh, overrides):
        self.analyzed.append((mesh, overrides))
        return mesh

    def transfer(self, exemplar, target, settings, progress):
        self.settings.append(settings)
        if progress:
            progress("Searching", 0.5)
        parts = ("Body", "Leg", "Leg"), np.arange(target.face_count) % 3
        return Transfer(
            tuple(
                Alternative(moved(target, (0, 0, n)), 0.5 / n, ("Raise",), *parts, self.motifs)
                for n in range(1, settings.alternatives + 1)
            )
        )


@pytest.fixture
def stand_in(monkeypatch):
    """Keeps `transfer` in this process, round a `StandIn`, with small pictures."""
    algorithm = StandIn()
    monkeypatch.setattr("shape_style.algorithm.analyze", algorithm.analyze)
    monkeypatch.setattr("shape_style.algorithm.transfer", algorithm.transfer)
    monkeypatch.setattr(transfer, "_members", lambda jobs, count, exemplar: [Alone(exemplar)])
    monkeypatch.setattr(transfer, "TILE", 40)
    monkeypatch.setattr(transfer, "CONTACT_TILE", 20)
    return algorithm
