"""What an editable stand-in for some of a result's faces must live up to."""

import bpy
import numpy as np

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import Ints
from ..convert.surfaces import Surface, comparing, least_of_each
from ..jobs.job import Steps
from .splitting import Split

TOLERANCE = 2e-3
"""Of the model's size: three millimeters on a table, which is less than any moulding."""
MOST_MISPAINTED = 0.1
"""Of a cage's area. A bevel between two finishes may get either."""


class Fidelity:
    """It must look like the faces that it stands for, and keep within Max Triangles.

    `triangles` are the result's, with the stand-ins so far.
    """

    def __init__(self, split: Split) -> None:
        self._whole, self._split = Surface(split.whole.mesh), split
        self.triangles = self._rendered = split.whole.mesh.triangle_count
        self._limit = bpy.context.scene.shape_style.max_triangles or np.inf

    def has_room(self, more: int) -> bool:
        return more <= 0 or self._rendered + more <= self._limit

    def add(self, more: int, more_in_renders: int) -> None:
        self.triangles += more
        self._rendered += more_in_renders

    def comparing(
        self, made: Mesh, wanted: Surface, caps: Mesh | None = None, strays: float = 0.0
    ) -> Steps[bool]:
        """All are in the model's coordinates."""
        cuts = Surface(caps) if caps and caps.face_count else None
        tolerance = TOLERANCE * self._split.size
        return comparing(Surface(made), wanted, self._whole, tolerance, cuts, strays)


def spokesmen(cage: Mesh, fine: Mesh, owners: Ints) -> Ints | None:
    """(F,) for each face of a cage, the face of the `fine` mesh whose finish it takes, or -1.

    That is the most central in the commonest material, of the fine faces whose `owners` (n,) it
    is. None if one material to a face will not do.
    """
    among = np.flatnonzero(owners >= 0)
    owners, slots, count = owners[among], fine.face_materials[among], len(fine.materials)
    areas = np.bincount(owners * count + slots, fine.face_areas[among], cage.face_count * count)
    areas = areas.reshape(-1, count)
    if areas.max(axis=1).sum() < (1 - MOST_MISPAINTED) * areas.sum():
        return None
    gaps = np.linalg.norm(fine.face_centers[among] - cage.face_centers[owners], axis=1)
    gaps[slots != areas.argmax(axis=1)[owners]] = np.inf
    return np.append(among, -1)[least_of_each(owners, gaps, cage.face_count)]
