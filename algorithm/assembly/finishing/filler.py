"""Dress faces that neither artist made in the material of those beside them."""

from dataclasses import replace

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.mesh import Mesh, join


def with_faces(mesh: Mesh, extra: Mesh) -> Mesh:
    """`mesh` and `extra`, which takes the material and one texel of the face nearest to it.

    The new faces are untagged, by which finishing knows to give them the frame's finish.
    """
    gaps = np.linalg.norm(mesh.face_centers - extra.vertices[0], axis=1)
    beside = mesh.select(np.array([gaps.argmin()]))

    def carry(values: Floats) -> Floats:
        return np.tile(values.mean(axis=0), (len(extra.corners), 1))

    parents = np.zeros(extra.face_count, dtype=int)
    dressed = beside.rebuilt(extra.vertices, extra.corners, extra.face_sizes, parents, carry)
    normals = None if mesh.normals is None else extra.normals
    return join([mesh, replace(dressed, normals=normals, face_tags=None)])
