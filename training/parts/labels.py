"""The model-labelled roles of a corpus's models, as fixed points on their own faces.

They know nothing of cells, so they outlive any change of segmentation. No geometry is stored.
"""

import base64
import csv
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...algorithm.geometry.arrays import Ints
from ...algorithm.geometry.mesh import Mesh
from ...algorithm.geometry.ordering import spatial_order
from ...algorithm.geometry.sampling import Samples, sample

LABELS = Path(__file__).with_name("labels.csv")
SECOND_LABELS = Path(__file__).with_name("second_labels.csv")
POINTS = 8192


@dataclass(frozen=True, eq=False)
class Labelled:
    """An upright model that faces -Y, its kind, and the `roles.label` (n,) of its `points`."""

    mesh: Mesh
    kind: str
    points: Samples
    labels: Ints
    in_meters: bool = True


@dataclass(frozen=True)
class Row:
    """`file` is as in the catalogue. `check` tells whether the points are still the same."""

    file: str
    kind: str
    check: str
    labels: str

    @classmethod
    def of(cls, file: str, model: Labelled) -> "Row":
        packed = base64.b64encode(zlib.compress(model.labels.astype(np.uint8).tobytes(), 9))
        return cls(file, model.kind, f"{_check(model.points):.4f}", packed.decode())

    def on(self, mesh: Mesh) -> Labelled:
        points = label_points(mesh)
        if abs(_check(points) - float(self.check)) > 2e-4:
            raise ValueError(f"{self.file} is not the model that was labelled")
        labels = np.frombuffer(zlib.decompress(base64.b64decode(self.labels)), np.uint8)
        return Labelled(mesh, self.kind, points, labels.astype(int))


def label_points(mesh: Mesh) -> Samples:
    """Evenly spread, and the same in whatever order a reader lists the faces."""
    centers = (mesh.face_centers - mesh.bounds.mean(axis=0)) / np.ptp(mesh.bounds, axis=0).max()
    order = spatial_order(centers + np.array([0, 0, 0.5]))
    found = sample(mesh.bare().select(order), POINTS)
    return Samples(found.points, found.normals, order[found.faces], found.areas)


def _check(points: Samples) -> float:
    steps = np.linalg.norm(np.diff(points.points, axis=0), axis=1)
    return float(10 * steps.mean() / np.linalg.norm(np.ptp(points.bounds, axis=0)))


def read_rows(path: Path = LABELS) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        return [Row(**row) for row in csv.DictReader(file)]
