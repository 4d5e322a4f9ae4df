"""A file's objects: their names and pivots, and which are only LODs or collision hulls."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...algorithm import Mesh
from ...algorithm.assembly.game.naming import LOOK, levels_of, names_a_stand_in
from ...algorithm.geometry.arrays import Bools, Floats, Ints, boxes_by, norms


@dataclass(frozen=True, eq=False)
class Node:
    """`parent` is an earlier node's place, and `matrix` (4, 4) leads to the scene.

    `level` is its level of detail, where the file says so other than by its name.
    """

    name: str
    parent: int | None
    matrix: Floats
    level: int = 0


@dataclass(frozen=True, eq=False)
class Layout:
    """All of a file as one `mesh`. Its faces' `owners` (F,) are places among the `nodes`."""

    mesh: Mesh
    owners: Ints
    nodes: tuple[Node, ...]

    def transformed(self, matrix: Floats) -> "Layout":
        """Into other axes or units, which become each node's own too."""
        back = np.linalg.inv(matrix)
        nodes = (replace(each, matrix=matrix @ each.matrix @ back) for each in self.nodes)
        return Layout(self.mesh.transformed(matrix), self.owners, tuple(nodes))

    @cached_property
    def stand_ins(self) -> dict[int, int]:
        """By their places, the levels of the nodes that are not the look."""
        shaped, numbers = np.unique(self.owners, return_inverse=True)
        held = set(shaped.tolist())
        names = [list(self._names(each, held)) for each in shaped]
        if not any(map(names_a_stand_in, (name for own in names for name in own))):
            return {}
        boxes = boxes_by(numbers[self.mesh.corner_faces], self.mesh.points)
        levels = zip(
            shaped.tolist(), levels_of(names, norms(boxes[1] - boxes[0]).tolist()), strict=True
        )
        return {place: level for place, level in levels if level != LOOK}

    @cached_property
    def is_look(self) -> Bools:
        """(F,)"""
        return ~np.isin(self.owners, list(self.stand_ins))

    @property
    def look(self) -> Mesh:
        """Its faces are tagged with their nodes, unless the reader has tags of its own."""
        tags = self.owners if self.mesh.face_tags is None else self.mesh.face_tags
        mesh = replace(self.mesh, face_tags=tags)
        return mesh.select(self.is_look) if self.stand_ins else mesh

    def _names(self, place: int, shaped: set[int]) -> Iterator[str]:
        """Its own, and those of the empties that hold it."""
        while True:
            node = self.nodes[place]
            yield f"LOD{node.level}" if node.level else node.name
            if node.parent is None or node.parent in shaped:
                return
            place = node.parent
