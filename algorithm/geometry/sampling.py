"""Points spread over a surface, and how much of the outside each one sees."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.spatial import cKDTree

from .arrays import TINY, Bools, Floats, Ints, box_of, norms, rows, unit
from .mesh import Mesh
from .rays import Caster

# Multiples of these fill the unit square evenly, so no random numbers are needed.
_SPREAD = np.array([0.7548776662466927, 0.5698402909980532])
_CLEARANCE = 1e-4


@dataclass(frozen=True, eq=False)
class Samples:
    """points, normals: (n, 3). faces: (n,) where each lies. areas: (n,) what each stands for."""

    points: Floats
    normals: Floats
    faces: Ints
    areas: Floats

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, which: Ints | Bools) -> "Samples":
        which = np.arange(len(self))[which]
        points, normals = rows(self.points, which), rows(self.normals, which)
        return Samples(points, normals, self.faces[which], self.areas[which])

    @cached_property
    def tree(self) -> cKDTree:
        return cKDTree(self.points, balanced_tree=False)

    @cached_property
    def bounds(self) -> Floats:
        return box_of(self.points)

    @cached_property
    def center(self) -> Floats:
        return self.areas @ self.points / self.areas.sum()


@lru_cache(maxsize=32)
def spread(count: int) -> Floats:
    """(count, 2) points that fill the unit square evenly."""
    return (0.5 + np.arange(count)[:, None] * _SPREAD) % 1


def pick(weights: Floats, count: int) -> Ints:
    """(count,) indices, each as often as its weight deserves."""
    totals = np.cumsum(weights)
    return np.searchsorted(totals, (np.arange(count) + 0.5) / count * totals[-1])


def thin(count: int, most: int) -> Ints:
    """At most `most` evenly spaced indices below `count`."""
    return np.arange(min(count, most)) * (count - 1) // max(min(count, most) - 1, 1)


def sample(mesh: Mesh, count: int, density: Floats | None = None) -> Samples:
    """`count` points, by area, or by area times each face's `density` (F,)."""
    boost = np.ones(len(mesh.triangles)) if density is None else density[mesh.triangle_faces]
    weights = boost * norms(mesh.triangle_vectors)
    chosen = pick(weights, count)
    # Most meshes have far fewer triangles than samples, so each is worked out once.
    ends = np.append(np.flatnonzero(chosen[1:] != chosen[:-1]), count - 1)
    used, counts = chosen[ends], np.diff(ends, prepend=-1)
    first, second, third = (rows(mesh.vertices, each) for each in rows(mesh.triangles, used).T)
    tables = first, second - first, third - first, unit(rows(mesh.triangle_vectors, used))
    corner, one, other, normals = (each.repeat(counts, axis=0) for each in tables)
    along, across = _in_triangle(count)
    return Samples(
        corner + along * one + across * other,
        normals,
        mesh.triangle_faces[chosen],
        max(weights.sum(), TINY) / count / boost[chosen],
    )


@lru_cache(maxsize=32)
def _in_triangle(count: int) -> Floats:
    """(2, count, 3) shares of a triangle's two sides that fill it evenly, once for each axis."""
    shares = spread(count)
    folded = np.where(shares.sum(axis=1, keepdims=True) > 1, 1 - shares, shares)
    return np.repeat(folded.T[:, :, None], 3, axis=2)


@lru_cache(maxsize=4)
def sphere_directions(count: int) -> Floats:
    """(count, 3) directions that cover the sphere evenly, in any run of them too."""
    height, turn = (spread(count) * (2, 2 * np.pi) - (1, 0)).T
    radius = np.sqrt(1 - height**2)
    return np.stack([radius * np.cos(turn), radius * np.sin(turn), height], axis=1)


def fan(points: Floats, normals: Floats, rays: int) -> tuple[Floats, Floats]:
    """Origins and directions (n * rays, 3) of rays that leave each point as diffuse light does."""
    scatter = np.resize(0.98 * sphere_directions(1009), (len(points) * rays, 3))
    origins = np.repeat(points + _CLEARANCE * normals, rays, axis=0)
    return origins, unit(np.repeat(normals, rays, axis=0) + scatter)


def exposure(
    caster: Caster, points: Floats, normals: Floats, rays: int = 6, from_below: float = 1.0
) -> Floats:
    """(n,) the share of each point's view that is open. Views from below count `from_below`."""
    origins, directions = fan(points, normals, rays)
    worth = np.where(directions[:, 2] < -0.2, from_below, 1.0)
    return (worth * ~caster.blocked(origins, directions)).reshape(-1, rays) @ np.ones(rays) / rays
