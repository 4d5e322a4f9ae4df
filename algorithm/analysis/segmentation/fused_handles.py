"""Handles that are modelled out of their door, and told from it only by their material."""

import numpy as np

from ...geometry.arrays import Ints, boxes_by
from ...geometry.cutting import Region
from ...geometry.topology import components, twins
from ..surface import Surface
from .fragments import ORNAMENT_SIZE

LEAST_DEPTH = 0.005
MOST_FITTINGS = 12


def fused_fittings(surface: Surface, materials: Ints) -> list[Region]:
    """The small islands of one of the `materials` (F,) that stand out from a larger part."""
    mesh = surface.mesh
    one, other = (mesh.corner_faces[corners] for corners in twins(mesh))
    same = materials[one] == materials[other]
    if same.all():
        return []
    islands = components(mesh.face_count, one[same], other[same])
    sizes = np.ptp(boxes_by(islands[mesh.corner_faces], mesh.points), axis=0)
    bordered = np.unique(islands[np.append(one[~same], other[~same])])
    small = (np.linalg.norm(sizes, axis=1) < ORNAMENT_SIZE) & (sizes.min(axis=1) > LEAST_DEPTH)
    return [Region.of_faces(islands == n) for n in bordered[small[bordered]][:MOST_FITTINGS]]
