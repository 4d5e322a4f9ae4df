"""Taking a target's layers over to a result's faces, by where each corner came from."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import Bools, Ints, rows
from ...algorithm.geometry.mesh import UNTAGGED
from ..convert.layers import KEY, WEIGHT, Layer, Layers
from ..models.reading import Model
from .splitting import Patch

BLENDED = {"FLOAT", "FLOAT2", "FLOAT_VECTOR", "FLOAT_COLOR", "BYTE_COLOR", WEIGHT, KEY}
"""Any other kind of value is that of the nearest corner."""
SAME_VALUES = 1e-4


class TargetLayers:
    """The layers of all of a model's objects, in the order of `model.mesh`. They are zero on
    an object that lacks them, and on instances."""

    def __init__(self, model: Model, members: Sequence[Layers]) -> None:
        self.model, self.members = model, members
        counts = [np.sum([_sizes(mesh) for mesh, _ in e] or [(0, 0, 0)], 0) for e in model.placed]
        self._starts = np.cumsum([[0] * 3, *counts], axis=0)

    def values(self, layer: Layer) -> np.ndarray:
        """A key's offsets are in the root's coordinates."""
        having = {t: e.values[layer] for t, e in enumerate(self.members) if layer in e.values}
        if layer.domain == "EDGE":
            starts = np.cumsum([0, *(len(each.edges) for each in self.members)])
        else:
            starts = self._starts[:, ("POINT", "FACE", "CORNER").index(layer.domain)]
        sample = next(iter(having.values()))
        whole = np.zeros((starts[-1], sample.shape[1]), dtype=sample.dtype)
        for tag, own in having.items():
            linear = self.model.matrices[tag][:3, :3]
            if layer.kind == KEY:
                own = own @ linear.T
            elif layer.domain == "CORNER" and np.linalg.det(linear) < 0:
                own = own[_rewound_order(self.model.placed[tag][0][0])]
            whole[starts[tag] : starts[tag] + len(own)] = own
        return whole

    def edges_between(self, one: Ints, other: Ints) -> Ints:
        """For pairs of vertices, -1 where there is none."""
        keys, order = self._edge_keys
        wanted = self._key(one, other)
        places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        return np.where(keys[places] == wanted, order[places], -1)

    @cached_property
    def _edge_keys(self) -> tuple[Ints, Ints]:
        edges = (
            e.edges + start for e, start in zip(self.members, self._starts[:, 0], strict=False)
        )
        keys = np.append(self._key(*np.concatenate(list(edges)).T), -1)
        order = np.argsort(keys)
        return keys[order], order

    def _key(self, one: Ints, other: Ints) -> Ints:
        return np.minimum(one, other) * len(self.model.mesh.vertices) + np.maximum(one, other)


class Carrier:
    """For one patch, which belongs to the model's object number `tag`."""

    def __init__(self, target: TargetLayers, patch: Patch, tag: int) -> None:
        self._target, self._origins, self._tag = target, patch.origins, tag
        self.mesh = patch.mesh
        self.own_faces: Bools = np.asarray(patch.mesh.face_tags) != UNTAGGED
        self._is_own = self.own_faces[patch.mesh.corner_faces]

    @cached_property
    def layers(self) -> list[Layer]:
        """Its object's, and the vertex groups of any other that it has replaced a part of."""
        tags = np.asarray(self._target.model.mesh.face_tags)[self._origins.faces]
        others = (self._target.members[tag] for tag in np.flatnonzero(np.bincount(tags)))
        weights = (layer for each in others for layer in each.values if layer.kind == WEIGHT)
        return list(dict.fromkeys([*self._target.members[self._tag].values, *weights]))

    def is_of_look(self, layer: Layer) -> bool:
        """The algorithm has carried these itself. A vertex group or a key may have the name too."""
        named = layer.name in self.mesh.uvs or layer.name in self.mesh.colors
        return named and layer.kind not in (WEIGHT, KEY)

    def unweld(self) -> None:
        """Parts vertices that the analysis has joined though their values differ, as where a
        drawer touches its chest."""
        layers = [each for each in self.layers if each.domain == "POINT"]
        if not layers:
            return
        random, mesh = np.random.default_rng(0), self.mesh
        signs = sum(v @ (1 + random.random(v.shape[1])) for v in map(self._target.values, layers))
        exact = np.flatnonzero(self._is_own & (self._origins.weights[:, 0] == 1))
        signs = np.nan_to_num(signs)[self._sources[exact, 0]]
        leading = np.zeros(len(mesh.vertices))
        leading[mesh.corners[exact]] = signs
        apart = np.abs(signs - leading[mesh.corners[exact]]) > SAME_VALUES
        pairs = np.column_stack([mesh.corners[exact[apart]], signs[apart].round(4)])
        if len(pairs):
            new, numbers = np.unique(pairs, axis=0, return_inverse=True)
            corners = mesh.corners.copy()
            corners[exact[apart]] = len(mesh.vertices) + numbers.ravel()
            vertices = np.concatenate([mesh.vertices, mesh.vertices[new[:, 0].astype(int)]])
            self.mesh = replace(mesh, vertices=vertices, corners=corners)

    def values(self, layer: Layer) -> np.ndarray:
        """For any domain but edges."""
        values = self._target.values(layer)
        if layer.domain == "FACE":
            return values[self._origins.faces]
        sources, weights = self._origins.corners, self._origins.weights
        if layer.domain == "POINT":
            sources, weights = rows(self._sources, self.spokesmen), rows(weights, self.spokesmen)
        if layer.kind not in BLENDED:
            return values[sources[:, 0]]
        blended = np.einsum("ck,ckd->cd", weights, values[sources])
        if layer.kind == KEY:
            return blended @ np.linalg.inv(self._target.model.matrices[self._tag][:3, :3]).T
        return blended

    def edge_values(self, layer: Layer, edges: Ints) -> np.ndarray:
        """`edges` are as `source_edges` gave them. A new one has zero."""
        values = self._target.values(layer)
        return np.where(edges[:, None] >= 0, values[edges.clip(0, len(values) - 1)], 0).astype(
            values.dtype
        )

    def source_edges(self, corner_edges: Ints, count: int) -> Ints:
        """(count,) the target's edge that each edge is a piece of, or -1.

        `corner_edges` (C,) is the edge that leads from each corner to the next.
        """
        sources = np.where(self._origins.weights > 0, self._sources, self._sources[:, :1])
        first, second, _ = sources.T
        following = self.mesh.next_corners
        low, high = np.minimum(first, second), np.maximum(first, second)
        low, high = np.minimum(low, low[following]), np.maximum(high, high[following])
        inside = self._origins.weights[:, 2] > 0
        on_it = self._is_own & ~inside & ~inside[following]
        for end in (first, second, first[following], second[following]):
            on_it &= (end == low) | (end == high)
        found = np.full(count, -1)
        edges = self._target.edges_between(low[on_it], high[on_it])
        found[corner_edges[on_it][edges >= 0]] = edges[edges >= 0]
        return found

    @cached_property
    def spokesmen(self) -> Ints:
        """(V,) a corner of each vertex, on one of the target's own faces where there is one."""
        chosen = np.zeros(len(self.mesh.vertices), dtype=int)
        exact = self._is_own & (self._origins.weights[:, 0] == 1)
        for among in (np.ones(len(exact), dtype=bool), self._is_own, exact):
            chosen[self.mesh.corners[among]] = np.flatnonzero(among)
        return chosen

    @cached_property
    def _sources(self) -> Ints:
        """(C, 3) the target's vertices that each corner is a blend of."""
        return self._target.model.mesh.corners[self._origins.corners]


def _sizes(mesh: Mesh) -> tuple[int, int, int]:
    return len(mesh.vertices), mesh.face_count, len(mesh.corners)


def _rewound_order(mesh: Mesh) -> Ints:
    numbered = replace(mesh.bare(), corners=np.arange(len(mesh.corners)))
    return numbered.rewound(np.ones(mesh.face_count, dtype=bool)).corners
