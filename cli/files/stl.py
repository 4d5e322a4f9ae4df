"""STL, through trimesh: bare triangles."""

from io import BytesIO
from pathlib import Path

import numpy as np
import trimesh
from trimesh.exchange import stl

from ...algorithm import InputError, Mesh
from .census import is_text_stl
from .parts import Parts
from .rows import distinct_rows
from .source import Source


def read(source: Source) -> Mesh:
    # A solid's name may be in any encoding.
    data = (
        source.data.decode("ascii", "ignore").encode() if is_text_stl(source.data) else source.data
    )
    loaded = stl.load_stl(BytesIO(data))
    solids = list(loaded["geometry"].values()) if "geometry" in loaded else [loaded]
    if not solids:
        raise InputError("no triangles were found: the file is cut short, or is not STL")
    points = np.concatenate([solid["vertices"][solid["faces"].ravel()] for solid in solids])
    first, corners = distinct_rows(points)
    count = len(corners) // 3
    return Mesh(points[first].astype(float), corners, np.full(count, 3), np.zeros(count, dtype=int))


def encode(mesh: Mesh, path: Path, parts: Parts) -> dict[Path, bytes]:
    return {path: stl.export_stl(trimesh.Trimesh(mesh.vertices, mesh.triangles, process=False))}
