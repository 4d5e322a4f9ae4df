"""Point clouds in PLY and XYZ files. All that a point has besides its place is kept."""

import re
from dataclasses import dataclass
from io import BytesIO
from itertools import dropwhile
from pathlib import Path

import numpy as np
from numpy.lib import recfunctions
from plyfile import PlyData, PlyElement

from ..algorithm import InputError
from ..algorithm.geometry.arrays import Floats, unit
from .console import about
from .files.axes import to_z_up
from .files.numbers import WINDOWS_NAN
from .files.ply import NORMAL, POSITION, tidied
from .files.ply_header import Header
from .files.source import Source

ENDINGS = (".ply", ".xyz")
POINT = re.compile(r"\s*(?:[-+]?(?:nan|[.\d]+(?:e[-+]?\d+)?)(?:\s+|$)){3}", re.IGNORECASE)
STEP = 1e-3
"""Between a point and the two beside it that tell how its normal turns, in the cloud's sizes."""


@dataclass(frozen=True, eq=False)
class Cloud:
    """`ply` has a vertex element, and `turn` (3, 3) leads from its axes to those in memory."""

    ply: PlyData
    turn: Floats

    @property
    def points(self) -> Floats:
        """(n, 3), or (3n, 3) with normals: then two more span each point's tangent plane."""
        points = self._columns(POSITION)
        if not self._has_normals:
            return points @ self.turn.T
        normals = unit(np.nan_to_num(self._columns(NORMAL)))
        first = unit(np.cross(normals, np.eye(3)[np.abs(normals).argmin(axis=1)]))
        known = points[np.isfinite(points).all(axis=1)]
        step = STEP * np.ptp(known, axis=0).max() if len(known) else 0
        beside = [points + step * each for each in (first, np.cross(normals, first))]
        return np.concatenate([points, *beside]) @ self.turn.T

    def encode(self, points: Floats, path: Path) -> bytes:
        """The file, with `points` in place of its own."""
        places, *beside = np.split(points @ self.turn, 3 if self._has_normals else 1)
        new = dict(zip(POSITION, places.T, strict=True))
        if beside:
            normals = unit(np.nan_to_num(np.cross(beside[0] - places, beside[1] - places)))
            new |= dict(zip(NORMAL, normals.T, strict=True))
        old = self.ply["vertex"].data
        columns = [
            new[name].astype(np.result_type(old[name], "f4")) if name in new else old[name]
            for name in old.dtype.names
        ]
        table, stream = np.rec.fromarrays(columns, names=old.dtype.names), BytesIO()
        if path.suffix.lower() == ".xyz":
            rest = [name for name in old.dtype.names if name not in POSITION]
            np.savetxt(stream, table[[*POSITION, *rest]], "%.12g")
        else:
            others = [each for each in self.ply.elements if each.name != "vertex"]
            elements = [PlyElement.describe(table, "vertex"), *others]
            PlyData(elements, self.ply.text, comments=self.ply.comments).write(stream)
        return stream.getvalue()

    @property
    def _has_normals(self) -> bool:
        return set(NORMAL) <= set(self.ply["vertex"].data.dtype.names)

    def _columns(self, names: tuple[str, ...]) -> Floats:
        return np.stack([self.ply["vertex"][name] for name in names], axis=1).astype(float)


def read_cloud(path: Path, up: str | None, opened: set[Path]) -> Cloud | None:
    """None for a file of any other format, and for a PLY file with faces."""
    ending = path.suffix.lower()
    if ending not in ENDINGS:
        return None
    source = Source(path, opened)
    with about(path), source.open(path) as file:
        if ending == ".ply" and Header.read(file).has_faces:
            return None
        data = source.data
    try:
        ply = _from_text(data) if ending == ".xyz" else PlyData.read(BytesIO(tidied(data)))
        ply["vertex"].data[list(POSITION)]
    except Exception as error:  # A parser can fail in any way on bytes it does not expect.
        raise InputError(f"{path}: not a readable {ending[1:].upper()} file ({error})") from error
    return Cloud(ply, to_z_up(up or "z")[:3, :3])


def _from_text(data: bytes) -> PlyData:
    text = re.sub(WINDOWS_NAN, "nan", data.decode("utf-8-sig", "replace"))
    # Where semicolons part the columns, a comma is a decimal point.
    text = text.replace(",", ".").replace(";", " ") if ";" in text else text.replace(",", " ")
    # A title, the columns' names or the count of points may come first.
    lines = dropwhile(lambda line: not POINT.match(line), text.replace('"', "").splitlines())
    rows = np.loadtxt(list(lines) or ["no points"], ndmin=2)
    names = [*POSITION, *(f"column{number + 1}" for number in range(3, rows.shape[1]))]
    table = recfunctions.unstructured_to_structured(rows, names=names[: rows.shape[1]])
    return PlyData([PlyElement.describe(table, "vertex")])
