"""The models to learn from and to test on, each in its canonical frame."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..algorithm.analysis.orientation.heading import unit_sized
from ..algorithm.analysis.orientation.overrides import Overrides
from ..algorithm.geometry.mesh import Mesh, join
from ..algorithm.parts.frame import UPSIDE_DOWN, find_frame
from ..algorithm.sliders.names import HANGING, NAMES, UNKNOWN
from ..algorithm.sliders.placing import shape_as
from ..algorithm.sliders.teacher import Teacher
from ..cli.files import read_mesh
from . import cases, furniture, lamps, objects, seating, tableware
from .shop import Maker
from .tables import read_rows

HELD_OUT = ("Quaternius", "Scopia", "Robo3dguy", "Martin Newell")
"""Artists of whom training sees nothing. Between them they made some of every category."""
GENERATED = "generated"
MAKERS: list[tuple[Maker, str, int]] = [
    (seating.chair, "furniture", 500),
    (furniture.table, "furniture", 480),
    (seating.sofa, "furniture", 260),
    (cases.cabinet, "furniture", 400),
    (furniture.bed, "furniture", 160),
    (lamps.standing, "lamp", 120),
    (lamps.sconce, "lamp", 30),
    (lamps.ceiling, HANGING, 105),
    (tableware.vessel, "vessel", 100),
    (tableware.cutlery, "cutlery", 80),
    (objects.car, "car", 100),
    (objects.shoe, "shoe", 200),
    (objects.airplane, "airplane", 120),
    (objects.oddity, UNKNOWN, 210),
]


@dataclass(frozen=True, eq=False)
class Model:
    """`name` is among the recognizer's names."""

    mesh: Mesh
    name: str
    author: str = GENERATED

    def teacher(self) -> Teacher:
        """Of the model as it stands, though a shadow under it may leave its frame another."""
        if self.name == HANGING:
            return Teacher.of(shape_as(self.mesh, Overrides("-Z", "-Y", "ceiling"), None))
        return Teacher.of(shape_as(self.mesh, Overrides("+Z", "-Y"), self.name))


def catalogue(corpus: Path, held_out: bool) -> list[dict[str, str]]:
    """The rows of the models that belong to a category."""
    rows = (row for row in read_rows(corpus / "catalogue.csv") if name_of(row) in NAMES)
    return [row for row in rows if (row["author"] in HELD_OUT) == held_out]


def name_of(row: dict[str, str]) -> str:
    """The recognizer's name for a catalogue's row."""
    by_class = {"vase": "vessel", "ceiling_lamp": HANGING}.get(row["class"])
    by_category = {"teaset": "vessel", "other": row["class"]}.get(row["category"])
    return by_class or by_category or row["category"]


def real_models(corpus: Path, held_out: bool) -> Iterator[Model]:
    """The corpus's models face front, so only cutlery and what hangs need turning."""
    for row in catalogue(corpus, held_out):
        mesh, name = read_mesh(corpus / row["file"]).bare(), name_of(row)
        if name == "cutlery":
            mesh = mesh.transformed(find_frame(mesh, Overrides(kind=name)).matrix)
        yield _placed(mesh, name, row["author"])


def generated_models(seed: int, share: float = 1.0) -> Iterator[Model]:
    random = np.random.default_rng(seed)
    for make, name, count in MAKERS:
        for _ in range(round(share * count)):
            yield _placed(join(make(random)).bare(), name)


def _placed(mesh: Mesh, name: str, author: str = GENERATED) -> Model:
    return Model(unit_sized(mesh, UPSIDE_DOWN if name == HANGING else np.eye(3))[0], name, author)
