"""From a subdivided surface back to a cage, even where it has been cut, repeated or added to."""

from dataclasses import dataclass

import numpy as np

from ...algorithm import Mesh
from ...algorithm.assembly.game.linking import linked
from ...algorithm.geometry.arrays import Bools, Ints
from .surfaces import look_up


@dataclass(frozen=True, eq=False)
class Coarse:
    """The cage's faces are made of the fine mesh's `corners` (C,), so many `sizes` (F,) each.
    `owners` are the cage's face for each fine one, or -1."""

    corners: Ints
    sizes: Ints
    owners: Ints


def opposites(mesh: Mesh) -> Ints:
    """(C,) the corner whose edge runs back along each one's, or -1."""
    starts, ends, count = mesh.corners, mesh.corners[mesh.next_corners], len(mesh.vertices)
    return look_up(ends * count + starts, starts * count + ends)


def unsubdivided(fine: Mesh, cage_faces: Ints, is_control: Bools) -> Coarse:
    """Each stretch of faces that come from one of `cage_faces` (F,) becomes one face. One with -1
    stays as it is. `is_control` (V,) are the vertices that the old cage's had become.

    Where two halves of one tagged face meet, a seam runs, and so the cage gets an edge there.
    """
    back, tags = opposites(fine), np.asarray(fine.face_tags)
    own, other = fine.corner_faces, fine.corner_faces[back]
    inner = (back >= 0) & (cage_faces[own] >= 0) & (cage_faces[own] == cage_faces[other])
    joined = inner & (tags[own] != tags[other])
    stretches = linked(fine.face_count, own[joined], other[joined])
    rim = np.flatnonzero((back < 0) | (stretches[own] != stretches[other]))
    # A vertex along an edge of the cage has two sides: two stretches, or one and the open air.
    sides = np.bincount(fine.corners[rim], 1 + (back[rim] < 0), len(fine.vertices))
    is_corner = (sides > 2) | is_control
    rings = _rings(fine, rim, stretches[own[rim]], is_corner)
    rings = {stretch: ring for stretch, ring in rings.items() if len(ring) >= 3}
    numbers = np.full(stretches.max() + 1, -1)
    numbers[list(rings)] = np.arange(len(rings))
    corners = np.array([corner for ring in rings.values() for corner in ring], dtype=int)
    return Coarse(corners, np.array([len(e) for e in rings.values()], int), numbers[stretches])


def _rings(fine: Mesh, rim: Ints, stretches: Ints, is_corner: Bools) -> dict[int, list[int]]:
    """Round each stretch, those of the `rim` (n,) corners that are at a corner of the cage."""
    base = stretches * len(fine.vertices)
    following = look_up(base + fine.corners[fine.next_corners[rim]], base + fine.corners[rim])
    steps, corners = following.tolist(), np.where(is_corner[fine.corners[rim]], rim, -1).tolist()
    rings: dict[int, list[int]] = {}
    for stretch, at in zip(*(e.tolist() for e in np.unique(stretches, True)), strict=True):
        ring = rings[stretch] = []
        while at >= 0 and steps[at] is not None:
            ring += [corners[at]] * (corners[at] >= 0)
            steps[at], at = None, steps[at]
    return rings
