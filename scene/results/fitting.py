"""Finding the cage that Subdivision Surface takes through given points."""

from dataclasses import dataclass, replace

import bpy
import numpy as np
from bpy.types import Object

from ...algorithm import Mesh
from ...algorithm.assembly.game.linking import size_of
from ...algorithm.geometry.arrays import (
    Bools,
    Floats,
    Ints,
    dots,
    marked,
    sum_by,
    unit,
)
from ..convert.cages import probing
from ..convert.layers import Layer, attribute_values, write_layer
from ..convert.meshes import read_data, write_faces, write_layers
from ..convert.surfaces import look_up
from ..datablocks import Scratch
from ..jobs.job import BUSY, Steps
from .filling import CREASE, FLAT
from .lenders import VERTEX_CREASE

SHARP = Layer("sharp_edge", "BOOLEAN", "EDGE")
SETTLED = 5e-4
"""Of a part's size, and of a UV map's."""
ROUNDS, STRIDE = 5, 1.3
"""A vertex of a cage pulls the surface only part of its way, so it is moved by more than it
misses, and several times."""


@dataclass(frozen=True, eq=False)
class Marks:
    """A cage's `creases` and `is_sharp` are (n,) for the edges between `ends` (n, 2)."""

    ends: Ints
    creases: Floats
    is_sharp: Bools
    vertex_creases: Floats
    is_flat: Bools

    @property
    def is_creased(self) -> Bools:
        """(V,) which vertices are on a full crease."""
        return marked(self.ends[self.creases == 1], len(self.vertex_creases))

    def write(self, data: bpy.types.Mesh) -> None:
        weights = [len(data.vertices), 1]
        edges = attribute_values(data.attributes[".edge_verts"]).astype(int)
        found = look_up(edges @ weights, self.ends @ weights)
        on_edges = {CREASE: self.creases, SHARP: self.is_sharp}
        layers = {layer: np.append(values, 0)[found] for layer, values in on_edges.items()}
        for layer, values in {
            **layers,
            VERTEX_CREASE: self.vertex_creases,
            FLAT: self.is_flat,
        }.items():
            if values.any() or layer.name in data.attributes:
                write_layer(data, layer, values)


def fitting(
    scratch: Scratch, smoother: int, goal: Mesh, start: Floats, marks: Marks, sliding: Bools
) -> Steps[tuple[Mesh, Mesh]]:
    """A cage, begun at the vertices `start`, whose corners end up with the places and UVs of the
    `goal`'s; and what it makes. Only the `sliding` (V,) vertices move along the surface."""
    nearer = replace(goal, vertices=start, normals=None)
    for _ in range(ROUNDS):
        yield BUSY
        cage, made = nearer, _subdivided(scratch.object(smoother), nearer, marks)
        nearer = _nearer(cage, made, goal, sliding)
        steps = [np.abs(uvs - cage.uvs[name]).max() for name, uvs in nearer.uvs.items()]
        if max([*steps, np.abs(nearer.vertices - cage.vertices).max() / size_of(goal)]) < SETTLED:
            break
    return cage, made.bare()


def _subdivided(smoother: Object, cage: Mesh, marks: Marks) -> Mesh:
    data = bpy.data.meshes.new("Cage")
    try:
        data.vertices.add(len(cage.vertices))
        write_faces(data, cage)
        write_layers(data, cage)
        marks.write(data)
        with probing(smoother, data) as (depsgraph, probe):
            return read_data(probe.evaluated_get(depsgraph).data)
    finally:
        bpy.data.meshes.remove(data)


def _nearer(cage: Mesh, made: Mesh, goal: Mesh, sliding: Bools) -> Mesh:
    """Subdivision lists the cage's vertices first, and its faces in the cage's order."""
    count = len(cage.vertices)
    kept, base = np.flatnonzero(made.corners < count), cage.corner_faces * count
    kept = kept[look_up(base + cage.corners, base + made.corners[kept])]
    normals = unit(sum_by(cage.corners, made.face_normals[made.corner_faces[kept]], count))
    misses = goal.vertices - made.vertices[:count]
    misses = np.where(sliding[:, None], misses, dots(misses, normals)[:, None] * normals)
    return replace(
        cage,
        vertices=cage.vertices + STRIDE * misses,
        uvs={n: uvs + goal.uvs[n] - made.uvs[n][kept] for n, uvs in cage.uvs.items()},
    )
