"""A target's cage under Mirror, Bevel or Subdivision, and ways to take faces from it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import bpy
import numpy as np
from bpy.types import Object

from ...algorithm import Mesh
from ...algorithm.assembly.game.linking import islands
from ...algorithm.geometry.arrays import TINY, Bools, Floats, Ints, dots, norms, rows, runs
from ..convert.cages import traced
from ..convert.meshes import positions, read_data
from ..convert.modifiers import OFF, set_values
from ..convert.surfaces import least_of_each
from ..convert.transforms import world_matrix
from ..datablocks import loose_copy
from .fidelity import TOLERANCE

MOST_PAIRS = 50_000


@dataclass(frozen=True, eq=False)
class BlockOut:
    """An object's `cage`, the `fine` mesh that its modifiers make, and the cage's face that each
    fine one comes from, `owners` (F,). `pinned` (V, 3, 3) projects a vertex's move onto the
    mirror planes that it lies in. All is in the object's coordinates."""

    cage: Mesh
    fine: Mesh
    owners: Ints
    pinned: Floats

    @classmethod
    def of(cls, proxy: Object, face_count: int) -> "BlockOut | None":
        """None unless its modifiers lead from the cage to those so many faces that were read."""
        found = traced(proxy, proxy.data)
        if found is None or found[0].face_count != face_count:
            return None
        cage = replace(read_data(proxy.data), vertices=_mixed(proxy))
        return cls(cage, *found, _pinned(proxy, cage.vertices))

    def around(self, mesh: Mesh, owners: Ints) -> tuple[Ints, Ints]:
        """Each vertex of the cage, paired with the corners of `mesh` that its faces own: one to a
        place, and only some of them on a huge n-gon."""
        faces = owners[mesh.corner_faces]
        corners = np.unique(faces * len(mesh.vertices) + mesh.corners, return_index=True)[1]
        corners = corners[faces[corners] >= 0]
        pairs = np.bincount(faces[corners], minlength=self.cage.face_count) * self.cage.face_sizes
        corners = corners[np.arange(len(corners)) % (1 + pairs // MOST_PAIRS)[faces[corners]] == 0]
        faces = faces[corners]
        sizes = self.cage.face_sizes[faces]
        return self.cage.corners[runs(self.cage.face_starts[faces], sizes)], corners.repeat(sizes)

    def nearest(self, pairs: tuple[Ints, Ints], points: Floats) -> Floats:
        """(V, 3) of the corners' `points` (C, 3) that are `around` each vertex, or infinite."""
        vertices, near = pairs[0], rows(points, pairs[1])
        gaps = norms(near - rows(self.cage.vertices, vertices))
        best = least_of_each(vertices, gaps, len(self.cage.vertices))
        return np.vstack([near, [np.inf] * 3])[best]

    @cached_property
    def anchors(self) -> Floats:
        """(V, 3) the fine mesh's point for each vertex."""
        return self.nearest(self.around(self.fine, self.owners), self.fine.points)


@dataclass(frozen=True, eq=False)
class Remodelling:
    """The faces that are `kept` (F,), and where the vertices are before any warp, `starts` (V, 3).
    The holes that this opens may be `capped`."""

    kept: Bools
    starts: Floats
    capped: bool


def remodellings(block_out: BlockOut, left: Bools, nearest: Floats) -> Iterator[Remodelling]:
    """The simplest first. Of the fine faces some are `left` (F,), and their points are `nearest`
    (V, 3) to the cage's vertices. What a joint buries may be gone, though its box stays."""
    cage, known = block_out.cage, block_out.owners >= 0
    owners, areas = block_out.owners[known], block_out.fine.face_areas[known]
    had, has = (np.bincount(owners, e, cage.face_count) for e in (areas, areas * left[known]))
    boxes = islands(cage, cage.corners)
    idle = np.bincount(boxes, had)[boxes] == 0
    whole = idle | (np.bincount(boxes, has)[boxes] > 0)
    touched, mostly = (whole & ((has > share * had) | (had == 0)) for share in (0, 0.5))
    tried = []
    for kept, starts, capped in (
        (whole, cage.vertices, False),
        (mostly, cage.vertices, True),
        (touched, _slid(block_out, touched, nearest), True),
        (mostly, cage.vertices, False),
    ):
        key = kept.tobytes(), starts.tobytes(), capped and (kept != whole).any()
        if key not in tried:
            tried.append(key)
            yield Remodelling(kept, starts, capped)


def _slid(block_out: BlockOut, kept: Bools, nearest: Floats) -> Floats:
    """(V, 3) the cage's vertices. Those that have been cut off slide up an edge to the cut."""
    cage = block_out.cage
    before, now = (norms(each - cage.vertices) for each in (block_out.anchors, nearest))
    lost = np.isfinite(now) & (now > before + TOLERANCE * norms(np.ptp(cage.bounds, axis=0)))
    edges = np.array([cage.corners, cage.corners[cage.next_corners]])[:, kept[cage.corner_faces]]
    own, other = (
        each[lost[np.append(*edges)]] for each in (np.append(*edges), np.append(*edges[::-1]))
    )
    start, along = cage.vertices[own], cage.vertices[other] - cage.vertices[own]
    shares = (dots(nearest[own] - start, along) / dots(along, along).clip(TINY)).clip(0, 1)
    places = start + shares[:, None] * along
    best = least_of_each(own, norms(places - nearest[own]), len(cage.vertices))
    starts = cage.vertices.copy()
    starts[best >= 0] = places[best[best >= 0]]
    return starts


def _mixed(proxy: Object) -> Floats:
    """(V, 3) its vertices, as its shape keys have them."""
    if not proxy.data.shape_keys:
        return positions(proxy.data.vertices)
    bare = loose_copy(proxy, "Bare")
    set_values(bare, dict.fromkeys(bare.modifiers.keys(), OFF))
    found = traced(bare, proxy.data)
    bpy.data.objects.remove(bare)
    assert found
    return found[0].vertices


def _pinned(proxy: Object, vertices: Floats) -> Floats:
    """Or the halves would come apart by a hair."""
    pinned = np.tile(np.eye(3), (len(vertices), 1, 1))
    for each in (e for e in proxy.modifiers if e.type == "MIRROR"):
        to_mirror = np.linalg.pinv(world_matrix(each.mirror_object or proxy)) @ world_matrix(proxy)
        for plane in to_mirror[:3][list(each.use_axis)]:
            normal = plane[:3]
            on_it = np.abs(vertices @ normal + plane[3]) <= each.merge_threshold
            pinned[on_it] -= np.outer(normal, normal) / (normal @ normal + TINY)
    return pinned
