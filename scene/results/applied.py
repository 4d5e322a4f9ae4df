"""Noticing that the user has applied a transform, or set an origin, to the mesh that is worn.

The other meshes have not had that done to them, and need their object's old transform.
"""

import json

import numpy as np
from bpy.types import Object
from mathutils import Matrix

SAMPLES = 32
EXACT = 1e-4
"""As a share of the mesh's size. An edit by hand fits no matrix so well."""


def landmarks(model: Object) -> str:
    return json.dumps([_samples(model), np.ravel(model.matrix_basis).tolist()])


def applied_since(earlier: str, model: Object) -> Matrix:
    """What has been done to its whole mesh, if its own transform has changed too."""
    if not earlier:
        return Matrix()
    (before, old_place), (now, new_place) = json.loads(earlier), json.loads(landmarks(model))
    if before == now or len(before) != len(now) or old_place == new_place:
        return Matrix()
    points = np.column_stack([before, np.ones(len(before))])
    fitted, _, rank, _ = np.linalg.lstsq(points, np.array(now), rcond=1e-6)
    if rank < 4 or np.abs(points @ fitted - now).max() > EXACT * np.ptp(now, axis=0).max():
        return Matrix()
    return Matrix(np.vstack([fitted.T, [0, 0, 0, 1]]).tolist())


def _samples(model: Object) -> list[tuple[float, ...]]:
    vertices = model.data.vertices if model.type == "MESH" else ()
    picked = np.linspace(0, len(vertices) - 1, min(len(vertices), SAMPLES)).astype(int)
    return [vertices[index].co[:] for index in picked.tolist()]
