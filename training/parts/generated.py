"""Generated models whose parts are known, to learn from beside the labelled real ones."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ...algorithm.demo.modelling import moved
from ...algorithm.parts.roles import label
from .. import cases, fittings, furniture, lamps, objects, seating, tableware
from ..shop import Maker
from .labels import Labelled
from .roughening import roughened

MAKERS: tuple[tuple[Maker, str, float], ...] = (
    (seating.chair, "chair", 18),
    (furniture.table, "table", 14),
    (seating.sofa, "sofa", 10),
    (cases.cabinet, "cabinet", 12),
    (furniture.bed, "bed", 6),
    (lamps.standing, "standing", 6),
    (lamps.ceiling, "ceiling", 3.5),
    (lamps.sconce, "wall", 2),
    (tableware.vessel, "vessel", 5),
    (tableware.cutlery, "cutlery", 3),
    (fittings.door, "other", 1.5),
    (fittings.window, "other", 2.5),
    (fittings.fence, "other", 2.5),
    (fittings.coat_rack, "other", 1),
    (fittings.sword, "other", 1),
    (objects.car, "car", 3),
    (objects.shoe, "shoe", 3),
    (objects.airplane, "airplane", 3),
    (objects.oddity, "shapeless", 3),
)
"""Each maker, the kind that it makes, and its percentage."""
METERS = {"shoe": 0.28, "airplane": 15.0}
"""The length of what is made one long."""


def generated_models(count: int, random: Generator) -> Iterator[Labelled]:
    """Upright, facing -Y, in meters, and all triangles."""
    for index in random.choice(len(MAKERS), count, p=[share / 100 for *_, share in MAKERS]):
        make, kind, _ = MAKERS[index]
        parts = make(random)
        if kind == "cutlery":
            parts = [moved(part, (0, 0, 0), -90, about=0) for part in parts]
        if parts[0].face_tags is None:
            parts = [
                replace(
                    part,
                    vertices=METERS.get(kind, 1) * part.vertices,
                    face_tags=np.full(part.face_count, label("unknown")),
                )
                for part in parts
            ]
        yield roughened(parts, kind, random)
