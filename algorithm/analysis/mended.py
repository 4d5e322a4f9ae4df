"""A mesh in one frame, mended and divided into cells: all that is known before the roles are."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints
from ..geometry.mesh import Mesh
from .colors import Finishes
from .repair.mending import close_hidden_holes, face_outward
from .repair.proxy import Proxy, find_proxy
from .segmentation.cells import Cells, find_cells
from .surface import Surface, sketch_of


@dataclass(frozen=True, eq=False)
class Mended:
    """`outward` is the source after `matrix` (4, 4), tagged with the source's face numbers."""

    source: Mesh
    matrix: Floats
    outward: Mesh
    seen_from_below: bool = False

    @classmethod
    def of(
        cls, source: Mesh, matrix: Floats, seen_from_below: bool = False, only: Bools | None = None
    ) -> "Mended":
        """Of `only` some faces (F,), or of all."""
        numbered = replace(source, face_tags=np.arange(source.face_count))
        numbered = numbered if only is None else numbered.select(only)
        return cls(source, matrix, face_outward(numbered.transformed(matrix)), seen_from_below)

    @cached_property
    def _closed(self) -> Mesh:
        return close_hidden_holes(self.outward, self.seen_from_below)

    @cached_property
    def source_faces(self) -> Ints:
        """(F,) the face of the source that each of `mesh` is, or for a cap, lies beside."""
        return np.asarray(self._closed.face_tags)

    @cached_property
    def mesh(self) -> Mesh:
        """With the artist's attributes, and caps on its hidden holes."""
        tags = self.source.face_tags
        return replace(self._closed, face_tags=None if tags is None else tags[self.source_faces])

    @cached_property
    def proxy(self) -> Proxy:
        return find_proxy(sketch_of(self.mesh, self.outward.face_count))

    @cached_property
    def surface(self) -> Surface:
        return Surface(self.proxy.sketch)

    @cached_property
    def cells(self) -> Cells:
        dense = self.proxy.nearest is not None
        painted = self.mesh.select(self.proxy.standing_for) if dense else self.mesh
        return find_cells(self.surface, Finishes.of(painted))
