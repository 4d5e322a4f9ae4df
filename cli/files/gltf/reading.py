"""A glTF scene as one mesh, with every node's transform applied."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from ....algorithm import InputError, Mesh
from ....algorithm.geometry.arrays import Floats, Ints, unit
from ....algorithm.geometry.mesh import join
from ..materials import Json
from ..source import COLORS, UV_MAPS, Source
from .document import Document
from .scene import STRIP, TRIANGLES, instance_accessors, roots, surfaces


def read(source: Source) -> Mesh:
    document = Document(source)

    @cache
    def primitives(index: int) -> list[Mesh]:
        return [_primitive(document, each) for each in surfaces(document.tables, index)]

    parts = [
        part.transformed(matrix)
        for root in roots(document.tables)
        for index, matrix in _placements(document, root, np.eye(4))
        # A scale of zero is how glTF hides a node.
        if np.linalg.det(matrix) != 0
        for part in primitives(index)
    ]
    if not parts:
        raise InputError("the model has no faces")
    return join(parts)


def _placements(document: Document, index: int, parent: Floats) -> Iterator[tuple[int, Floats]]:
    """Each mesh at or under a node, with its (4, 4) matrix."""
    node = document.tables["nodes"][index]
    matrix = parent @ _matrix(node)
    if "mesh" in node:
        for instance in _instances(document, node):
            yield node["mesh"], matrix @ _matrix(instance)
    for child in node.get("children", ()):
        yield from _placements(document, child, matrix)


def _instances(document: Document, node: Json) -> list[Json]:
    accessors = instance_accessors(node)
    names = [name for name in ("TRANSLATION", "ROTATION", "SCALE") if name in accessors]
    rows = zip(*(document.array(accessors[name]) for name in names), strict=True)
    return [dict(zip(map(str.lower, names), row, strict=True)) for row in rows] or [{}]


def _matrix(node: Json) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], dtype=float).reshape(4, 4).T
    matrix = np.eye(4)
    matrix[:3, :3] = _rotation(node.get("rotation", (0, 0, 0, 1))) * node.get("scale", 1)
    matrix[:3, 3] = node.get("translation", 0)
    return matrix


def _rotation(quaternion: Sequence[float]) -> Floats:
    x, y, z, w = unit(np.array(quaternion, dtype=float))
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def _primitive(document: Document, primitive: Json) -> Mesh:
    arrays = {name: document.array(index) for name, index in primitive["attributes"].items()}
    vertices = arrays["POSITION"]
    order = np.arange(len(vertices))
    if "indices" in primitive:
        order = document.array(primitive["indices"])[:, 0].astype(int)
    if order.max(initial=-1) >= len(vertices):
        raise InputError("a face uses a vertex that the file does not have")
    corners = _triangles(order, primitive.get("mode", TRIANGLES)).ravel()
    uvs = {
        name: arrays[f"TEXCOORD_{number}"][corners] * (1, -1) + (0, 1)
        for number, name in enumerate(UV_MAPS)
        if f"TEXCOORD_{number}" in arrays
    }
    colors = {}
    if "COLOR_0" in arrays:
        colors[COLORS] = np.c_[arrays["COLOR_0"], np.ones(len(vertices))][corners, :4]
    count = len(corners) // 3
    return Mesh(
        vertices,
        corners,
        np.full(count, 3),
        np.zeros(count, dtype=int),
        (document.material(primitive.get("material")),),
        arrays["NORMAL"][corners] if "NORMAL" in arrays else None,
        uvs,
        colors,
    )


def _triangles(order: Ints, mode: int) -> Ints:
    if mode == TRIANGLES:
        return order.reshape(-1, 3)
    at = np.arange(len(order) - 2)
    if mode == STRIP:
        return order[np.stack([at, at + 1 + at % 2, at + 2 - at % 2], axis=1)]
    return order[np.stack([0 * at, at + 1, at + 2], axis=1)]
