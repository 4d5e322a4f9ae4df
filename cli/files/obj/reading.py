"""An OBJ file's faces, of all its objects, as one mesh."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ....algorithm import InputError, Material, Mesh
from ....algorithm.geometry.arrays import Floats, Ints, sum_by, unit
from ..source import COLORS, UV_MAPS, Source
from ..textures import to_linear
from . import tables
from .mtl_reading import read_libraries

MOST_STRAYS = 0.1

Said = Mapping[str, tables.Table]


def read(source: Source) -> Mesh:
    said = tables.read_tables(source.data)
    vertices, tints = said["v"].parsed(tables.positions), said["v"].parsed(tables.colors)
    lines, sizes, (corners, uvs, normals) = _faces(said)
    if corners.min() < 1 or corners.max() > len(vertices):
        raise InputError("a face uses a vertex that the file does not have")
    if _cut_short(source.data, 1 - np.count_nonzero(np.bincount(corners)) / len(vertices)):
        raise InputError("the file seems cut short; if it is whole, end it with a line break")

    plain = Material() if tints is None else Material(color=(1, 1, 1, 1))
    mesh = Mesh(vertices, corners - 1, sizes, *_materials(source, said, lines, plain))
    if uvs.any():
        mesh = replace(mesh, uvs={UV_MAPS[0]: _looked_up(said["vt"].parsed(tables.uvs), uvs, "UV")})
    if tints is not None:
        opaque = np.insert(tints, 3, 1, axis=1)
        mesh = replace(mesh, colors={COLORS: to_linear(opaque)[mesh.corners]})
    return _shaded(mesh, said, lines, normals)


def _faces(said: Said) -> tuple[Ints, Ints, Ints]:
    """Their line numbers (F,), sizes (F,), and (3, C) vertices, UVs and normals counted from 1."""
    sizes, corners = said["f"].parsed(tables.faces)
    lines = np.array(said["f"].lines, dtype=int)
    for numbers, keyword in zip(corners.T, ("v", "vt", "vn"), strict=True):
        backward = np.flatnonzero(numbers < 0)
        rows = np.searchsorted(np.cumsum(sizes), backward, side="right")
        numbers[backward] += said[keyword].count_before(lines[rows]) + 1
        if (beyond := numbers[backward] < 1).any():
            raise said["f"].invalid(rows[beyond][0])
    whole = sizes >= 3
    if not whole.any():
        raise InputError("the model has no faces")
    return lines[whole], sizes[whole], corners[whole.repeat(sizes)].T


def _materials(
    source: Source, said: Said, lines: Ints, plain: Material
) -> tuple[Ints, tuple[Material, ...]]:
    """The slots (F,) of the faces on `lines`, and the materials in use."""
    calls = ["", *said["usemtl"].rests]
    places = {name: place for place, name in enumerate(dict.fromkeys(calls))}
    chosen = np.array([places[name] for name in calls])[said["usemtl"].count_before(lines)]
    used, slots = np.unique(chosen, return_inverse=True)
    defined, names = read_libraries(source, said["mtllib"].rests), np.array([*places], object)[used]
    return slots, tuple(defined.get(it) or replace(plain, name=it or plain.name) for it in names)


def _shaded(mesh: Mesh, said: Said, lines: Ints, normals: Ints) -> Mesh:
    """With the file's `normals` (C,), and elsewhere those of its smoothing groups."""
    groups = [int(it) if it.isdecimal() else int(it == "on") for it in ("off", *said["s"].rests)]
    smoothing = np.array(groups)[said["s"].count_before(lines)]
    if not normals.any():
        return replace(mesh, normals=_smoothed(mesh, smoothing)) if smoothing.any() else mesh
    shading = _looked_up(said["vn"].parsed(tables.positions), normals, "normal")
    if not normals.all():
        shading[normals == 0] = _smoothed(mesh, smoothing)[normals == 0]
    return replace(mesh, normals=shading)


def _cut_short(data: bytes, unused: float) -> bool:
    """OBJ has no end mark, but a cut leaves half a face, or many vertices without faces."""
    if data[-1:].isspace():
        return False
    keyword, *corners = data[data.rfind(b"\n") + 1 :].partition(b"#")[0].split() or [b""]
    forms = {corner.rstrip(b"/").count(b"/") for corner in corners}
    return unused > MOST_STRAYS or (keyword == b"f" and (len(corners) < 3 or len(forms) > 1))


def _looked_up(values: Floats, numbers: Ints, what: str) -> Floats:
    if numbers.max() > len(values):
        raise InputError(f"a face uses a {what} that the file does not have")
    return np.insert(values, 0, 0, axis=0)[numbers]


def _smoothed(mesh: Mesh, groups: Ints) -> Floats:
    """(C, 3) normals shared at each vertex within a smoothing group (F,); group 0 is flat."""
    alone = -1 - np.arange(mesh.face_count)
    _, groups = np.unique(np.where(groups > 0, groups, alone), return_inverse=True)
    keys = groups[mesh.corner_faces] * len(mesh.vertices) + mesh.corners
    shared, labels = np.unique(keys, return_inverse=True)
    return unit(sum_by(labels, mesh.face_vectors[mesh.corner_faces], len(shared)))[labels]
