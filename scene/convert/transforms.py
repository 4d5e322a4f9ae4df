"""Where objects are, as (4, 4) matrices in double precision."""

import numpy as np
from bpy.types import Object

from ...algorithm import InputError, Mesh
from ...algorithm.analysis.orientation.overrides import AXES
from ...algorithm.geometry.arrays import Floats, unit

DIGITS = 5
"""Of a rotation and scale. Beyond them is the noise of Blender's single precision."""


def world_matrix(source: Object) -> Floats:
    """Blender's own is coarse far from the origin, and stale in an excluded collection."""
    if source.constraints or source.rigid_body or source.parent_type != "OBJECT":
        return np.array(source.matrix_world, dtype=float)
    basis = np.array(source.matrix_basis, dtype=float)
    if source.parent is None:
        return basis
    if source.parent.type == "CURVE" and source.parent.data.use_path:
        return np.array(source.matrix_world, dtype=float)
    return world_matrix(source.parent) @ np.array(source.matrix_parent_inverse) @ basis


def world_box(source: Object) -> Floats:
    """(2, 3) the lowest and highest corner."""
    matrix = world_matrix(source)
    corners = np.array(source.bound_box) @ matrix[:3, :3].T + matrix[:3, 3]
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def is_flat(matrix: Floats) -> bool:
    return not np.isfinite(matrix).all() or abs(np.linalg.det(unit(matrix[:3, :3].T))) < 1e-9


def upright(matrix: Floats) -> Floats:
    """A world matrix less its place in the room: position, turn about Z, and mirroring.

    So a model gets the same result wherever it stands, and its analysis is good after a move.
    """
    if is_flat(matrix):
        raise InputError("the model has a scale of zero")
    linear = matrix[:3, :3]
    _, y, z = linear.T / np.linalg.norm(linear, axis=0)[:, None]
    back = unit((y if abs(y[2]) < np.sqrt(0.5) else -np.sign(y[2]) * z) * [1, 1, 0])
    right = np.sign(np.linalg.det(linear)) * np.cross(back, [0, 0, 1])
    turned = np.array([right, back, [0, 0, 1]]) @ linear
    steps = 10.0 ** (DIGITS - np.floor(np.log10(np.abs(turned).max(axis=0)) + 1e-3))
    result = np.eye(4)
    result[:3, :3] = np.round(turned * steps) / steps + 0.0
    return result


def nearest_axis(matrix: Floats, axis: str) -> str:
    """The one of `AXES` that `axis` lies along most after `matrix`."""
    direction = matrix[:3, "XYZ".index(axis[1])] * (1 if axis[0] == "+" else -1)
    along = int(np.argmax(np.abs(direction)))
    return AXES[2 * along + int(direction[along] < 0)]


def translation(offset: Floats) -> Floats:
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def relative_matrix(from_world: Floats, source: Object) -> Floats:
    """Rounded, so that the noise of a model's place in the room does not reach its mesh."""
    matrix = from_world @ world_matrix(source)
    step = 2.0 ** (np.ceil(np.log2(np.abs(matrix[:3]).max(axis=0).clip(1e-3)) + 0.3) - 26)
    return np.round(matrix / step) * step + 0.0 if np.isfinite(matrix).all() else matrix


def moved(mesh: Mesh, matrix: Floats) -> Mesh:
    return mesh if np.array_equal(matrix, np.eye(4)) else mesh.transformed(matrix)
