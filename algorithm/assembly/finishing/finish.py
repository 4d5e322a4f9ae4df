"""Turn an assembly into a finished mesh, with both models' attributes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby

import numpy as np

from ...analysis.repair.winding import find_winding
from ...geometry.arrays import Bools, Ints, sum_by, unit
from ...geometry.material import Material
from ...geometry.mesh import Mesh, join
from ...geometry.origins import Loan, Origins
from ...geometry.rays import Caster
from ...geometry.sampling import exposure, sample
from ...geometry.topology import (
    WELD,
    face_keys,
    first_alike,
    grid_cells,
    is_first,
    loose_parts,
    unpaired,
)
from ...parts.element import Element
from ...parts.shape import Shape
from ...style.duties import duties_of
from ...style.names import FINISHES
from ...style.tiling import tiling_materials
from ..assembly import Assembly, Change
from .borrowed import Borrowed, numbered
from .dimensions import with_dimensions
from .grain import warped_with_grain
from .locks import NO_LOCKS, Locks, cut_at, within
from .materials import OWN, Finisher
from .scale import model_scale
from .tracing import Places, mesh_faces, nearest_places, origins, own_places, traceable

LINING = 6e-4


@dataclass(frozen=True)
class Options:
    """As in `Settings`, with `given` for its finishes. Where pieces come from several exemplars,
    those are the `lenders`."""

    materials: str = "unify"
    given: Mapping[str, Material] = field(default_factory=dict)
    keep_dimensions: bool = False
    locks: Locks = NO_LOCKS
    lenders: tuple[Shape, ...] = ()


@dataclass(frozen=True, eq=False)
class Finished:
    """The `mesh` stands where the target stood. `parts` (F,) is 0 for what remains of the target,
    and the pieces follow. `finishes` are those of `FINISHES` that the remains have been given,
    on the faces `refinished` (F,). There is one of `loans` for each piece."""

    mesh: Mesh
    parts: Ints
    origins: Origins
    finishes: tuple[str, ...]
    refinished: Bools
    loans: tuple[Loan, ...]


def finish(assembly: Assembly, exemplar: Shape, options: Options | None = None) -> Finished:
    """The `exemplar` gives its finishes, also to the pieces of other lenders."""
    target, options = assembly.target, options or Options()
    options = replace(options, lenders=options.lenders or (exemplar,))
    locks, given = options.locks, options.given if options.materials == "unify" else {}
    finisher = Finisher(exemplar, target, given, locks.bans_on(exemplar))
    remains = traceable(target).extract(assembly.outgoing, keep_inside=False)
    if not assembly.changes:  # Its hidden holes stay hidden, and so need no caps.
        remains = remains.select(is_first(target.source_faces))
    remains = cut_at(remains, locks.shape + locks.finish)
    if assembly.adaptations:
        remains = warped_with_grain(remains, assembly.adaptations, tiling_materials(target.mesh))
    remains, own = own_places(remains, target)
    still, spared = (within(own, remains, target, each) for each in (locks.shape, locks.finish))
    finishes = np.full(remains.face_count, OWN)
    if options.materials == "unify" and remains.face_count:
        faces = mesh_faces(target)[own[0][remains.face_starts]]
        finishes = np.where(spared, OWN, finisher.on_target[faces])
        remains = finisher.painted(remains, finishes, duties_of(target).parts[faces])
    parts = [remains, *_pieces(assembly, finisher, options)]
    places = [own, *_borrowed_places(assembly, parts[1:])]
    if options.keep_dimensions:
        parts = with_dimensions(parts, target)
        held = np.bincount(remains.corners, still[remains.corner_faces], len(remains.vertices))
        vertices = np.where(held[:, None] > 0, remains.vertices, parts[0].vertices)
        parts[0] = replace(parts[0], vertices=vertices)
    if len(target.shadows):
        shadows = target.source.select(target.shadows).transformed(target.frame.matrix)
        parts[0] = join([parts[0], shadows])
        places.insert(1, (target.shadows[shadows.corner_faces], shadows.points))
    whole = _used_materials_only(join(parts)).transformed(np.linalg.inv(target.frame.matrix))
    return Finished(
        whole,
        np.repeat(np.arange(len(parts)), [part.face_count for part in parts]),
        origins(whole, places, target),
        tuple(name for index, name in enumerate(FINISHES) if (finishes == index).any()),
        np.pad(finishes != OWN, (0, whole.face_count - len(finishes))),
        tuple(Loan(piece.lender_among(options.lenders)) for piece in assembly.pieces),
    )


def _pieces(assembly: Assembly, finisher: Finisher, options: Options) -> Iterator[Mesh]:
    target, by_role = assembly.target, options.materials == "unify"
    tagged, tiling = cache(numbered), cache(lambda lender: tiling_materials(lender.mesh))
    source = cache(lambda lender, element: tagged(lender).extract([element], True))
    own_finisher = cache(lambda lender: Finisher(lender, target, {}, options.locks.bans_on(lender)))
    for change in assembly.changes:
        as_target = options.materials == "target" or _is_spared(
            change, target, options.locks.finish
        )
        for piece in change.pieces:
            lender = options.lenders[piece.lender_among(options.lenders)]
            mesh, scale = source(lender, piece.element), model_scale(lender, target)
            mesh = warped_with_grain(mesh, piece.warps, tiling(lender), scale)
            borrowed, is_foreign = Borrowed(mesh, lender, target), lender is not finisher.source
            mesh = (own_finisher(lender) if is_foreign else finisher).mended(borrowed, by_role)
            if as_target or (is_foreign and by_role):
                cover = Finisher(target, target) if as_target else finisher
                mesh = cover.covered(replace(borrowed, mesh=mesh))
            mesh = replace(mesh, face_tags=None)
            if target.frame.category == "furniture":
                mesh = _single_sided(mesh)
                mesh = join([mesh, _lining(mesh, assembly.caster)])
            yield mesh


def _borrowed_places(assembly: Assembly, pieces: Sequence[Mesh]) -> Iterator[Places]:
    target, meshes = assembly.target, iter(pieces)
    for removed, run in groupby(c.removed for c in assembly.changes for _ in c.pieces):
        replaced = [target.elements[index] for index in removed]
        yield from nearest_places([next(meshes) for _ in run], target, replaced)


def _is_spared(change: Change, target: Shape, spared: Sequence[Element]) -> bool:
    """Whether most of what a change replaces is to keep its finish."""
    if not (spared and change.removed):
        return False
    gone = np.any([target.elements[index].mask for index in change.removed], axis=0)
    return bool(np.any([each.mask for each in spared], axis=0)[gone].mean() > 0.5)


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


def _lining(mesh: Mesh, scene: Caster) -> Mesh:
    """Inner faces for the open shells whose backs show from below, such as an apron's."""
    parts = loose_parts(mesh)
    count = parts.max() + 1
    lined = np.bincount(parts[mesh.corner_faces], unpaired(mesh), count) > 0
    if lined.any():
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


def _used_materials_only(mesh: Mesh) -> Mesh:
    used, slots = np.unique(mesh.face_materials, return_inverse=True)
    return replace(mesh, materials=tuple(mesh.materials[i] for i in used), face_materials=slots)
