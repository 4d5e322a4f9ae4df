"""Dress faces that neither artist made in the material of those beside them."""

from dataclasses import replace

import numpy as np

from ...analysis.surface import CAP
from ...geometry.arrays import Floats
from ...geometry.mesh import Mesh, join


def with_faces(mesh: Mesh, extra: Mesh) -> Mesh:
    """`mesh` and `extra`, which takes the material and one texel of the face nearest to it.

    The new faces are untagged, by which finishing knows to give them the frame's finish.
    """
    gaps = np.linalg.norm(mesh.face_centers - extra.vertices[0], axis=1)
    gaps += np.array([each is CAP for each in mesh.materials])[mesh.face_materials]  # No cut end.
    return join([mesh, dressed(extra, mesh.select(np.array([gaps.argmin()])))])


def dressed(extra: Mesh, beside: Mesh) -> Mesh:
    """In the material and one texel of the single face `beside`."""

    def carry(values: Floats) -> Floats:
        return np.tile(values.mean(axis=0), (len(extra.corners), 1))

    parents = np.zeros(extra.face_count, dtype=int)
    made = beside.rebuilt(extra.vertices, extra.corners, extra.face_sizes, parents, carry)
    return replace(made, normals=None if beside.normals is None else extra.normals, face_tags=None)
