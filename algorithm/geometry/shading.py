"""Shading normals for a surface that has been given another shape."""

from dataclasses import replace

import numpy as np

from .arrays import Floats, sum_by, unit
from .mesh import Mesh
from .topology import components, twins

CREASE = np.radians(35)
SLACK = np.radians(8)
"""An edge whose bend changes by less stays as crisp or as smooth as the artist made it."""


def reshaped(mesh: Mesh, vertices: Floats, crease: float = CREASE) -> Mesh:
    """`mesh` with these vertices (V, 3). New bends are smooth, or crisp from `crease` radians."""
    moved = replace(mesh, vertices=vertices)
    if mesh.normals is None:
        return moved
    turned = (mesh.face_normals * moved.face_normals).sum(axis=1) < 0.99999
    one, other = twins(mesh)
    before, after = (
        _angles(*each.face_normals[mesh.corner_faces[[one, other]]]) for each in (mesh, moved)
    )
    pairs = np.array([[one, mesh.next_corners[one]], [mesh.next_corners[other], other]])
    was_smooth = (_angles(*unit(mesh.normals)[pairs]) < 0.05).all(axis=0)
    smooth = np.where(
        was_smooth,
        after < np.maximum(before + SLACK, crease),
        after < (before - SLACK).clip(0, crease),
    )
    fans = components(len(mesh.corners), *pairs[:, :, smooth].reshape(2, -1))

    # A face that has not turned rules its fan, so that a rounded edge leaves a top looking flat.
    sides = unit(moved.sides)
    weights = np.zeros(len(sides))
    weights[mesh.next_corners] = _angles(-sides, sides[mesh.next_corners])
    own = turned[mesh.corner_faces, None]
    votes = np.where(own, moved.face_normals[mesh.corner_faces], 100 * mesh.normals)
    means = unit(sum_by(fans, weights[:, None] * votes, fans.max() + 1))[fans]
    return replace(moved, normals=np.where(own & means.any(axis=1)[:, None], means, mesh.normals))


def _angles(one: Floats, other: Floats) -> Floats:
    return np.arccos(np.clip((one * other).sum(axis=-1), -1, 1))
