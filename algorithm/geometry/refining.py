"""Edge loops where a curve needs them: many cuts at once, through some faces only."""

from dataclasses import dataclass

import numpy as np

from .arrays import Bools, Floats, Ints, runs
from .cutting import ON_PLANE
from .mesh import Mesh
from .topology import edge_numbers

FINE_ENOUGH = 0.004
"""A face that is narrower across the cuts follows a curve without them."""


@dataclass(frozen=True, eq=False)
class Parallels:
    """Planes across `axis`, at the ascending `levels`."""

    axis: int
    levels: Floats

    widest = np.inf

    def measure(self, mesh: Mesh) -> tuple[Floats, Floats]:
        """(C,) where each corner is among the levels, and (C,) the length of one unit there."""
        return mesh.points[:, self.axis], np.ones(len(mesh.corners))

    def heights(self, points: Floats, which: Ints) -> Floats:
        """(n,) of each point over one plane each."""
        return points[:, self.axis] - self.levels[which]


@dataclass(frozen=True, eq=False)
class Spokes:
    """Upright half planes that leave `center` (2,) at `angles`, in radians from +X."""

    center: Floats
    angles: Floats

    widest = 0.99 * np.pi
    """A face that spans more holds the center, and stays whole."""

    @property
    def levels(self) -> Floats:
        once = np.unique((self.angles % (2 * np.pi)).round(6))
        return np.concatenate([once + turn * 2 * np.pi for turn in (-1, 0, 1)])

    def measure(self, mesh: Mesh) -> tuple[Floats, Floats]:
        spokes, middles = (
            (points[:, :2] - self.center) @ [1, 1j] for points in (mesh.points, mesh.face_centers)
        )
        middles = middles[mesh.corner_faces]
        return np.angle(middles) + np.angle(spokes * middles.conj()), np.abs(spokes)

    def heights(self, points: Floats, which: Ints) -> Floats:
        return ((points[:, :2] - self.center) @ [1, 1j] * np.exp(-1j * self.levels[which])).imag


Knives = Parallels | Spokes


def refined(mesh: Mesh, knives: Knives, among: Bools) -> tuple[Mesh, Ints]:
    """`mesh` with the faces `among` (F,) cut into strips, and each new face's old number.

    Their neighbors gain the new vertices as corners, so no crack opens when those move.
    """
    values, units = knives.measure(mesh)
    low, high = face_ranges(mesh, values)
    among = among & ((high - low) * face_ranges(mesh, units)[1] > FINE_ENOUGH)
    among &= high - low < knives.widest
    among &= np.searchsorted(knives.levels, low) < np.searchsorted(knives.levels, high)
    parents = np.arange(mesh.face_count)
    if not among.any():
        return mesh, parents
    tangled = among & mesh.concave  # Only a convex face is sure to fall into strips.
    if tangled.any():
        parents = np.append(parents[~tangled], mesh.triangle_faces[tangled[mesh.triangle_faces]])
        mesh, among = mesh.triangulated(tangled), among[parents]
    mesh, strips = _in_strips(_with_crossings(mesh, knives, among), knives, among)
    return mesh, parents[strips]


def face_ranges(mesh: Mesh, values: Floats) -> tuple[Floats, Floats]:
    """The least and the most of a corner value (C, ...) in each face."""
    starts = mesh.face_starts
    return np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)


def _strips_of(mesh: Mesh, knives: Knives) -> tuple[Ints, Ints]:
    """(C,) each: the lower and the upper strip of a corner, which differ if it is on a cut."""
    values, units = knives.measure(mesh)
    # Only the center of spokes may be on several cuts.
    slack = np.minimum(ON_PLANE / units.clip(1e-9), np.diff(knives.levels).min(initial=1) / 3)
    slack[units < ON_PLANE] = np.inf
    lower, upper = np.searchsorted(knives.levels, [values - slack, values + slack])
    return lower, upper


def _with_crossings(mesh: Mesh, knives: Knives, among: Bools) -> Mesh:
    """The same faces, with a corner wherever an edge of those `among` them meets a cut."""
    edges, following = edge_numbers(mesh), mesh.next_corners
    leaders = np.flatnonzero(among[mesh.corner_faces])
    leaders = leaders[np.unique(edges[leaders], return_index=True)[1]]
    lower, upper = _strips_of(mesh, knives)
    first = np.minimum(upper, upper[following])[leaders]
    counts = (np.maximum(lower, lower[following])[leaders] - first).clip(0)
    cuts, owners = runs(first, counts), np.repeat(leaders, counts)
    starts, ends = mesh.points[owners], mesh.points[following[owners]]
    near, far = knives.heights(starts, cuts), knives.heights(ends, cuts)
    shares = np.divide(near, near - far, out=np.full(len(near), 0.5), where=near != far).clip(0, 1)

    on_edge = np.bincount(edges[owners], minlength=edges.max() + 1)
    added = runs((np.cumsum(on_edge) - on_edge)[edges], on_edge[edges])
    hosts = np.repeat(np.arange(len(edges)), on_edge[edges])
    forward = mesh.corners[hosts] == mesh.corners[owners[added]]
    along = np.append(np.zeros(len(edges)), np.where(forward, shares[added], 1 - shares[added]))
    hosts = np.append(np.arange(len(edges)), hosts)
    order = np.lexsort((along, hosts))
    hosts, weights = hosts[order], along[order, None]
    return mesh.rebuilt(
        np.concatenate([mesh.vertices, starts + shares[:, None] * (ends - starts)]),
        np.append(mesh.corners, len(mesh.vertices) + added)[order],
        np.bincount(mesh.corner_faces[hosts]),
        np.arange(mesh.face_count),
        lambda values: values[hosts] * (1 - weights) + values[following[hosts]] * weights,
    )


def _in_strips(mesh: Mesh, knives: Knives, among: Bools) -> tuple[Mesh, Ints]:
    lower, upper = _strips_of(mesh, knives)
    lowest = np.minimum.reduceat(upper, mesh.face_starts)
    highest = np.where(among, np.maximum.reduceat(lower, mesh.face_starts), 0).clip(lowest)
    lower, upper = np.clip([lower, upper], lowest[mesh.corner_faces], highest[mesh.corner_faces])
    corners = np.repeat(np.arange(len(lower)), upper - lower + 1)
    keys = mesh.corner_faces[corners].astype(np.int64) * (len(knives.levels) + 1)
    keys += runs(lower, upper - lower + 1)
    names, sizes = np.unique(keys, return_counts=True)
    picked = corners[np.argsort(keys, kind="stable")][np.repeat(sizes > 2, sizes)]
    return mesh.from_corners(picked, sizes[sizes > 2]), names[sizes > 2] // (len(knives.levels) + 1)
