"""Into how many bodies a unit-sized mesh falls, specks aside."""

import numpy as np

from ..geometry.arrays import Ints
from ..geometry.contact import clusters, touch_cells
from ..geometry.mesh import Mesh
from ..geometry.rays import Caster
from ..geometry.sampling import sample, thin
from ..geometry.topology import components, loose_parts

NEAR = 0.016
TIGHT = 0.004


def body_count(mesh: Mesh) -> int:
    """With a tolerance, since artists leave small gaps."""
    parts = loose_parts(mesh)
    samples = sample(mesh, 10000)
    corners = thin(len(mesh.corners), 10000)
    points = np.concatenate([samples.points, mesh.points[corners]])
    owners = parts[np.append(samples.faces, mesh.corner_faces[corners])]
    bodies = clusters(touch_cells(points, NEAR), owners)
    return int((np.bincount(bodies[: len(samples)]) > 15).sum())


def tight_bodies(caster: Caster) -> Ints:
    """(F,) a label for each face, equal for loose parts that lie on or in each other."""
    mesh = caster.mesh
    parts = loose_parts(mesh)
    spots, faces = sample(mesh, 3000), thin(mesh.face_count, 4000)
    points = np.concatenate([spots.points, mesh.face_centers[faces]])
    faces = np.append(spots.faces, faces)
    normals = mesh.face_normals[faces]
    distances, hits = caster.cast(points + 1e-4 * normals, normals)
    inside = (mesh.face_normals[hits] * normals).sum(axis=1) > 0
    met = (hits >= 0) & (inside | (distances < TIGHT))
    return components(parts.max() + 1, parts[faces[met]], parts[hits[met]])[parts]


def large_count(mesh: Mesh, bodies: Ints) -> int:
    """How many of the `bodies` (F,) are large enough to be missed."""
    return int((np.bincount(bodies, mesh.face_areas) > 0.02 * mesh.face_areas.sum()).sum())
