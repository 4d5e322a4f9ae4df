"""Plane cuts through faces, and the regions of a mesh that they bound."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from .arrays import Bools, Floats, Ints, rows, runs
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


def behind(points: Floats, normals: Floats, axis: int) -> Floats:
    """(n,) one coordinate of points on a surface; those that face along it are a hair inside."""
    facing = normals[:, axis]
    return points[:, axis] - 2 * ON_PLANE * facing * (np.abs(facing) > 0.999)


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
        inside = self.clipped[faces]
        for axis in np.flatnonzero(np.isfinite(self.box).any(axis=0)):
            places = behind(points, normals, axis)
            inside &= (places >= self.box[0, axis]) & (places < self.box[1, axis])
        return self.whole[faces] | inside

    def select(self, faces: Bools) -> "Region":
        """The same region of `mesh.select(faces)`."""
        return Region(self.whole[faces], self.clipped[faces], self.box)

    def reach(self, mesh: Mesh) -> Bools:
        """(F,) the faces that may have some part inside."""
        near = self.clipped.copy()
        for side, axis in zip(*np.nonzero(np.isfinite(self.box)), strict=True):
            inward = (mesh.vertices[:, axis] - self.box[side, axis]) * (1 - 2 * side)
            near &= mesh.any_corner((inward > -3 * ON_PLANE)[mesh.corners])
        return self.whole | near


def split(mesh: Mesh, plane: Plane, among: Bools) -> tuple[Mesh, Ints]:
    """Cut the faces `among` (F,) that cross a plane in two; also each new face's old number."""
    axis, value = plane
    heights = mesh.vertices[:, axis] - value
    sides = ((heights > ON_PLANE).astype(np.int8) - (heights < -ON_PLANE))[mesh.corners]
    crossing = among & mesh.any_corner(sides > 0) & mesh.any_corner(sides < 0)
    if not crossing.any():
        return mesh, np.arange(mesh.face_count)
    # Only a convex face is sure to fall into two halves.
    tangled = crossing & (mesh.face_sizes > 3)
    if tangled.any():
        tangled[tangled] = mesh.bare().select(tangled).concave
    if tangled.any():
        tiled = mesh.triangle_faces[tangled[mesh.triangle_faces]]
        parents = np.append(np.flatnonzero(~tangled), tiled)
        halves, tiles = split(mesh.triangulated(tangled), plane, among[parents])
        return halves, parents[tiles]
    return _halved(mesh, crossing, heights, sides)


def _halved(mesh: Mesh, crossing: Bools, heights: Floats, sides: Ints) -> tuple[Mesh, Ints]:
    """The other faces, then the lower halves, then the upper. `sides` (C,) are -1, 0 or 1."""
    cut, count = np.flatnonzero(crossing), len(mesh.corners)
    own = runs(mesh.face_starts[cut], mesh.face_sizes[cut])
    crossed = sides[own] * sides[mesh.next_corners[own]] < 0
    start, end = own[crossed], mesh.next_corners[own[crossed]]
    ends = np.stack([mesh.corners[start], mesh.corners[end]]).astype(np.int64)
    keys = ends.min(axis=0) * len(mesh.vertices) + ends.max(axis=0)
    _, firsts, edges = np.unique(keys, return_index=True, return_inverse=True)
    share = (heights[ends[0]] / (heights[ends[0]] - heights[ends[1]]))[:, None]

    # Each corner offers itself, then the point where its edge crosses.
    offers = np.stack([own, count + np.cumsum(crossed) - 1], axis=1)
    taken = [np.stack([half, crossed], axis=1) for half in (sides[own] <= 0, sides[own] >= 0)]
    picked = np.concatenate(
        [np.flatnonzero(~crossing[mesh.corner_faces]), *(offers[t] for t in taken)]
    )
    starts = np.cumsum(mesh.face_sizes[cut]) - mesh.face_sizes[cut]
    sizes = [np.add.reduceat(half.sum(axis=1), starts) for half in taken]
    parents = np.concatenate([np.flatnonzero(~crossing), cut, cut])

    def blended(values: Floats, first: Ints, second: Ints) -> Floats:
        return values[first] * (1 - share) + values[second] * share

    return mesh.rebuilt(
        np.concatenate([mesh.vertices, blended(mesh.vertices, *ends)[firsts]]),
        np.concatenate([mesh.corners, len(mesh.vertices) + edges])[picked],
        np.concatenate([mesh.face_sizes[~crossing], *sizes]),
        parents,
        lambda values: rows(np.concatenate([values, blended(values, start, end)]), picked),
    ), parents


def divide(mesh: Mesh, regions: Sequence[Region]) -> tuple[Mesh, Ints, Bools]:
    """`mesh` cut along the regions' planes, each face's old number, and which are in a region."""
    parents = np.arange(mesh.face_count)
    for plane in _planes(regions):
        among = np.any([each.clipped for each in regions if plane in each.planes], axis=0)
        mesh, halves = split(mesh, plane, among[parents])
        parents = parents[halves]
    inside = np.zeros(mesh.face_count, dtype=bool)
    for region in regions:
        if region.planes:
            inside |= region.holds(parents, mesh.face_centers, mesh.face_normals)
        else:
            inside |= (region.whole | region.clipped)[parents]
    return mesh, parents, inside


def _planes(regions: Sequence[Region]) -> list[Plane]:
    return list(dict.fromkeys(plane for region in regions for plane in region.planes))


def extract(
    mesh: Mesh, regions: Sequence[Region], keep_inside: bool, cap: Material | None = None
) -> Mesh:
    """What is in the regions, or what is in none, with the ends that this opens closed."""
    if keep_inside and regions:
        near = mesh.grown(np.any([region.reach(mesh) for region in regions], axis=0))
        if near.mean() < 0.7:
            mesh, regions = mesh.select(near), [region.select(near) for region in regions]
    divided, _, inside = divide(mesh, regions)
    kept = inside == keep_inside
    opened = _opened(divided, kept)[kept[divided.corner_faces]]
    piece = divided.select(kept)
    loops = []
    for axis, value in _planes(regions):
        on_plane = (np.abs(piece.vertices[:, axis] - value) <= 2 * ON_PLANE)[piece.corners]
        along = opened & on_plane & on_plane[piece.next_corners]
        loops += chains(piece, np.flatnonzero(along))
        opened &= ~along
    return with_caps(piece, cap_faces(piece, loops + chains(piece, np.flatnonzero(opened))), cap)


def _opened(mesh: Mesh, kept: Bools) -> Bools:
    """(C,) the corners whose edge is open only once all but the `kept` faces (F,) are gone."""
    border = mesh.any_corner((mesh.vertices_of(kept) & mesh.vertices_of(~kept))[mesh.corners])
    opened = border[mesh.corner_faces]
    if border.any():
        strip = mesh.bare().select(border)
        opened[opened] = unpaired(strip, kept[border]) & ~unpaired(strip)
    return opened


def clip(mesh: Mesh, box: Floats) -> Mesh:
    """What lies inside `box` (2, 3), left open."""
    near = mesh.select(Region.in_box(mesh, box).reach(mesh))
    divided, _, inside = divide(near, [Region.in_box(near, box)])
    return divided.select(inside)
