"""Turn an assembly into a finished mesh, with both models' attributes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np

from ...geometry.arrays import Bools, Ints
from ...geometry.material import Material
from ...geometry.mesh import Mesh, join
from ...geometry.origins import Loan, Origins
from ...geometry.topology import (
    is_first,
)
from ...parts.shape import Shape
from ...style.duties import duties_of
from ...style.names import FINISHES
from ..assembly import Assembly
from .dimensions import with_dimensions
from .grain import warped_with_grain
from .loans import loans_of
from .locks import NO_LOCKS, Locks, cut_at, within
from .materials import OWN, Finisher
from .pieces import finished_pieces, tiling_of
from .tracing import (
    Places,
    mesh_faces,
    nearest_places,
    origins,
    own_places,
    traceable,
    untraced,
)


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
    on the faces `refinished` (F,). There is one of `loans` for each piece. `detail` is the mesh
    before it was simplified, if it was."""

    mesh: Mesh
    parts: Ints
    origins: Origins
    finishes: tuple[str, ...]
    refinished: Bools
    loans: tuple[Loan, ...]
    detail: Mesh | None = None


def finish(assembly: Assembly, exemplar: Shape, options: Options | None = None) -> Finished:
    """The `exemplar` gives its finishes, also to the pieces of other lenders."""
    target, options = assembly.target, options or Options()
    options = replace(options, lenders=options.lenders or (exemplar,))
    locks, given = options.locks, options.given if options.materials == "unify" else {}
    finisher = Finisher(exemplar, target, given, locks.bans_on(exemplar))
    remains = traceable(target, target.source_faces).extract(assembly.outgoing, keep_inside=False)
    if not assembly.changes:  # Its hidden holes stay hidden, and so need no caps.
        remains = remains.select(is_first(target.source_faces))
    remains = cut_at(remains, locks.shape + locks.finish)
    if assembly.adaptations:
        remains = warped_with_grain(remains, assembly.adaptations, tiling_of(target))
    remains, own = own_places(remains, target)
    still, spared = (within(own, remains, target, each) for each in (locks.shape, locks.finish))
    finishes = np.full(remains.face_count, OWN)
    if options.materials == "unify" and remains.face_count:
        faces = mesh_faces(target)[own[0][remains.face_starts]]
        finishes = np.where(spared, OWN, finisher.on_target[faces])
        remains = finisher.painted(remains, finishes, duties_of(target).parts[faces])
    pieces, images = finished_pieces(assembly, finisher, options.lenders, options.materials, locks)
    parts, places = [remains, *pieces], [own, *_borrowed_places(assembly, pieces)]
    if options.keep_dimensions:
        parts = with_dimensions(parts, target)
        held = np.bincount(remains.corners, still[remains.corner_faces], len(remains.vertices))
        vertices = np.where(held[:, None] > 0, remains.vertices, parts[0].vertices)
        parts[0] = replace(parts[0], vertices=vertices)
    loans = tuple(loans_of(assembly, options.lenders, parts[1:], images))
    parts[1:] = (replace(untraced(each)[0], face_tags=None) for each in parts[1:])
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
        loans,
    )


def _borrowed_places(assembly: Assembly, pieces: Sequence[Mesh]) -> Iterator[Places]:
    target, meshes = assembly.target, iter(pieces)
    for removed, run in groupby(c.removed for c in assembly.changes for _ in c.pieces):
        replaced = [target.elements[index] for index in removed]
        yield from nearest_places([next(meshes) for _ in run], target, replaced)


def _used_materials_only(mesh: Mesh) -> Mesh:
    used, slots = np.unique(mesh.face_materials, return_inverse=True)
    return replace(mesh, materials=tuple(mesh.materials[i] for i in used), face_materials=slots)
