"""The turns that stand a model up, and line it up with the axes."""

import numpy as np

from ...geometry.arrays import TINY, Floats, box_of, norms, rows, unit
from ...geometry.mesh import Mesh

QUARTER = np.pi / 2
# The turn that takes each up axis to Z. A Y-up model's usual front, +Z, goes to -Y.
UPRIGHT = {
    "+X": np.array([[0.0, 0, -1], [0, 1, 0], [1, 0, 0]]),
    "-X": np.array([[0.0, 0, 1], [0, 1, 0], [-1, 0, 0]]),
    "+Y": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "-Y": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
    "+Z": np.eye(3),
    "-Z": np.diag([-1.0, 1, -1]),
}
SAME_ANGLE = np.radians(0.5)
# Below this, a model's departure from roundness is only the noise of its samples.
MOMENT_NOISE = 0.15
ORDERS = np.arange(1, 7)


def about_z(angle: float) -> Floats:
    """(3, 3) a counter-clockwise turn; quarter turns are exact."""
    cos, sin = np.round([np.cos(angle), np.sin(angle)], 15)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def unit_sized(mesh: Mesh, turn: Floats) -> tuple[Mesh, Floats]:
    """The mesh after a (3, 3) turn, its box of diagonal one standing on the origin; the (4, 4)."""
    matrix = unit_sizing(mesh, turn)
    return mesh.transformed(matrix), matrix


def unit_sizing(mesh: Mesh, turn: Floats) -> Floats:
    """(4, 4) the matrix of `unit_sized`."""
    low, high = box_of(mesh.used_vertices.dot(turn.T))
    matrix = np.eye(4)
    matrix[:3] = np.c_[turn, -np.r_[(low + high)[:2] / 2, low[2]]] / np.linalg.norm(high - low)
    return matrix


def find_heading(mesh: Mesh, points: Floats) -> float:
    """The turn, at most an eighth, that lines up the walls or else a mirror plane.

    It is exactly zero unless another heading is clearly better. `points` (n, 3) cover the surface.
    """
    wall, squareness = _walls(mesh)
    mirror = _mirror_plane(_moments(points), np.array([wall, _long_axis(mesh)]))
    # Legs set diagonally are walls too, but they make a looser box.
    tighter = _plan_area(mesh, wall) < 0.97 * _plan_area(mesh, mirror)
    agree = abs(_within_eighth(wall - mirror)) < np.radians(4) and mirror != 0
    angle = _within_eighth(wall if squareness > (0.15 if tighter or agree else 0.75) else mirror)
    return 0.0 if abs(angle) < SAME_ANGLE else -float(angle)


def _plan_area(mesh: Mesh, angle: float) -> float:
    x, y = about_z(-angle)[:2] @ mesh.used_vertices.T
    return float(np.ptp(x) * np.ptp(y))


def _within_eighth(angles: Floats | float) -> Floats:
    return (np.asarray(angles) + QUARTER / 2) % QUARTER - QUARTER / 2


def _walls(mesh: Mesh) -> tuple[float, float]:
    """The direction that most walls face or run along, and how box-like they are, 0 to 1."""
    across = mesh.face_normals[:, 0] + 1j * mesh.face_normals[:, 1]
    weights, angles = mesh.face_areas * np.abs(across) ** 2, np.angle(across)
    fourfold = weights @ np.exp(4j * angles) / max(weights.sum(), TINY)
    mean = np.angle(fourfold) / 4
    offsets = _within_eighth(angles - mean)
    order = np.argsort(offsets)
    passed = np.cumsum(weights[order])
    median = offsets[order[np.searchsorted(passed, passed[-1] / 2)]]
    flat = weights[np.abs(offsets - median) < SAME_ANGLE / 5].sum() > 0.05 * passed[-1]
    return float(mean + median * flat), float(abs(fourfold))


