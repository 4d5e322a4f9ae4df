"""Turn an assembly into a finished mesh, with both models' attributes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...geometry.arrays import Ints, sum_by, unit
from ...geometry.mesh import Mesh, join
from ...geometry.origins import Origins
from ...geometry.rays import Caster
from ...geometry.sampling import exposure, sample
from ...geometry.topology import loose_parts, unpaired
from ...parts.element import Element
from ...parts.shape import Shape
from ..assembly import Assembly
from .dimensions import with_dimensions
from .grain import tiling_materials, warped_with_grain
from .locks import locked_faces
from .materials import Finish, painted, unified
from .scale import model_scale
from .tracing import nearest_places, origins, own_places, traceable

LINING = 6e-4


def finish(
    assembly: Assembly,
    exemplar: Shape,
    materials: str = "unify",
    keep_dimensions: bool = False,
    locked: Sequence[Element] = (),
) -> tuple[Mesh, Ints, Origins]:
    """The result, where the target stood and at its scale; (F,) each face's part; its origins.

    Part 0 is what remains of the target, and the pieces follow. The options are `Settings`'.
    They leave the target's `locked` elements as they are.
    """
    target = assembly.target
    remains = traceable(target).extract(assembly.outgoing, keep_inside=False)
    remains = warped_with_grain(remains, assembly.adaptations, tiling_materials(target.mesh))
    remains, spared = locked_faces(remains, target, locked)
    remains, own = own_places(remains, target)
    if materials == "unify" and remains.face_count:
        remains = unified(remains, assembly, exemplar, spared)
    parts = [remains, *_pieces(assembly, exemplar, repaint=materials == "target")]
    replaced = [
        [target.elements[index] for index in change.removed]
        for change in assembly.changes
        for _ in change.pieces
    ]
    borrowed = (nearest_places(p, target, old) for p, old in zip(parts[1:], replaced, strict=True))
    places = [own, *borrowed]
    if keep_dimensions:
        parts = with_dimensions(parts, target)
        held = np.bincount(remains.corners, spared[remains.corner_faces], len(remains.vertices))
        vertices = np.where(held[:, None] > 0, remains.vertices, parts[0].vertices)
        parts[0] = replace(parts[0], vertices=vertices)
    if len(target.shadows):
        shadows = target.source.select(target.shadows).transformed(target.frame.matrix)
        parts[0] = join([parts[0], shadows])
        places.insert(1, (target.shadows[shadows.corner_faces], shadows.points))
    whole = _used_materials_only(join(parts)).transformed(np.linalg.inv(target.frame.matrix))
    return (
        whole,
        np.repeat(np.arange(len(parts)), [part.face_count for part in parts]),
        origins(whole, places, target),
    )


def estimated_triangles(assembly: Assembly, exemplar: Shape) -> float:
    """The finished mesh's count, from the sketches: without linings, and rough for dense models."""

    def density(shape: Shape) -> float:
        return shape.mesh.triangle_count / shape.surface.mesh.triangle_count

    borrowed = sum(piece.sketch.triangle_count for piece in assembly.pieces)
    return density(assembly.target) * assembly.remains.triangle_count + density(exemplar) * borrowed


def _pieces(assembly: Assembly, exemplar: Shape, repaint: bool) -> Iterator[Mesh]:
    target = assembly.target
    tiling, scale = tiling_materials(exemplar.mesh), model_scale(exemplar, target)
    elements = dict.fromkeys(piece.element for piece in assembly.pieces)
    sources = {e: replace(exemplar.extract([e], True), face_tags=None) for e in elements}
    for change in assembly.changes:
        replaced = target.elements[(*change.removed, 0)[0]]
        own_finish = Finish.of(target, replaced) if repaint else None
        for piece in change.pieces:
            mesh = warped_with_grain(sources[piece.element], piece.warps, tiling, scale)
            if target.frame.category == "furniture":
                mesh = join([mesh, _lining(mesh, assembly.caster)])
            yield painted(mesh, np.ones(mesh.face_count, bool), own_finish) if own_finish else mesh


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
