"""Make a polygon soup fit to be taken apart: welded, facing outward, its hidden holes closed."""

from dataclasses import replace

import numpy as np

from ..geometry.arrays import TINY, Bools, sum_by
from ..geometry.caps import cap_faces, with_caps
from ..geometry.mesh import Mesh
from ..geometry.rays import Caster
from ..geometry.sampling import exposure, fan, sample
from ..geometry.topology import chains, components, twins, unpaired, weld

VOTERS = 3000


def face_outward(mesh: Mesh) -> Mesh:
    """Weld, turn over each patch that is seen mostly from behind, and drop doubled faces."""
    mesh = weld(mesh)
    first, second = twins(mesh)
    patches = components(mesh.face_count, mesh.corner_faces[first], mesh.corner_faces[second])
    areas = np.bincount(patches, mesh.face_areas) + TINY
    voters = sample(mesh, VOTERS, areas[patches] ** -0.5)
    caster = Caster(mesh)
    front, back = (
        np.bincount(patches[voters.faces], exposure(caster, voters.points, side, 4), len(areas))
        for side in (voters.normals, -voters.normals)
    )
    mesh = mesh.rewound((back > 3 * front + 0.5)[patches])
    mesh = _with_outward_normals(mesh)
    return mesh.select(_first_of_its_kind(mesh))


def _with_outward_normals(mesh: Mesh) -> Mesh:
    if mesh.normals is None:
        return mesh
    agreement = (mesh.normals * mesh.face_normals[mesh.corner_faces]).sum(axis=1)
    inward = np.bincount(mesh.corner_faces, agreement) < 0
    return replace(mesh, normals=np.where(inward[mesh.corner_faces, None], -1, 1) * mesh.normals)


def _first_of_its_kind(mesh: Mesh) -> Bools:
    """(F,) false for a face whose directed edges an earlier face has too."""
    leaving, arriving = np.random.default_rng(0).integers(2**63, size=(2, len(mesh.vertices)))
    edges = leaving[mesh.corners] * arriving[mesh.corners[mesh.next_corners]]
    first = np.zeros(mesh.face_count, dtype=bool)
    first[np.unique(np.add.reduceat(edges, mesh.face_starts), return_index=True)[1]] = True
    return first


def close_hidden_holes(mesh: Mesh, seen_from_below: bool) -> Mesh:
    """Append the faces that the artist left out because nobody would see them.

    They would show once a part moves. An opening that is meant to be seen, such as a shade's or
    a cup's, stays open.
    """
    faces = cap_faces(mesh, chains(mesh, np.flatnonzero(unpaired(mesh))))
    if not faces:
        return mesh
    caps = mesh.from_corners(np.concatenate(faces), np.array([len(face) for face in faces]))
    spots = sample(caps, min(24 * len(faces), 8000), 1 / (caps.face_areas + 1e-9))
    caster = Caster(mesh)
    origins, directions = fan(spots.points, -spots.normals, 4)
    _, hits = caster.cast(origins, directions)
    hollow = (hits >= 0) & ((mesh.face_normals[hits] * directions).sum(axis=1) > 0)
    seen = exposure(caster, spots.points, spots.normals, 4, float(seen_from_below))
    seen[spots.points[:, 2] < 0.005] = 0
    # A cap that lies on the model's own faces, over a crack, shows its back.
    backs = exposure(caster, spots.points, -spots.normals, 4) > 0.3
    votes = np.stack([hollow.reshape(-1, 4).mean(axis=1), seen, backs, np.ones(len(spots))], axis=1)
    hollowness, shown, reversed_, counts = sum_by(spots.faces, votes, len(faces)).T
    wanted = (hollowness > 0.3 * counts) & (shown < 0.15 * counts) & (reversed_ < 0.05 * counts)
    return with_caps(mesh, [faces[index] for index in np.flatnonzero(wanted)])
