"""Which way the grain runs: along each member, and the long way of each board."""

import numpy as np

from ..analysis.segmentation.patches import find_bends, find_patches
from ..geometry.arrays import TINY, Floats, Ints, crosses, norms, sum_by, unit
from ..geometry.mesh import Mesh
from ..geometry.topology import loose_parts, renumbered

SLENDER = 0.35
"""A member is less than this wide for its length."""
LEANING = np.array([1.1, 1.0, 1.2])
"""A square or a disc has no long way, so its grain is upright, or else from side to side."""


def grain_frames(mesh: Mesh, parts: Ints) -> tuple[Ints, Floats]:
    """(F,) each face's piece of timber, and (pieces, 3, 3) their axes as rows, the grain first.

    `parts` (F,) tell apart the members that are of one piece with others.
    """
    members = renumbered(loose_parts(mesh) * (parts.max() + 2) + parts + 1)
    spreads = np.linalg.eigvalsh(_covariances(mesh, members))
    slender = (spreads[:, 1] < SLENDER**2 * spreads[:, 2])[members]
    patches = find_patches(mesh, np.zeros(mesh.face_count, dtype=int), find_bends(mesh))
    # One flat side is one board, even if the labeller saw two parts in it.
    counts = np.bincount(patches, mesh.face_areas * slender) / np.bincount(
        patches, mesh.face_areas + TINY
    )
    pieces = renumbered(np.where(counts[patches] > 0.99, members + patches.max() + 1, patches))
    return pieces, _frames(_covariances(mesh, pieces))


def _frames(moments: Floats) -> Floats:
    """(n, 3, 3) from covariances. Only what is long, or flat, may lie at an angle of its own."""
    spreads, axes = np.linalg.eigh(moments)
    normals, _, longest = axes.transpose(2, 0, 1)
    upright = np.argsort(-np.einsum("nkk->nk", moments) * LEANING, axis=1, kind="stable")
    square = np.eye(3)[upright]
    is_long = spreads[:, 1:2] < SLENDER**2 * spreads[:, 2:]
    is_flat = spreads[:, :1] < 1e-3 * spreads[:, 1:2]
    third = np.where(is_flat, normals, square[:, 2])
    across = unit(crosses(third, np.where(is_long, longest, square[:, 0])))
    along = np.where(is_long, longest, crosses(across, third))
    return np.stack([along, across, crosses(along, across)], axis=1)


def projected(mesh: Mesh, parts: Ints) -> Floats:
    """(C, 2) each corner's place along and across the grain, never stretched by more than 1.7."""
    pieces, frames = grain_frames(mesh, parts)
    frames = frames[pieces]
    facing = np.einsum("fkd,fd->fk", frames, mesh.face_normals)
    side = np.abs(facing).argmax(axis=1)
    faces = np.arange(mesh.face_count)
    along = frames[faces, (side == 0).astype(int)]
    across = np.cross(frames[faces, side] * np.sign(facing[faces, side])[:, None], along)
    axes = np.stack([along, across], axis=1)[mesh.corner_faces]
    # Each piece is cut from another place in the board.
    shifts = (pieces[:, None] * np.array([0.618, 0.755]) % 1)[mesh.corner_faces]
    return np.einsum("ckd,cd->ck", axes, mesh.points) + shifts


def _covariances(mesh: Mesh, groups: Ints) -> Floats:
    """(groups, 3, 3) of the surface of each group of faces (F,)."""
    corners, areas = mesh.vertices[mesh.triangles], norms(mesh.triangle_vectors) + TINY**2
    sums = corners.sum(axis=1)
    seconds = (corners.transpose(0, 2, 1) @ corners + sums[:, :, None] * sums[:, None]) / 12
    table = np.column_stack([np.ones(len(areas)), sums / 3, seconds.reshape(-1, 9)])
    totals = sum_by(groups[mesh.triangle_faces], table * areas[:, None], groups.max() + 1)
    totals = totals / totals[:, :1].clip(TINY**2)
    return totals[:, 4:].reshape(-1, 3, 3) - totals[:, 1:4, None] * totals[:, None, 1:4]
