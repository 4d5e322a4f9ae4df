"""Sharing an alternative's faces out among the objects of its target."""

from dataclasses import dataclass, field

import numpy as np

from ...algorithm import Alternative, Mesh
from ...algorithm.geometry.arrays import Floats, Ints
from ...algorithm.geometry.mesh import UNTAGGED
from ..convert.transforms import moved
from ..models.reading import Model

SAME_PLACE = 2e-4
"""As a share of the model's size: more than welding moves a vertex."""


@dataclass(frozen=True, eq=False)
class Portion:
    """What becomes of one object. All meshes are in its own coordinates.

    `mesh` is None where no face is left. An object that is `intact` has not changed its shape, so
    a copy with live modifiers can stand for it, unless that is `repainted` too.
    `parts` are borrowed, and become its children.
    """

    mesh: Mesh | None = None
    intact: bool = True
    repainted: bool = False
    parts: list[tuple[str, Mesh]] = field(default_factory=list)


def portions(model: Model, alternative: Alternative, as_parts: bool) -> list[Portion]:
    """One for each of `model.uids`."""
    assert model.mesh.face_tags is not None
    whole, before = alternative.mesh, model.mesh
    to_own = [np.linalg.pinv(model.upright @ matrix).round(12) for matrix in model.matrices]
    read = np.flatnonzero(np.bincount(model.mesh.face_tags))
    if len(read) == 1 and not as_parts:
        new = Portion(moved(whole, to_own[read[0]]), intact=False)
        return [new if tag == read[0] else Portion() for tag in range(len(model.uids))]

    tags = np.full(whole.face_count, UNTAGGED) if whole.face_tags is None else whole.face_tags
    old = {tag: before.select(before.face_tags == tag) for tag in read}
    tolerance = SAME_PLACE * float(np.linalg.norm(np.ptp(before.bounds, axis=0)))
    intact = {tag for tag in read if _same_shape(old[tag], whole.select(tags == tag), tolerance)}
    boxes = {tag: old[tag].bounds for tag in set(read) - intact or read}
    parts, names = _parts(alternative, tags)
    hosts = np.array(tags)
    for part in np.unique(parts[parts >= 0]):
        hosts[parts == part] = _host(whole.face_centers[parts == part], boxes)

    def portion(tag: int) -> Portion:
        def own(faces: np.ndarray) -> Mesh:
            return moved(whole.select(faces), to_own[tag])

        borrowed = (hosts == tag) & (parts >= 0)
        if as_parts:
            children = [
                (names[n], own(borrowed & (parts == n))) for n in np.unique(parts[borrowed])
            ]
        else:
            children = [("Ornament", own(borrowed))] if tag in intact and borrowed.any() else []
        faces = tags == tag if children else hosts == tag
        mesh = own(faces) if faces.any() else None
        repainted = tag in intact and _finishes(mesh) != _finishes(old[tag])
        return Portion(mesh, tag in intact, repainted, children)

    return [portion(tag) if tag in old else Portion() for tag in range(len(model.uids))]


def _parts(alternative: Alternative, tags: Ints) -> tuple[Ints, tuple[str, ...]]:
    """(F,) the part of each borrowed face, -1 for the target's own; and the parts' names."""
    parts = 0 if alternative.face_parts is None else alternative.face_parts
    return np.where(tags == UNTAGGED, parts, -1), alternative.part_names or ("Part",)


def _host(points: Floats, boxes: dict[int, Floats]) -> int:
    """The object that a borrowed part moves with: the smallest of those that it is nearest to."""

    def distance(box: Floats) -> float:
        outside = np.linalg.norm(points - points.clip(*box), axis=1).mean()
        return outside + 0.02 * np.linalg.norm(box[1] - box[0])

    return min(boxes, key=lambda tag: distance(boxes[tag]))


def _finishes(mesh: Mesh | None) -> set[str | None]:
    return {mesh.materials[slot].key for slot in np.unique(mesh.face_materials)} if mesh else set()


def _same_shape(one: Mesh, other: Mesh, tolerance: float) -> bool:
    """Whether they have the same vertices. Faces differ, for holes are capped and doubles go."""
    if not other.face_count or np.abs(one.bounds - other.bounds).max() > tolerance:
        return False
    ours, theirs = ((each.vertices - one.bounds[0]) / (4 * tolerance) + 2 for each in (one, other))
    return _all_near(ours, theirs) and _all_near(theirs, ours)


def _all_near(points: Floats, others: Floats) -> bool:
    """Two points within a quarter of a unit share a cell in one of four shifted grids."""
    weights = [1, 1 << 20, 1 << 40]
    for shift in (0, 0.25, 0.5, 0.75):
        cells, known = ((each + shift).astype(np.int64) @ weights for each in (points, others))
        points = points[~np.isin(cells, known)]
        if not len(points):
            return True
    return False
