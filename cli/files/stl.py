"""STL: bare triangles. trimesh reads the binary kind, but is stricter than Blender about text."""

import re
from io import BytesIO
from pathlib import Path

import numpy as np
import trimesh
from trimesh.exchange import stl

from ...algorithm import InputError, Mesh
from ...algorithm.geometry.arrays import Floats
from .census import is_text_stl
from .numbers import columns
from .parts import Parts
from .rows import distinct_rows
from .source import Source


def read(source: Source) -> Mesh:
    if is_text_stl(source.data):
        points = _text_points(source.data)
    else:
        loaded = stl.load_stl(BytesIO(source.data))
        points = loaded["vertices"] if "vertices" in loaded else np.zeros((0, 3))
    if not len(points):
        raise InputError("no triangles were found: the file is cut short, or is not STL")
    first, corners = distinct_rows(points)
    count = len(corners) // 3
    return Mesh(points[first].astype(float), corners, np.full(count, 3), np.zeros(count, dtype=int))


def encode(mesh: Mesh, path: Path, parts: Parts) -> dict[Path, bytes]:
    return {path: stl.export_stl(trimesh.Trimesh(mesh.vertices, mesh.triangles, process=False))}


def copy(source: Source, path: Path) -> dict[Path, bytes]:
    return {path: source.data}


def _text_points(data: bytes) -> Floats:
    """(3T, 3). Names and normals, which may be anything, are not looked at."""
    text = re.sub(r"solid[^\r\n]*", "solid", data.decode("latin-1").lower())
    rests = re.findall(r"vertex[ \t]+([^\r\n]*)", text)
    end = text[text.rfind("vertex") :]
    if len(rests) % 3 or not ("endsolid" in end or end.rstrip().endswith("endfacet")):
        raise InputError("the file is cut short, or is not STL")
    return columns(rests, (0, 1, 2))
