"""Refuse, with the cause, a mesh that cannot be analysed."""

import numpy as np

from ..geometry.errors import InputError
from ..geometry.mesh import Mesh

MOST_TRIANGLES = 5_000_000


def validate(mesh: Mesh) -> None:
    if not mesh.face_count:
        raise InputError("the model has no faces")
    if mesh.triangle_count > MOST_TRIANGLES:
        raise InputError(f"the model has over {MOST_TRIANGLES:,} triangles; decimate it first")
    if mesh.face_sizes.min() < 3 or mesh.face_sizes.sum() != len(mesh.corners):
        raise InputError("the model's face sizes do not match its corners")
    if mesh.corners.min() < 0 or mesh.corners.max() >= len(mesh.vertices):
        raise InputError("the model has a face with a vertex that does not exist")
    if not np.isfinite(mesh.points).all():
        raise InputError("the model has a vertex that is not a finite number")
    if mesh.face_areas.sum() <= 1e-8 * (np.ptp(mesh.bounds, axis=0) ** 2).sum():
        raise InputError("the model's faces have no area")
