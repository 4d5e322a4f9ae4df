"""A result written into its target's glTF file, so that all but the changed faces stays."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ....algorithm import Mesh
from ....algorithm.geometry.arrays import Floats, Ints
from ....algorithm.geometry.origins import Origins
from ..materials import Json
from ..names import unused_name
from ..source import Source
from .carrying import vertex_layers
from .copying import reopened
from .document import Document
from .owners import owners, untouched
from .placements import placements
from .primitives import drop_variants, lacks_tangents, stand_in
from .rehousing import Rehousing
from .unposing import Home, Unposed, unposed
from .writing import GENERATOR


@dataclass(frozen=True)
class Change:
    """The `target` as it was read and its result `mesh`, both in the file's axes.

    `face_parts` (F,) is 0 for the target's own faces, and below that for its LODs and hulls.
    With `part_names`, each part gets a node. A `baked` result has one primitive for each node.
    """

    target: Mesh
    mesh: Mesh
    origins: Origins
    face_parts: Ints
    part_names: Sequence[str] = ()
    baked: bool = False


def graft(source: Source, change: Change, path: Path, turn: Floats | None) -> dict[Path, bytes]:
    work = _Graft(Document(source), change, turn)
    work.run()
    work.builder.tables.setdefault("asset", {"version": "2.0"})["generator"] = GENERATOR
    return work.builder.file(path)


class _Graft:
    def __init__(self, document: Document, change: Change, turn: Floats | None) -> None:
        self._tables, self._change = document.tables, change
        self.builder = reopened(document, turn)
        for each in (self._tables, self.builder.tables) if change.baked else ():
            drop_variants(each)
        self._rehousing = Rehousing(self.builder)
        self._meshes = list(self.builder.tables["meshes"])
        self._placements = placements(document)
        self._surfaces = [it for each in self._placements for it in each.surfaces]
        counts = [len(each.surfaces) for each in self._placements]
        self._firsts = np.cumsum([0, *counts])
        self._starts = np.cumsum([0, *(each.vertex_count for each in self._surfaces)])
        self._names: set[str] = set()

        sizes = [len(each.corners) // 3 for each in self._surfaces]
        own, places = np.arange(len(sizes)).repeat(sizes), np.arange(len(counts)).repeat(counts)
        mesh, target, origins = change.mesh, change.target, change.origins
        self._pieces = owners(
            mesh, own[origins.faces], places, change.face_parts, bool(change.part_names)
        )
        self._kept = untouched(mesh, origins, self._pieces, target, own)
        self._kept &= [
            not (change.part_names or lacks_tangents(self._tables, it)) for it in self._surfaces
        ]
        if change.baked:
            self._pieces, self._kept[:] = self._firsts[places[self._pieces]], False
        triangles = np.flatnonzero(~self._kept[self._pieces[mesh.triangle_faces]])
        self._triangles = dict(
            _grouped(triangles, places[self._pieces[mesh.triangle_faces[triangles]]])
        )
        shown = (target.materials[slot] for slot in target.face_materials[np.cumsum(sizes) - 1])
        self._looks = [each.key or each for each in shown]
        self._wearers = {look: piece for piece, look in reversed(list(enumerate(self._looks)))}

    def run(self) -> None:
        by_node = defaultdict(list)
        for number, placement in enumerate(self._placements):
            by_node[placement.node].append(number)
        for node, numbers in by_node.items():
            if not self._kept[self._firsts[numbers[0]] : self._firsts[numbers[-1] + 1]].all():
                self._rehousing.vacate(node)
                for number in numbers:
                    self._rebuild(number)
        self._rehousing.follow_animations()

    def _rebuild(self, number: int) -> None:
        """Instances that no longer look alike become children of their node."""
        placement, change = self._placements[number], self._change
        holder = node = placement.node
        if placement.instance is not None:
            holder = self._rehousing.child(node, dict(placement.instance))
        pieces = range(self._firsts[number], self._firsts[number + 1])
        old = self._meshes[self._tables["nodes"][node]["mesh"]]["primitives"]
        slots = {at: [each] for at, each in enumerate(old)}
        slots |= {self._surfaces[each].number: [] for each in pieces if not self._kept[each]}
        if (triangles := self._triangles.get(number)) is not None:
            layers = vertex_layers(placement.surfaces, self._tables["accessors"])
            home = Home(placement, change.target, self._starts[pieces[0]], layers)
            is_look = change.face_parts[change.mesh.triangle_faces[triangles[0]]] >= 0
            if change.part_names and is_look:
                self._house_parts(home, holder, triangles)
            else:
                faces = unposed(change.mesh, change.origins, triangles, home, centered=False)
                for piece, primitive in self._primitives(faces):
                    slots[self._surfaces[piece].number].append(primitive)
        self._rehousing.house(node, holder, [it for each in slots.values() for it in each])

    def _house_parts(self, home: Home, parent: int, triangles: Ints) -> None:
        change = self._change
        for part, some in _grouped(
            triangles, change.face_parts[change.mesh.triangle_faces[triangles]]
        ):
            faces = unposed(change.mesh, change.origins, some, home, centered=True)
            name = unused_name(change.part_names[part], self._names)
            place = {"translation": faces.origin.tolist()} if faces.origin.any() else {}
            child = self._rehousing.child(parent, {"name": name, **place})
            primitives = [primitive for _, primitive in self._primitives(faces)]
            self._rehousing.house(home.placement.node, child, primitives, name)

    def _primitives(self, faces: Unposed) -> Iterator[tuple[int, Json]]:
        """One for each material of each piece, with that piece."""
        mesh, count = faces.mesh, len(faces.mesh.materials)
        labels = self._pieces[faces.faces] * count + mesh.face_materials
        for label, some in _grouped(np.arange(mesh.face_count), labels):
            piece, slot = divmod(label, count)
            corners = (3 * some[:, None] + np.arange(3)).ravel()
            layers = {layer: values[corners] for layer, values in faces.layers.items()}
            surface, material = self._surfaces[piece], self._material(piece, slot)
            yield piece, stand_in(self.builder, mesh.select(some), layers, surface, material)

    def _material(self, piece: int, slot: int) -> int | None:
        """The target's own, where it has that one."""
        material = self._change.mesh.materials[slot]
        look = material.key or material
        wearer = piece if self._looks[piece] == look else self._wearers.get(look)
        if wearer is None:
            return self.builder.material(material)
        index: int | None = self._surfaces[wearer].primitive.get("material")
        return index


def _grouped(items: Ints, labels: Ints) -> Iterator[tuple[int, Ints]]:
    """Each label that occurs, with its items."""
    order = np.argsort(labels, kind="stable")
    found, starts = np.unique(labels[order], return_index=True)
    return zip(found.tolist(), np.split(items[order], starts[1:]), strict=False)
