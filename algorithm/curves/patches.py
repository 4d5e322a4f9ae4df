"""Flat, roughly rectangular patches in plain view: doors, aprons and the tops of posts."""

import numpy as np

from ..geometry.arrays import Floats, boxes_by
from ..geometry.mesh import Mesh
from ..geometry.rays import Caster
from ..geometry.sampling import spread
from ..geometry.topology import loose_parts

FILLED = 0.72
"""Of its box. A disc fills 0.79."""


def bare_patches(caster: Caster, facing: Floats) -> list[Floats]:
    """Those of the `flat_patches` that have nothing on them."""
    return [box for box in flat_patches(caster.mesh, facing) if _is_bare(caster, box, facing)]


def flat_patches(mesh: Mesh, facing: Floats) -> list[Floats]:
    """The box (2, 3) of each patch that looks along the axis `facing` (3,)."""
    mesh = mesh.select(mesh.face_normals @ facing > 0.995)
    if not mesh.face_count:
        return []
    labels, across = loose_parts(mesh), np.flatnonzero(facing == 0)
    boxes = boxes_by(labels[mesh.corner_faces], mesh.points).transpose(1, 0, 2)
    sizes = np.ptp(boxes, axis=1)[:, across]
    full = np.bincount(labels, mesh.face_areas) > FILLED * sizes.prod(axis=1)
    return list(boxes[full & (sizes.min(axis=1) > 0.008)])


def _is_bare(caster: Caster, box: Floats, facing: Floats) -> bool:
    shares = np.insert(0.15 + 0.7 * spread(200), np.abs(facing).argmax(), 0.5, axis=1)
    origins = box[0] + shares * (box[1] - box[0]) + 0.06 * facing
    return bool((np.abs(caster.cast(origins, -facing)[0] - 0.06) < 0.003).all())
