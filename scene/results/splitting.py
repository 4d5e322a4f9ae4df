"""Sharing an alternative's faces out among the objects of its target."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...algorithm import Alternative, Mesh
from ...algorithm.assembly.game.linking import size_of
from ...algorithm.geometry.arrays import Bools, Floats, Ints, box_of, norms, rows
from ...algorithm.geometry.mesh import UNTAGGED
from ...algorithm.geometry.origins import Origins
from ..convert.meshes import sound
from ..convert.surfaces import matches
from ..convert.transforms import moved
from ..jobs.job import BUSY, Steps
from ..models.reading import Model

SAME_PLACE = 2e-4
"""As a share of the model's size: more than welding moves a vertex."""
OWN = -1
"""In place of a borrowed part's number."""
_CORNER = "\0corner"
"""A passing color layer, which takes each corner's number through selecting and mirroring."""


@dataclass(frozen=True, eq=False)
class Patch:
    """Some of an alternative's faces. Borrowed ones are untagged.
    The `origins` lead to the whole target's mesh. `refinished` (F,) are as an alternative's."""

    mesh: Mesh
    origins: Origins
    refinished: Bools

    def cutting(self, faces: Bools | None, matrix: Floats) -> Steps["Patch"]:
        """Only these `faces` (F,), or all, moved by `matrix` (4, 4)."""
        numbers = np.arange(len(self.mesh.corners), dtype=float)[:, None]
        mesh = replace(self.mesh, colors={**self.mesh.colors, _CORNER: numbers})
        yield BUSY
        mesh = mesh if faces is None or faces.all() else mesh.select(faces)
        yield BUSY
        mesh = moved(mesh, matrix)
        yield BUSY
        mesh = sound(mesh)
        yield BUSY
        colors = dict(mesh.colors)
        picked = colors.pop(_CORNER)[:, 0].astype(int)
        return self.remade(replace(mesh, colors=colors), picked)

    def remade(self, mesh: Mesh, picked: Ints) -> "Patch":
        """For another `mesh`, whose corners stand for the `picked` (C,) ones."""
        faces, old = self.mesh.corner_faces[picked[mesh.face_starts]], self.origins
        origins = Origins(old.faces[faces], rows(old.corners, picked), rows(old.weights, picked))
        return Patch(mesh, origins, self.refinished[faces])


class Split:
    """`whole` is the alternative, in the model's coordinates. `tags` (F,) are its faces' objects,
    and `parts` (F,) the borrowed part that each is in, or `OWN`.

    An object is `intact` if it has not changed its shape. `hosts` has the object that each part
    moves with.
    """

    def __init__(self, model: Model, alternative: Alternative) -> None:
        assert alternative.origins
        mesh, self.model, self.alternative = alternative.mesh, model, alternative
        self.tags = np.full(mesh.face_count, UNTAGGED) if mesh.face_tags is None else mesh.face_tags
        parts = 0 if alternative.face_parts is None else alternative.face_parts
        self.parts = np.where(self.tags == UNTAGGED, parts, OWN)
        refinished = _refinished(alternative, model.mesh)
        self.whole = Patch(replace(mesh, face_tags=self.tags), alternative.origins, refinished)
        self.read = [tag for tag, placed in enumerate(model.placed) if placed]
        self.intact: set[int] = set()
        numbers = np.flatnonzero(np.bincount(self.parts[self.parts != OWN]))
        self.hosts: dict[int, int] = dict.fromkeys(numbers.tolist(), self.read[0])

    @cached_property
    def size(self) -> float:
        return size_of(self.model.mesh)

    @property
    def is_only_refinished(self) -> bool:
        faces = self.alternative.refinished
        return len(self.alternative.changes) == 1 and faces is not None and bool(faces.any())

    @property
    def is_just_a_mesh(self) -> bool:
        """No transfer has made it, as with a baked one, and so it is to be worn as it is."""
        return not self.alternative.changes and self.alternative.face_parts is None

    def sorting_out(self) -> Steps[None]:
        """Until then, no object is intact and the first is the host of all."""
        before, whole, boxes = self.model.mesh, self.whole.mesh, {}
        for tag in self.read:
            yield BUSY
            old = rows(before.vertices, before.vertices_of(np.asarray(before.face_tags) == tag))
            new = rows(whole.vertices, whole.vertices_of(self.tags == tag))
            boxes[tag] = box_of(old)
            if _same_points(old, new, SAME_PLACE * self.size):
                self.intact.add(tag)
        changed = {tag: boxes[tag] for tag in set(self.read) - self.intact or self.read}
        for part in self.hosts if len(self.read) > 1 else ():
            yield BUSY
            self.hosts[part] = _host(whole.face_centers[self.parts == part], changed)

    def parts_on(self, tag: int) -> Iterator[int]:
        return (part for part, host in self.hosts.items() if host == tag)

    def name_of(self, part: int) -> str:
        return (self.alternative.part_names or ("Part",))[part]

    def to_model(self, tag: int) -> Floats:
        """(4, 4) from an object's coordinates."""
        return self.model.upright @ self.model.matrices[tag]

    def to_own(self, tag: int) -> Floats:
        return np.linalg.pinv(self.to_model(tag)).round(12)


def _host(points: Floats, boxes: dict[int, Floats]) -> int:
    """The object that a borrowed part moves with: the smallest of those that it is nearest to."""

    def distance(box: Floats) -> float:
        return norms(points - points.clip(*box)).mean() + 0.02 * np.linalg.norm(box[1] - box[0])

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
    if not len(other) or np.abs(box_of(one) - box_of(other)).max() > tolerance:
        return False
    return all(matches(a, b, tolerance).min() >= 0 for a, b in ((one, other), (other, one)))
