"""An OBJ file's faces, of all its objects, as one mesh."""

from dataclasses import dataclass, field, replace

import numpy as np

from ....algorithm import InputError, Material, Mesh
from ....algorithm.geometry.arrays import Floats, Ints, sum_by, unit
from ..source import COLORS, UV_MAPS, Source
from ..textures import to_linear
from .mtl_reading import read_libraries
from .statements import statements, words

MOST_STRAYS = 0.1


@dataclass
class _Lists:
    """The statements so far. A corner is three numbers from 1: vertex, UV, normal; 0 is none."""

    vertices: list[tuple[float, ...]] = field(default_factory=list)
    colors: dict[int, tuple[float, ...]] = field(default_factory=dict)
    uvs: list[tuple[float, ...]] = field(default_factory=list)
    normals: list[tuple[float, ...]] = field(default_factory=list)
    corners: list[int] = field(default_factory=list)
    faces: list[tuple[int, int, int]] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)
    slots: dict[str, int] = field(default_factory=lambda: {"": 0})
    slot: int = 0
    smoothing: int = 0

    def add(self, keyword: str, rest: str) -> None:
        if keyword == "v":
            x, y, z, *more = map(float, words(rest))
            if len(more) >= 3:
                self.colors[len(self.vertices)] = (*more[:3], 1)
            self.vertices.append((x, y, z))
        elif keyword == "vt":
            u, v, *_ = (*map(float, words(rest)), 0)
            self.uvs.append((u, v))
        elif keyword == "vn":
            x, y, z = map(float, words(rest))
            self.normals.append((x, y, z))
        elif keyword == "f":
            self._add_face(words(rest))
        elif keyword == "usemtl":
            self.slot = self.slots.setdefault(rest, len(self.slots))
        elif keyword == "s":
            self.smoothing = int(rest) if rest.isdecimal() else int(rest == "on")
        elif keyword == "mtllib":
            self.libraries.append(rest)

    def _add_face(self, corners: list[str]) -> None:
        if len(corners) < 3:
            return
        counts = (len(self.vertices), len(self.uvs), len(self.normals))
        for corner in corners:
            for text, count in zip(f"{corner}//".split("/"), counts, strict=False):
                number = int(text or 0)
                if number < -count:
                    raise ValueError(text)
                self.corners.append(number + count + 1 if number < 0 else number)
        self.faces.append((len(corners), self.slot, self.smoothing))


def read(source: Source) -> Mesh:
    lists = _Lists()
    for number, keyword, rest in statements(source.data):
        try:
            lists.add(keyword, rest)
        except ValueError as error:
            raise InputError(f"line {number} is not valid OBJ: {keyword} {rest:.60}") from error
    if not lists.faces:
        raise InputError("the model has no faces")
    corners, uvs, normals = np.array(lists.corners).reshape(-1, 3).T
    if corners.min() < 1 or corners.max() > len(lists.vertices):
        raise InputError("a face uses a vertex that the file does not have")
    if _cut_short(source.data, 1 - len(np.unique(corners)) / len(lists.vertices)):
        raise InputError("the file seems cut short; if it is whole, end it with a line break")

    sizes, slots, smoothing = np.array(lists.faces).T
    used, slots = np.unique(slots, return_inverse=True)
    defined, names = read_libraries(source, lists.libraries), list(lists.slots)
    plain = Material(color=(1, 1, 1, 1)) if lists.colors else Material()
    mesh = Mesh(
        np.array(lists.vertices),
        corners - 1,
        sizes,
        slots,
        tuple(
            defined.get(names[at]) or replace(plain, name=names[at] or plain.name) for at in used
        ),
        uvs={UV_MAPS[0]: _looked_up(lists.uvs, uvs, "UV")} if uvs.any() else {},
        colors={COLORS: _colors(lists)[corners - 1]} if lists.colors else {},
    )
    if not normals.any() and not smoothing.any():
        return mesh
    shading = _smoothed(mesh, smoothing)
    if normals.any():
        shading[normals > 0] = _looked_up(lists.normals, normals, "normal")[normals > 0]
    return replace(mesh, normals=shading)


def _cut_short(data: bytes, unused: float) -> bool:
    """OBJ has no end mark, but a cut leaves half a face, or many vertices without faces."""
    if data[-1:].isspace():
        return False
    keyword, *corners = data[data.rfind(b"\n") + 1 :].partition(b"#")[0].split() or [b""]
    forms = {corner.rstrip(b"/").count(b"/") for corner in corners}
    return unused > MOST_STRAYS or (keyword == b"f" and (len(corners) < 3 or len(forms) > 1))


def _looked_up(values: list[tuple[float, ...]], numbers: Ints, what: str) -> Floats:
    if numbers.max() > len(values):
        raise InputError(f"a face uses a {what} that the file does not have")
    return np.insert(np.array(values), 0, 0, axis=0)[numbers]


def _colors(lists: _Lists) -> Floats:
    colors = np.ones((len(lists.vertices), 4))
    colors[list(lists.colors)] = list(lists.colors.values())
    return to_linear(colors)


def _smoothed(mesh: Mesh, groups: Ints) -> Floats:
    """(C, 3) normals shared at each vertex within a smoothing group (F,); group 0 is flat."""
    alone = -1 - np.arange(mesh.face_count)
    _, groups = np.unique(np.where(groups > 0, groups, alone), return_inverse=True)
    keys = groups[mesh.corner_faces] * len(mesh.vertices) + mesh.corners
    shared, labels = np.unique(keys, return_inverse=True)
    return unit(sum_by(labels, mesh.face_vectors[mesh.corner_faces], len(shared)))[labels]