def spread(mesh: Mesh) -> Floats:
    """(3, 3) the surface's covariance, the same however it is cut into triangles."""
    areas = norms(mesh.triangle_vectors) + TINY**2
    areas /= areas.sum()
    sums = sum(rows(mesh.vertices, column) for column in mesh.triangles.T)
    weights = np.bincount(mesh.triangles.ravel(), areas.repeat(3), len(mesh.vertices))
    vertices, weights = rows(mesh.vertices, weights > 0), weights[weights > 0]
    mean = weights @ vertices / 3
    squares = (vertices.T * weights).dot(vertices) + (np.transpose(sums) * areas).dot(sums)
    return squares / 12 - np.outer(mean, mean)


def _long_axis(mesh: Mesh) -> float:
    (xx, xy), (_, yy) = spread(mesh)[:2, :2]
    return float(np.arctan2(2 * xy, xx - yy) / 2)


def _moments(points: Floats) -> Floats:
    """(orders, 4) complex Fourier terms round the model's axis, for four waves along its height."""
    plan = points[:, 0] + 1j * points[:, 1]
    plan -= plan.mean()
    radii = np.abs(plan) + TINY
    waves = np.cumprod(np.tile(plan / radii, (len(ORDERS), 1)), axis=0) * radii / radii.mean()
    heights = (points[:, 2] - points[:, 2].min()) / (np.ptp(points[:, 2]) + TINY)
    return waves @ np.cos(np.pi * np.outer(heights, np.arange(4))) / len(points)


def _asymmetry(moments: Floats, angles: Floats) -> Floats:
    """(a,) how far from symmetric, 0 to 1, about the better of the two planes at each angle.

    A shape is symmetric about the real axis when all its moments are real.
    """
    planes = np.stack([angles, angles + QUARTER])
    turned = moments * np.exp(-1j * planes[..., None] * ORDERS)[..., None]
    odd = (turned.imag**2).sum(axis=(2, 3)).min(axis=0)
    return np.sqrt(odd / ((np.abs(moments) ** 2).sum() + MOMENT_NOISE**2))


def _mirror_plane(moments: Floats, exact: Floats) -> float:
    """The angle of a mirror plane; zero if an axis is one, or if there is none.

    The samples place a plane only roughly, so one of the `exact` angles is taken if it will do.
    """
    angles = np.r_[exact, np.arange(0, QUARTER, SAME_ANGLE)]
    errors = _asymmetry(moments, angles)
    if errors.min() > 0.2 or errors[len(exact)] < 1.5 * errors.min() + 0.08:
        return 0.0
    good = errors < errors.min() + 0.04
    if good[: len(exact)].any():
        good[len(exact) :] = False
    # Four legs have mirror planes through them and between them: they belong in the corners.
    on_axes = (moments[3, 0] * np.exp(-4j * angles)).real > 0.05
    far = np.abs(_within_eighth(angles)) / 20
    return float(angles[np.argmin(errors + far + on_axes + 2 * ~good)])


def long_pose(mesh: Mesh) -> Floats:
    """(3, 3) a turn that takes the length to Z, and the broad face, the upper one, to -Y."""
    covariance = spread(mesh)
    length = _snapped(np.linalg.eigh(covariance)[1][:, 2], np.array([0.06, 0.06, 0.35]))
    length *= np.sign(length @ [0.1, 0.3, 1]) or 1
    across = np.linalg.svd(length[None])[2][1:]
    normals = mesh.face_normals @ across.T
    # The extents mislead on a bent spoon, and the normals on a wire fork: each has a vote.
    faces, extents = normals.T * mesh.face_areas @ normals, across @ covariance @ across.T
    votes = faces / (np.trace(faces) + TINY) - 0.6 * extents / (np.trace(extents) + TINY)
    broad = np.linalg.eigh(votes)[1][:, 1] @ across
    side = unit(np.cross(_snapped(broad, np.full(3, 0.2)), length))
    back = np.cross(length, side)
    facing = np.sign(back @ [0.1, 0.3, -1]) or 1
    return np.array([side * facing, back * facing, length])


def _snapped(direction: Floats, least: Floats) -> Floats:
    """A direction without its small components: a bent piece that lies straight stays so."""
    return unit(direction * (np.abs(direction) > least))
