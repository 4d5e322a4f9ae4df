"""A finished result with other faces, and what is known of each face kept true."""

from dataclasses import replace

import numpy as np

from ...geometry.arrays import Bools, Ints, runs
from ...geometry.mesh import Mesh
from ...parts.shape import Shape
from ..finishing.finish import Finished
from ..finishing.locks import Locks, within
from .baked import picked


def with_faces(made: Finished, mesh: Mesh, faces: Ints, corners: Ints) -> Finished:
    """The `mesh` comes from these old `faces` (F,) and `corners` (C,)."""
    origins = picked(made.origins, faces, corners)
    parts, refinished = made.parts[faces], made.refinished[faces]
    return replace(made, mesh=mesh, parts=parts, origins=origins, refinished=refinished)


def without(made: Finished, gone: Bools) -> Finished:
    if not gone.any():
        return made
    mesh, faces = made.mesh, np.flatnonzero(~gone)
    corners = runs(mesh.face_starts[faces], mesh.face_sizes[faces])
    return with_faces(made, mesh.select(faces), faces, corners)


def locked_faces(made: Finished, target: Shape, locks: Locks) -> Bools:
    """(F,) those of the target's whose shape is locked."""
    if not locks.shape:
        return np.zeros(made.mesh.face_count, dtype=bool)
    matrix, origins = target.frame.matrix, made.origins
    points = origins.blend(target.source.points) @ matrix[:3, :3].T + matrix[:3, 3]
    places = origins.faces[made.mesh.corner_faces], points
    return within(places, made.mesh, target, locks.shape) & (made.parts == 0)
