"""Give a borrowed shell one outside, and an inside where its back would show."""

from dataclasses import replace

import numpy as np

from ...analysis.repair.winding import find_winding
from ...geometry.arrays import Bools, sum_by, unit
from ...geometry.mesh import Mesh, join
from ...geometry.rays import Caster
from ...geometry.sampling import exposure, sample
from ...geometry.topology import WELD, face_keys, first_alike, grid_cells, loose_parts, unpaired
from ..assembly import Assembly

LINING = 6e-4


def with_lining(piece: Mesh, assembly: Assembly) -> Mesh:
    piece = _single_sided(piece)
    is_open = unpaired(piece)
    return join([piece, _lining(piece, is_open, assembly.caster)]) if is_open.any() else piece


def _single_sided(mesh: Mesh) -> Mesh:
    """Of a shell and its exact reverse, the more visible. Its lining will not flicker with it."""
    twins = first_alike(face_keys(mesh, first_alike(grid_cells(mesh.vertices, WELD))))
    doubled = np.bincount(twins)[twins] > 1
    if not doubled.any():
        return mesh
    first = twins == np.arange(mesh.face_count)
    shell = mesh.bare().select(first)
    inward = find_winding(shell)[0][np.cumsum(first)[twins] - 1]
    return mesh.select(~doubled | (first != inward))


def _lining(mesh: Mesh, is_open: Bools, scene: Caster) -> Mesh:
    """Inner faces for the shells whose backs show from below, such as an apron's. `is_open` (C,)
    are the corners on their rims."""
    parts = loose_parts(mesh)
    count = parts.max() + 1
    lined = np.bincount(parts[mesh.corner_faces], is_open, count) > 0
    spots = sample(mesh, 2000)
    backs = [exposure(scene, spots.points, -spots.normals, 4, below) for below in (1.0, 0.0)]
    votes = np.stack([*backs, np.ones(len(spots))], axis=1)
    anywhere, above, total = sum_by(parts[spots.faces], votes, count).T
    lined &= (anywhere > 1) & (above < 0.15 * total)
    shells = mesh.select(lined[parts])
    outward = unit(
        sum_by(shells.corners, shells.face_normals[shells.corner_faces], len(shells.vertices))
    )
    inner = replace(
        shells,
        vertices=shells.vertices - LINING * outward,
        normals=None if shells.normals is None else -shells.normals,
    )
    return inner.rewound(np.ones(inner.face_count, dtype=bool))
