"""Refuse, with the cause, a mesh that cannot be analysed."""

from dataclasses import replace

import numpy as np

from ..geometry.errors import InputError
from ..geometry.mesh import Mesh

MOST_TRIANGLES = 5_000_000
MOST_PARTS = 20_000
FARTHEST = float(np.finfo(np.float32).max)
"""Blender and most formats store positions in single precision."""


def validate(mesh: Mesh) -> None:
    check_arrays(mesh)
    if mesh.face_areas.sum() <= 1e-8 * (np.ptp(mesh.bounds, axis=0) ** 2).sum():
        raise InputError("the model's faces have no area")
    if mesh.face_count > MOST_PARTS and _has_too_many_parts(mesh):
        raise InputError(f"the model has over {MOST_PARTS:,} loose parts; remove some first")


def check_triangle_count(count: int) -> None:
    """For readers too, which can count before they load."""
    if count > MOST_TRIANGLES:
        raise InputError(f"the model has over {MOST_TRIANGLES:,} triangles; decimate it first")


def check_arrays(mesh: Mesh) -> None:
    """What must hold before anything is computed from a mesh."""
    if not mesh.face_count:
        raise InputError("the model has no faces")
    check_triangle_count(mesh.triangle_count)
    if mesh.face_sizes.min() < 3 or mesh.face_sizes.sum() != len(mesh.corners):
        raise InputError("the model's face sizes do not match its corners")
    if mesh.corners.min() < 0 or mesh.corners.max() >= len(mesh.vertices):
        raise InputError("the model has a face with a vertex that does not exist")
    slots = mesh.face_materials
    if len(slots) != mesh.face_count or slots.min() < 0 or slots.max() >= len(mesh.materials):
        raise InputError("the model has a face with a material that does not exist")
    if not (np.abs(mesh.vertices) <= FARTHEST).all(axis=1)[mesh.corners].all():
        raise InputError("the model has a vertex that is not a finite number (NaN or infinite)")
    layers = (mesh.normals, *mesh.uvs.values(), *mesh.colors.values())
    if any(each is not None and len(each) != len(mesh.corners) for each in layers):
        raise InputError("the model's normals, UVs or colors do not match its corners")


def _has_too_many_parts(mesh: Mesh) -> bool:
    """Seams do not part a model. They are slow to close, so that is the second opinion."""
    from ..geometry import topology  # SciPy, which readers and Blender's own process do without.

    if topology.loose_parts(mesh).max() < MOST_PARTS:
        return False
    low, high = mesh.bounds
    inside = np.clip(mesh.vertices, low, high)
    cells = topology.grid_cells((inside - low) / np.linalg.norm(high - low), topology.WELD)
    welded = replace(mesh, corners=topology.renumbered(cells)[mesh.corners])
    return bool(topology.loose_parts(welded).max() >= MOST_PARTS)
