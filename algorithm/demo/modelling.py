"""A modeller's tools. Each makes a closed part of quads, with UVs and shading normals."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..geometry.arrays import Floats, sum_by, unit
from ..geometry.material import Material
from ..geometry.mesh import Mesh, join
from ..geometry.sweeping import swept

Point = tuple[float, float, float]

CREASE = np.cos(np.radians(40))
"""Faces that meet at a sharper angle keep a crisp edge."""


def loft(rings: Floats, material: Material) -> Mesh:
    """A skin over `rings` (count, sides, 3), with a polygon at each end. UVs are in meters."""
    count, sides = rings.shape[:2]
    ring, side = (each.reshape(-1, 1) for each in np.indices((count - 1, sides)))
    ring, side = ring + np.array([0, 0, 1, 1]), side + np.array([0, 1, 1, 0])
    ends = [np.arange(sides)[::-1], np.arange(sides) + (count - 1) * sides]
    faces = [each.tolist() for each in (*(ring * sides + side % sides), *ends)]
    mesh = Mesh.from_faces(rings.reshape(-1, 3), faces, material)

    around = _lengths(np.roll(rings, -1, axis=1) - rings, axis=0)
    along = _lengths(np.diff(rings, axis=0), axis=1)
    skin = np.stack([around[side], along[ring]], axis=-1).reshape(-1, 2)
    uv = np.concatenate([skin, *(_flattened(mesh.vertices[end]) for end in ends)])
    return _outward(replace(mesh, uvs={"UVMap": uv}))


def turned(start: Point, end: Point, profile: Floats, material: Material, sides: int = 12) -> Mesh:
    """Turned on a lathe. `profile` (n, 2) is the radius at each share of the way to `end`."""
    axis = np.subtract(end, start)
    across = unit(np.cross(axis, (0, 1, 0) if abs(unit(axis)[1]) < 0.9 else (0, 0, 1)))
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)[:, None]
    circle = np.cos(angles) * across + np.sin(angles) * np.cross(unit(axis), across)
    shares, radii = profile.T[:, :, None, None]
    return loft(np.array(start) + shares * axis + radii * circle, material)


def board(low: Point, high: Point, material: Material, bevel: float = 0.002) -> Mesh:
    """A box between two corners, with its edges eased."""
    steps = [(low[2], bevel), (low[2] + bevel, 0), (high[2] - bevel, 0), (high[2], bevel)]
    return slab(low[:2], high[:2], steps, material, bevel)


def slab(
    low: Sequence[float],
    high: Sequence[float],
    edge: Sequence[tuple[float, float]],
    material: Material,
    corner: float,
    corner_steps: int = 1,
) -> Mesh:
    """A rectangle with corners of radius `corner`. `edge` is its inset at each height."""
    quarter = np.linspace(0, np.pi / 2, corner_steps + 1)
    angles = np.concatenate([quarter + turn * np.pi / 2 for turn in range(4)])
    arcs = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    signs = np.repeat([(1, 1), (-1, 1), (-1, -1), (1, -1)], len(quarter), axis=0)
    middle, half = np.add(low, high) / 2, np.subtract(high, low) / 2
    rings = []
    for height, inset in edge:
        outline = middle + signs * (half - inset - corner) + corner * arcs
        rings.append(np.insert(outline, 2, height, axis=1))
    return loft(np.array(rings), material)


def sawn(x: Floats, bottom: Floats, top: Floats, thickness: float, material: Material) -> Mesh:
    """A board in the plane y = 0, sawn to the heights `bottom` and `top` (n,) along `x` (n,)."""
    half, bevel = thickness / 2, thickness / 7
    inner = half - bevel
    y = np.array([-inner, -half, -half, -inner, inner, half, half, inner])
    heights = [bottom, bottom + bevel, top - bevel, top]
    z = np.stack(heights + heights[::-1], axis=1)
    return loft(np.stack(np.broadcast_arrays(x[:, None], y, z), axis=-1), material)


def rod(start: Point, end: Point, radii: Sequence[float], material: Material) -> Mesh:
    """Round, with these radii at even steps."""
    profile = np.stack([np.linspace(0, 1, len(radii)), radii], axis=1)
    return turned(start, end, profile, material)


def tube(section: Sequence[tuple[float, float]], material: Material, sides: int = 32) -> Mesh:
    """Upright and open at both ends. `section` is heights and radii, up the outside and back."""
    heights, radii = np.array(section).T
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    path = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
    mesh = swept(np.stack([heights, radii - 1], axis=1), path, np.array([0, 0, 1.0]), closed=True)
    return _outward(replace(mesh, materials=(material,)))


def pad(low: Point, high: Point, material: Material, rounding: float = 0.035) -> Mesh:
    """A box with all its edges rounded, as upholstery has them."""
    angles = np.linspace(0, np.pi / 2, 4)
    rises, insets = rounding * (1 - np.cos(angles)), rounding * (1 - np.sin(angles))
    edge = [*zip(low[2] + rises, insets, strict=True)]
    edge += [*zip(high[2] - rises, insets, strict=True)][::-1]
    edge = [(height, 0.6 * inset) for height, inset in edge]
    return slab(low[:2], high[:2], edge, material, 0.8 * rounding, 3)


def moved(mesh: Mesh, offset: Point, degrees: float = 0, about: int = 2) -> Mesh:
    """Turned about an axis through the origin, then moved."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    plane = [(about + 1) % 3, (about + 2) % 3]
    matrix = np.eye(4)
    matrix[np.ix_(plane, plane)] = [[cos, -sin], [sin, cos]]
    matrix[:3, 3] = offset
    return mesh.transformed(matrix)


def mirrored(mesh: Mesh, axes: str) -> Mesh:
    """With its mirror images across each of `axes`, such as "xy"."""
    for axis in axes:
        flip = np.diag([-1.0 if each == axis else 1.0 for each in "xyzw"])
        mesh = join([mesh, mesh.transformed(flip)])
    return mesh


def assembled(parts: Sequence[Mesh]) -> Mesh:
    """One mesh, centered on the origin."""
    mesh = join(parts)
    x, y, _ = mesh.bounds.mean(axis=0)
    return moved(mesh, (-x, -y, 0))


def _lengths(steps: Floats, axis: int) -> Floats:
    return np.r_[0, np.linalg.norm(steps, axis=2).mean(axis=axis).cumsum()]


def _flattened(ring: Floats) -> Floats:
    """(n, 2) a flat ring's coordinates without the axis that it faces."""
    return np.delete(ring, np.ptp(ring, axis=0).argmin(), axis=1)


def _outward(mesh: Mesh) -> Mesh:
    inside_out = (mesh.face_centers * mesh.face_vectors).sum() < 0
    return _smoothed(mesh.rewound(np.full(mesh.face_count, inside_out)))


def _smoothed(mesh: Mesh) -> Mesh:
    """Each corner takes the mean normal of the faces at its vertex that are not over a crease."""
    own = mesh.face_normals[mesh.corner_faces]
    corner, other = np.nonzero(mesh.corners[:, None] == mesh.corners)
    smooth = (own[corner] * own[other]).sum(axis=1) > CREASE
    # Weighted by area, so that a narrow rounded edge does not bend the shading of a flat top.
    weighted = mesh.face_vectors[mesh.corner_faces[other[smooth]]]
    return replace(mesh, normals=unit(sum_by(corner[smooth], weighted, len(own))))
