"""A glTF primitive's triangles, and the layers of data at their vertices."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ....algorithm import InputError
from ....algorithm.geometry.arrays import Floats, Ints, marked
from ..numbers import finite
from .document import Document
from .scene import STRIP, TRIANGLES

WIDTHS = {
    **{"POSITION": (3,), "NORMAL": (3,), "TANGENT": (3, 4), "TEXCOORD": (2,), "COLOR": (3, 4)},
    **{"JOINTS": (4,), "WEIGHTS": (4,)},
}


class Layer(NamedTuple):
    """An attribute, or what the morph target of that number adds to it."""

    name: str
    morph: int | None = None

    @property
    def kind(self) -> str:
        """Such as "TEXCOORD"; empty for an application's own, whose name starts with "_"."""
        return self.name.partition("_")[0]


Layers = dict[Layer, np.ndarray]
POSITION, NORMAL, TANGENT = Layer("POSITION"), Layer("NORMAL"), Layer("TANGENT")


def numbered(kind: str, among: "Layers | dict[Layer, int]") -> Iterator[Layer]:
    """TEXCOORD_0, TEXCOORD_1 and so on, as far as they go."""
    for number in range(len(among)):
        if (layer := Layer(f"{kind}_{number}")) not in among:
            return
        yield layer


def skin_of(layers: Layers) -> tuple[Floats, Floats] | None:
    """Each vertex's joints and their weights, (n, 4k) each, if there are any."""
    sets = list(zip(numbered("JOINTS", layers), numbered("WEIGHTS", layers), strict=False))
    if not sets:
        return None
    joints, weights = (np.hstack([layers[it] for it in each]) for each in zip(*sets, strict=True))
    return joints, weights


class Surface:
    """The primitive of that `number` in a mesh. Its vertices are those that its triangles use."""

    def __init__(self, document: Document, mesh: int, number: int) -> None:
        self._document, self.number = document, number
        self.primitive = document.tables["meshes"][mesh]["primitives"][number]
        groups = [
            (None, self.primitive["attributes"]),
            *enumerate(self.primitive.get("targets", ())),
        ]
        self.accessors: dict[Layer, int] = {
            Layer(name, morph): index for morph, group in groups for name, index in group.items()
        }

    @property
    def vertex_count(self) -> int:
        return len(self._indexed[0])

    @property
    def corners(self) -> Ints:
        """(3T,) vertex numbers."""
        return self._indexed[1]

    def layer(self, layer: Layer) -> Floats:
        """(V, width). NaN is kept only where something is done about it later."""
        widths = WIDTHS.get(layer.kind, (1, 2, 3, 4, 9, 16))
        if layer.kind == "TANGENT":
            widths = (4,) if layer.morph is None else (3,)
        index = self.accessors[layer]
        values = self._document.shaped(index, layer.name, *widths, rows=self._indexed[0])
        return values if layer == POSITION else finite(values, float(layer.kind == "COLOR"))

    @cached_property
    def _indexed(self) -> tuple[Ints, Ints]:
        """The accessors' rows that are used (V,), and the corners."""
        count = self._document.tables["accessors"][self.accessors[POSITION]]["count"]
        if "indices" in self.primitive:
            order = self._document.shaped(self.primitive["indices"], "indices", 1)[:, 0]
            if not ((order >= 0) & (order < count)).all():
                raise InputError("a face uses a vertex that the file does not have")
        else:
            order = np.arange(count, dtype=float)
        corners = _triangles(order.astype(int), self.primitive.get("mode", TRIANGLES)).ravel()
        if count > len(corners):  # Many primitives may share one long list.
            return np.unique(corners, return_inverse=True)
        used = marked(corners, count)
        return np.flatnonzero(used), (np.cumsum(used) - 1)[corners]


def _triangles(order: Ints, mode: int) -> Ints:
    if mode == TRIANGLES:
        return order[: len(order) // 3 * 3].reshape(-1, 3)
    at = np.arange(len(order) - 2)
    if mode == STRIP:
        return order[np.stack([at, at + 1 + at % 2, at + 2 - at % 2], axis=1)]
    return order[np.stack([0 * at, at + 1, at + 2], axis=1)]
