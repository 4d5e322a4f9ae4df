"""Turn an assembly into a finished mesh, with both models' attributes."""

from dataclasses import replace

import numpy as np

from ..analysis.shape import Shape
from ..geometry.arrays import Ints, sum_by, unit
from ..geometry.mesh import Mesh, join
from ..geometry.rays import Caster
from ..geometry.sampling import exposure, sample
from ..geometry.topology import loose_parts, unpaired
from .assembly import Assembly, warped
from .materials import unified

LINING = 6e-4


def finish(assembly: Assembly, exemplar: Shape) -> tuple[Mesh, Ints]:
    """The result, where the target stood and at its scale, and (F,) each face's part.

    Part 0 is what remains of the target, and the pieces follow.
    """
    target = assembly.target
    remains = assembly.adapted(target.extract(assembly.outgoing, keep_inside=False))
    parts = [unified(remains, assembly, exemplar) if remains.face_count else remains]
    elements = dict.fromkeys(piece.element for piece in assembly.pieces)
    sources = {element: exemplar.extract([element], keep_inside=True) for element in elements}
    for piece in assembly.pieces:
        mesh = warped(replace(sources[piece.element], face_tags=None), piece.warps)
        if target.frame.category == "furniture":
            mesh = join([mesh, _lining(mesh, assembly.caster)])
        parts.append(mesh)
    whole = _used_materials_only(join(parts)).transformed(np.linalg.inv(target.frame.matrix))
    return whole, np.repeat(np.arange(len(parts)), [part.face_count for part in parts])


def _lining(mesh: Mesh, scene: Caster) -> Mesh:
    """Inner faces for the open shells whose backs show from below, such as an apron's."""
    parts = loose_parts(mesh)
    count = parts.max() + 1
    spots = sample(mesh, 2000)
    backs = [exposure(scene, spots.points, -spots.normals, 4, below) for below in (1.0, 0.0)]
    votes = np.stack([*backs, np.ones(len(spots))], axis=1)
    anywhere, above, total = sum_by(parts[spots.faces], votes, count).T
    is_open = np.bincount(parts[mesh.corner_faces], unpaired(mesh), count) > 0
    shells = mesh.select((is_open & (anywhere > 1) & (above < 0.15 * total))[parts])
    outward = unit(
        sum_by(shells.corners, shells.face_normals[shells.corner_faces], len(shells.vertices))
    )
    inner = replace(
        shells,
        vertices=shells.vertices - LINING * outward,
        normals=None if shells.normals is None else -shells.normals,
    )
    return inner.rewound(np.ones(inner.face_count, dtype=bool))


def _used_materials_only(mesh: Mesh) -> Mesh:
    used, slots = np.unique(mesh.face_materials, return_inverse=True)
    return replace(mesh, materials=tuple(mesh.materials[i] for i in used), face_materials=slots)
