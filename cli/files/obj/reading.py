"""An OBJ file's faces, of all its objects, as one mesh."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ....algorithm import InputError, Material, Mesh
from ....algorithm.geometry.arrays import Floats, Ints, marked, sum_by, unit
from ....algorithm.geometry.srgb import to_linear
from ..numbers import finite, words
from ..source import MOST_STRAYS, Source, color_name, uv_name
from . import tables
from .mtl_reading import read_libraries

Said = Mapping[str, tables.Table]


def read(source: Source) -> Mesh:
    if b"\0" in source.data[:4]:
        raise InputError("the file is not plain text; save it as UTF-8")
    said = tables.read_tables(source.data)
    vertices, tints = tables.positions(said["v"].rests), tables.colors(said["v"].rests)
    lines, sizes, (corners, uvs, normals) = _faces(source, said)
    if (spoiled := ~np.isfinite(vertices).all(axis=1)[corners - 1]).any():
        row = corners[spoiled.argmax()] - 1
        raise InputError(
            f"line {said['v'].lines[row]}: a vertex is not three finite numbers "
            f"(NaN, infinite or missing): {said['v'].rests[row]:.60}"
        )
    if _cut_short(source.data, 1 - np.count_nonzero(np.bincount(corners)) / len(vertices)):
        raise InputError("the file seems cut short; if it is whole, end it with a line break")

    if tints is None:
        tints = tables.polypaint(source.data, len(vertices))
    plain = Material() if tints is None else Material(color=(1, 1, 1, 1))
    mesh = Mesh(vertices, corners - 1, sizes, *_materials(source, said, lines, plain))
    if uvs.any() and said["vt"].rests:
        mesh = replace(mesh, uvs={uv_name(): _looked_up(tables.uvs(said["vt"].rests), uvs)})
    if tints is not None:
        opaque = np.insert(finite(tints, 1), 3, 1, axis=1)
        mesh = replace(mesh, colors={color_name(): to_linear(opaque)[mesh.corners]})
    return _shaded(mesh, said, lines, normals)


def _faces(source: Source, said: Said) -> tuple[Ints, Ints, Ints]:
    """Their line numbers (F,), sizes (F,), and (3, C) vertices, UVs and normals counted from 1."""
    sizes, corners = tables.faces(said["f"].rests)
    lines = np.array(said["f"].lines, dtype=int)
    for numbers, keyword in zip(corners.T, ("v", "vt", "vn"), strict=True):
        backward = np.flatnonzero(numbers < 0)
        rows = np.searchsorted(np.cumsum(sizes), backward, side="right")
        numbers[backward] += said[keyword].count_before(lines[rows]) + 1
    whole = sizes >= 3
    if not whole.any():
        raise InputError("the model has no faces")
    absent = (corners[:, 0] < 1) | (corners[:, 0] > len(said["v"].rests))
    broken = marked(np.arange(len(sizes)).repeat(sizes)[absent], len(sizes))[whole]
    flaw = f"line {lines[whole][broken.argmax()]}: a face uses a vertex that the file does not have"
    whole[whole] = source.sound_faces(broken, flaw)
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
    calls = ["off", *(" ".join(words(rest)) for rest in said["s"].rests)]
    groups = {"off": 0, "0": 0, "": 0}
    numbered = np.array([groups.setdefault(it.lower(), len(groups)) for it in calls])
    smoothing = numbered[said["s"].count_before(lines)]
    if not normals.any() or not said["vn"].rests:
        return replace(mesh, normals=_smoothed(mesh, smoothing)) if smoothing.any() else mesh
    shading = _looked_up(tables.positions(said["vn"].rests), normals)
    if (lacking := ~(np.isfinite(shading).all(axis=1) & shading.any(axis=1))).any():
        shading[lacking] = _smoothed(mesh, smoothing)[lacking]
    return replace(mesh, normals=shading)


def _cut_short(data: bytes, unused: float) -> bool:
    """OBJ has no end mark, but a cut leaves half a face, or many vertices without faces."""
    if data[-1:].isspace():
        return False
    keyword, *corners = data[data.rfind(b"\n") + 1 :].partition(b"#")[0].split() or [b""]
    forms = {corner.rstrip(b"/").count(b"/") for corner in corners}
    return unused > MOST_STRAYS or (keyword == b"f" and (len(corners) < 3 or len(forms) > 1))


def _looked_up(values: Floats, numbers: Ints) -> Floats:
    """Zero where a corner cites none, or one that the file does not have."""
    present = (numbers > 0) & (numbers <= len(values))
    return np.insert(values, 0, 0, axis=0)[np.where(present, numbers, 0)]


def _smoothed(mesh: Mesh, groups: Ints) -> Floats:
    """(C, 3) normals shared at each vertex within a smoothing group (F,); group 0 is flat."""
    alone = -1 - np.arange(mesh.face_count)
    _, groups = np.unique(np.where(groups > 0, groups, alone), return_inverse=True)
    keys = groups[mesh.corner_faces] * len(mesh.vertices) + mesh.corners
    shared, labels = np.unique(keys, return_inverse=True)
    return unit(sum_by(labels, mesh.face_vectors[mesh.corner_faces], len(shared)))[labels]
