"""Make a polygon soup fit to be taken apart: welded, facing outward, its hidden holes closed."""

from dataclasses import replace

import numpy as np

from ...geometry.arrays import Bools, Floats, dots, rows, sum_by
from ...geometry.caps import cap_faces, with_caps
from ...geometry.mesh import Mesh
from ...geometry.ordering import spatial_order, with_sorted_vertices
from ...geometry.rays import Caster
from ...geometry.sampling import exposure, fan, sample
from ...geometry.topology import (
    WELD,
    chains,
    edge_numbers,
    face_keys,
    first_alike,
    grid_cells,
    is_first,
    loose_parts,
    slivers,
    unpaired,
    weld,
)
from .winding import find_winding

MOST_BEND = 0.01


def face_outward(mesh: Mesh) -> Mesh:
    """Weld, drop what is doubled or has no area, turn faces outward, and sort them by place."""
    mesh = weld(_without_copied_parts(mesh))
    faces = np.flatnonzero(_needed(mesh))
    faces = faces[spatial_order(rows(mesh.face_centers, faces))]
    bare = mesh.bare().select(faces)
    # A face and its reverse vote as one. Both stay if both can be seen, or neither.
    leaders = first_alike(face_keys(bare))
    leading = leaders == np.arange(len(faces))
    voting = bare if leading.all() else bare.select(leading)
    inward, one_sided = (each[np.cumsum(leading)[leaders] - 1] for each in find_winding(voting))
    paired = np.bincount(leaders)[leaders] > 1
    kept = ~(paired & one_sided & (inward == leading))
    return _with_outward_normals(mesh.select(faces[kept]).rewound((inward & ~paired)[kept]))


def _without_copied_parts(mesh: Mesh) -> Mesh:
    parts = loose_parts(mesh)
    places = first_alike(grid_cells(mesh.vertices, WELD))
    keys = np.zeros(parts.max() + 1, dtype=np.int64)
    np.add.at(keys, parts, face_keys(mesh, places, directed=True))
    first = is_first(keys)
    return mesh if first.all() else mesh.select(first[parts])


def _needed(mesh: Mesh) -> Bools:
    """(F,) false for a copy of a face, and for a sliver that seals no crack."""
    needed = is_first(face_keys(mesh, directed=True))
    thin = slivers(mesh)
    if thin.any() and not thin.all():
        edges = edge_numbers(mesh)
        alone = np.bincount(edges, needed[mesh.corner_faces])[edges] == 1
        needed &= ~(thin & mesh.any_corner(alone))
    return needed


def _with_outward_normals(mesh: Mesh) -> Mesh:
    if mesh.normals is None:
        return mesh
    inward = dots(mesh.face_means(mesh.normals), mesh.face_vectors) < 0
    if not inward.any():
        return mesh
    return replace(mesh, normals=np.where(inward[mesh.corner_faces, None], -1, 1) * mesh.normals)


def close_hidden_holes(mesh: Mesh, seen_from_below: bool) -> Mesh:
    """Append the faces that the artist left out because nobody would see them.

    They would show once a part moves. An opening that is meant to be seen, such as a shade's or
    a cup's, stays open.
    """
    faces = cap_faces(mesh, chains(mesh, np.flatnonzero(unpaired(mesh))))
    if not faces:
        return mesh
    caps = mesh.bare().from_corners(np.concatenate(faces), np.array([len(face) for face in faces]))
    order = spatial_order(caps.face_centers)
    faces, caps = [faces[index] for index in order], with_sorted_vertices(caps.select(order))
    spots = sample(caps, min(24 * len(faces), 8000), 1 / (caps.face_areas + 1e-9))
    caster = Caster(mesh)
    origins, directions = fan(spots.points, -spots.normals, 4)
    _, hits = caster.cast(origins, directions)
    hollow = (hits >= 0) & ((mesh.face_normals[hits] * directions).sum(axis=1) > 0)
    # A bent cap is too ugly even for an underside.
    strict = seen_from_below | (_bends(caps) > MOST_BEND)[spots.faces]
    around, above = (exposure(caster, spots.points, spots.normals, 4, below) for below in (1, 0))
    seen = np.where(strict, around, above)
    seen[spots.points[:, 2] < 0.005] = 0
    # A cap that lies on the model's own faces, over a crack, shows its back.
    backs = exposure(caster, spots.points, -spots.normals, 4) > 0.3
    votes = np.stack([hollow.reshape(-1, 4).mean(axis=1), seen, backs, np.ones(len(spots))], axis=1)
    hollowness, shown, reversed_, counts = sum_by(spots.faces, votes, len(faces)).T
    wanted = (hollowness > 0.3 * counts) & (shown < 0.15 * counts) & (reversed_ < 0.05 * counts)
    return with_caps(mesh, [faces[index] for index in np.flatnonzero(wanted)])


def _bends(mesh: Mesh) -> Floats:
    """(F,) how far each face's corners stray from its plane."""
    offsets = mesh.points - mesh.face_centers[mesh.corner_faces]
    heights = np.abs(dots(offsets, mesh.face_normals[mesh.corner_faces]))
    return np.maximum.reduceat(heights, mesh.face_starts)
