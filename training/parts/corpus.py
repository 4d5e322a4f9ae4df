"""The real models that the labels are for."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from ...algorithm.analysis.orientation.heading import QUARTER, about_z
from ...algorithm.geometry.sampling import Samples
from ...algorithm.parts.roles import among, unpack
from ...cli.files import read_mesh
from .labels import Labelled, Row


def source_of(row: Row) -> str:
    return row.file.split("/")[1]


def labelled(corpus: Path, row: Row) -> Labelled:
    """A table or a bench has no front, so it is turned to face with a long side."""
    in_meters = _catalogue(corpus)[row.file]["real_size"] == "1"
    model = replace(row.on(read_mesh(corpus / row.file)), in_meters=in_meters)
    roles, assemblies, _ = unpack(model.labels)
    width, depth, _ = np.ptp(model.mesh.bounds, axis=0)
    faceless = not (assemblies.any() or among(roles, "front", "panel").any())
    if not (model.kind in ("table", "chair") and faceless and depth > 1.05 * width):
        return model
    turn, spots = np.eye(4), model.points
    turn[:3, :3] = about_z(QUARTER)
    points, normals = (each @ turn[:3, :3].T for each in (spots.points, spots.normals))
    turned = Samples(points, normals, spots.faces, spots.areas)
    return replace(model, mesh=model.mesh.transformed(turn), points=turned)


def credits(corpus: Path, rows: Sequence[Row]) -> list[str]:
    entries = (_catalogue(corpus)[row.file] for row in rows)
    return sorted({f"{each['author']} ({each['licence']})" for each in entries})


@cache
def _catalogue(corpus: Path) -> dict[str, dict[str, str]]:
    with (corpus / "catalogue.csv").open(newline="", encoding="utf-8") as file:
        return {each["file"]: each for each in csv.DictReader(file)}
