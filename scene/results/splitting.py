"""Sharing an alternative's faces out among the objects of its target."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...algorithm import Alternative, Mesh
from ...algorithm.geometry.arrays import Bools, Floats, Ints, rows
from ...algorithm.geometry.mesh import UNTAGGED
from ...algorithm.geometry.origins import Origins
from ..convert.meshes import sound
from ..convert.transforms import moved
from ..jobs.job import BUSY, Steps
from ..models.reading import Model

SAME_PLACE = 2e-4
"""As a share of the model's size: more than welding moves a vertex."""
_CORNER = "\0corner"
"""A passing color layer, which takes each corner's number through selecting and mirroring."""


@dataclass(frozen=True, eq=False)
class Patch:
    """Some of an alternative's faces, in one object's coordinates. Borrowed ones are untagged.
    The `origins` lead to the whole target's mesh. `refinished` (F,) are as an alternative's."""

    mesh: Mesh
    origins: Origins
    refinished: Bools


@dataclass(frozen=True, eq=False)
class Portion:
    """What becomes of one object.

    `patch` is None where no face is left. An object that is `intact` has not changed its shape,
    so it keeps its mesh and its modifiers, if `repainted` with another finish.
    `parts` are borrowed, and become its children.
    """

    patch: Patch | None = None
    intact: bool = True
    repainted: bool = False
    parts: list[tuple[str, Patch]] = field(default_factory=list)


def splitting(model: Model, alternative: Alternative, as_parts: bool) -> Steps[list[Portion]]:
    """One for each of `model.uids`."""
    whole, before = alternative.mesh, model.mesh
    tags = np.full(whole.face_count, UNTAGGED) if whole.face_tags is None else whole.face_tags
    numbers = {_CORNER: np.arange(len(whole.corners), dtype=float)[:, None]}
    whole = replace(whole, face_tags=tags, colors={**whole.colors, **numbers})
    old_tags = np.asarray(before.face_tags)
    read = [tag for tag, placed in enumerate(model.placed) if placed]
    found, refinished = [Portion() for _ in model.uids], _refinished(alternative, before)

    def cutting(faces: Bools, tag: int) -> Steps[Patch]:
        assert alternative.origins
        to_own = np.linalg.pinv(model.upright @ model.matrices[tag]).round(12)
        return _cutting(whole, alternative.origins, refinished, faces, to_own)

    only_finish = (
        len(alternative.changes) == 1
        and alternative.refinished is not None
        and alternative.refinished.any()
    )
    if len(read) == 1 and not (as_parts or only_finish):
        patch = yield from cutting(np.ones(whole.face_count, dtype=bool), read[0])
        found[read[0]] = Portion(patch, intact=False)
        return found

    tolerance = SAME_PLACE * float(np.linalg.norm(np.ptp(before.bounds, axis=0)))
    boxes, intact = {}, set()
    for tag in read:
        yield BUSY
        old = rows(before.vertices, before.vertices_of(old_tags == tag))
        new = rows(whole.vertices, whole.vertices_of(tags == tag))
        boxes[tag] = np.array([old.min(axis=0), old.max(axis=0)])
        if _same_points(old, new, tolerance):
            intact.add(tag)
    yield BUSY
    parts, names = _parts(alternative, tags)
    hosts, changed = np.array(tags), {tag: boxes[tag] for tag in set(read) - intact or read}
    for part in np.unique(parts[parts >= 0]):
        hosts[parts == part] = _host(whole.face_centers[parts == part], changed)
        yield BUSY
    for tag in read:
        borrowed, children = (hosts == tag) & (parts >= 0), []
        if as_parts:
            for part in np.unique(parts[borrowed]):
                children.append((names[part], (yield from cutting(parts == part, tag))))
        elif tag in intact and borrowed.any():
            children.append(("Ornament", (yield from cutting(borrowed, tag))))
        faces = tags == tag if children else hosts == tag
        repainted = bool(refinished[faces].any())
        needed = faces.any() and (repainted or tag not in intact)
        own = (yield from cutting(faces, tag)) if needed else None
        found[tag] = Portion(own, tag in intact, repainted, children)
    return found


def _cutting(
    whole: Mesh, origins: Origins, refinished: Bools, faces: Bools, to_own: Floats
) -> Steps[Patch]:
    yield BUSY
    mesh = whole if faces.all() else whole.select(faces)
    yield BUSY
    mesh = moved(mesh, to_own)
    yield BUSY
    mesh = sound(mesh)
    yield BUSY
    colors = dict(mesh.colors)
    picked = colors.pop(_CORNER)[:, 0].astype(int)
    kept = whole.corner_faces[picked[mesh.face_starts]]
    own = Origins(origins.faces[kept], rows(origins.corners, picked), rows(origins.weights, picked))
    return Patch(replace(mesh, colors=colors), own, refinished[kept])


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


def _refinished(alternative: Alternative, before: Mesh) -> Bools:
    """(F,) the faces with another material than they had, or with another place in the same."""
    assert alternative.origins
    keys = [each.key for each in before.materials]
    mesh, was = alternative.mesh, before.face_materials[alternative.origins.faces]
    same = np.array([[each.key == key for key in keys] for each in mesh.materials])
    changed = ~same[mesh.face_materials, was]
    return changed if alternative.refinished is None else changed | alternative.refinished


def _same_points(one: Floats, other: Floats, tolerance: float) -> bool:
    """Faces are not compared, for holes are capped and doubles go."""
    if not len(other):
        return False
    low = one.min(axis=0)
    if np.abs([low - other.min(axis=0), one.max(axis=0) - other.max(axis=0)]).max() > tolerance:
        return False
    ours, theirs = ((each - low) / (4 * tolerance) + 2 for each in (one, other))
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
