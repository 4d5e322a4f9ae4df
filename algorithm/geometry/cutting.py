"""Plane cuts through faces, and the regions of a mesh that they bound."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from .arrays import Bools, Floats, Ints
from .caps import cap_faces, with_caps
from .material import Material
from .mesh import Mesh
from .topology import chains, unpaired

ON_PLANE = 1e-4
"""A vertex this near a plane, in a mesh of unit size, lies on it."""

Plane = tuple[int, float]
"""An axis, and where along it."""


def slab(axis: int = 2, low: float = -np.inf, high: float = np.inf) -> Floats:
    """(2, 3) a box that is bounded along one axis at most."""
    box = np.array([[-np.inf] * 3, [np.inf] * 3])
    box[:, axis] = low, high
    return box


@dataclass(frozen=True, eq=False)
class Region:
    """What lies inside `box` (2, 3) of the `clipped` faces (F,), and all of the `whole` ones."""

    whole: Bools
    clipped: Bools
    box: Floats = field(default_factory=slab)

    @classmethod
    def of_faces(cls, faces: Bools) -> "Region":
        return cls(faces, np.zeros_like(faces))

    @classmethod
    def in_box(cls, mesh: Mesh, box: Floats) -> "Region":
        return cls(np.zeros(mesh.face_count, bool), np.ones(mesh.face_count, bool), box)

    @property
    def planes(self) -> list[Plane]:
        sides, axes = np.nonzero(np.isfinite(self.box))
        return [(int(axis), self.box[side, axis]) for side, axis in zip(sides, axes, strict=True)]

    def within(self, faces: Bools) -> "Region":
        return Region(self.whole & faces, self.clipped & faces, self.box)

    def holds(self, faces: Ints, points: Floats, normals: Floats) -> Bools:
        """(n,) which points on `faces` are inside. One on a plane goes with the solid behind it."""
        behind = points - 2 * ON_PLANE * normals * (np.abs(normals) > 0.999)
        inside = ((behind >= self.box[0]) & (behind < self.box[1])).all(axis=1)
        return self.whole[faces] | (self.clipped[faces] & inside)


def split(mesh: Mesh, plane: Plane, among: Bools) -> tuple[Mesh, Ints]:
    """Cut the faces `among` (F,) that cross a plane in two; also each new face's old number."""
    axis, value = plane
    heights = mesh.vertices[:, axis] - value
    sides = (np.sign(heights) * (np.abs(heights) > ON_PLANE))[mesh.corners]
    crossing = among & mesh.any_corner(sides > 0) & mesh.any_corner(sides < 0)
    if not crossing.any():
        return mesh, np.arange(mesh.face_count)
    crossed = (sides * sides[mesh.next_corners] < 0) & crossing[mesh.corner_faces]
    # Only a convex face is sure to fall into two halves.
    tangled = crossing & mesh.concave
    if tangled.any():
        tiled = mesh.triangle_faces[tangled[mesh.triangle_faces]]
        parents = np.append(np.flatnonzero(~tangled), tiled)
        halves, tiles = split(mesh.triangulated(tangled), plane, among[parents])
        return halves, parents[tiles]

    start, end = np.flatnonzero(crossed), mesh.next_corners[crossed]
    ends = np.sort(np.stack([mesh.corners[start], mesh.corners[end]]), axis=0).astype(np.int64)
    _, firsts, edges = np.unique(
        ends[0] * len(mesh.vertices) + ends[1], return_index=True, return_inverse=True
    )
    near, far = heights[mesh.corners[start]], heights[mesh.corners[end]]
    share = (near / (near - far))[:, None]

    def extended(values: Floats) -> Floats:
        return np.concatenate([values, values[start] * (1 - share) + values[end] * share])

    # Each corner offers itself, then the point where its edge crosses.
    count = len(mesh.corners)
    offers = np.stack([np.arange(count), count + np.cumsum(crossed) - 1], axis=1)
    cut = crossing[mesh.corner_faces]
    halves_taken = [
        np.stack([~cut | (sides <= 0), crossed], axis=1),
        np.stack([cut & (sides >= 0), crossed], axis=1),
    ]
    picked = np.concatenate([offers[taken] for taken in halves_taken])
    sizes = np.concatenate([np.bincount(mesh.corner_faces, t.sum(axis=1)) for t in halves_taken])
    parents = np.flatnonzero(sizes) % mesh.face_count
    return mesh.rebuilt(
        np.concatenate([mesh.vertices, extended(mesh.points)[count + firsts]]),
        np.concatenate([mesh.corners, len(mesh.vertices) + edges])[picked],
        sizes[sizes > 0].astype(int),
        parents,
        lambda values: extended(values)[picked],
    ), parents


def divide(mesh: Mesh, regions: Sequence[Region]) -> tuple[Mesh, Ints, Bools]:
    """`mesh` cut along the regions' planes, each face's old number, and which are in a region."""
    parents = np.arange(mesh.face_count)
    for region in regions:
        for plane in region.planes:
            mesh, halves = split(mesh, plane, region.clipped[parents])
            parents = parents[halves]
    inside = np.zeros(mesh.face_count, dtype=bool)
    for region in regions:
        inside |= region.holds(parents, mesh.face_centers, mesh.face_normals)
    return mesh, parents, inside


def extract(
    mesh: Mesh, regions: Sequence[Region], keep_inside: bool, cap: Material | None = None
) -> Mesh:
    """What is in the regions, or what is in none, with the ends that this opens closed."""
    divided, _, inside = divide(mesh, regions)
    kept = inside == keep_inside
    opened = (unpaired(divided, kept) & ~unpaired(divided))[kept[divided.corner_faces]]
    piece = divided.select(kept)
    loops = []
    for axis, value in dict.fromkeys(plane for region in regions for plane in region.planes):
        on_plane = np.abs(piece.points[:, axis] - value) <= 2 * ON_PLANE
        along = opened & on_plane & on_plane[piece.next_corners]
        loops += chains(piece, np.flatnonzero(along))
        opened &= ~along
    return with_caps(piece, cap_faces(piece, loops + chains(piece, np.flatnonzero(opened))), cap)


def clip(mesh: Mesh, box: Floats) -> Mesh:
    """What lies inside `box` (2, 3), left open."""
    divided, _, inside = divide(mesh, [Region.in_box(mesh, box)])
    return divided.select(inside)
