"""A mesh, analysed once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.arrays import Floats, Ints
from ..geometry.mesh import Mesh
from .descriptors import WIDTHS, describe
from .element import Element, sketch_of
from .frame import Frame, find_frame
from .graph import Graph, find_links, overlaps
from .hierarchy import find_elements
from .levels import Levels, find_levels
from .repair import close_hidden_holes, face_outward
from .surface import Surface
from .symmetry import SYMMETRIC, asymmetry


@dataclass(frozen=True, eq=False)
class Shape:
    """A model in its canonical frame, with its elements (section 4).

    `mesh` has the artist's attributes; its faces from `own_faces` on close hidden holes.
    `surface` holds the same faces as a sketch. `groups` (n,) is each element's symmetry group.
    """

    frame: Frame
    mesh: Mesh
    own_faces: int
    surface: Surface
    levels: Levels
    elements: tuple[Element, ...]
    groups: Ints

    @cached_property
    def overlap(self) -> Floats:
        """(n, n) the share of each row's element that lies in each column's."""
        return overlaps(self.surface, self.elements)

    @cached_property
    def graph(self) -> Graph:
        features = np.array([self.describe(element.samples.points) for element in self.elements])
        links = find_links(self.surface, self.elements, self.groups, self.overlap)
        return Graph(features.reshape(-1, sum(WIDTHS.values())), links)

    @cached_property
    def mirrors(self) -> tuple[int, ...]:
        """The horizontal axes across which the whole shape is symmetric."""
        return tuple(a for a in (0, 1) if asymmetry(self.surface.samples, a) < SYMMETRIC)

    def describe(self, points: Floats) -> Floats:
        """The features that an element with these samples (n, 3) would have in this shape."""
        return describe(
            points, self.surface.size, self.levels.work, self.frame.category != "vessel"
        )

    def holds_deck(self, element: Element) -> bool:
        """Whether an element is much of this shape's seat or top, or of its head."""
        return bool(self._deck[element.mask].sum() > 0.35 * self._deck.sum())

    @cached_property
    def has_hard_top(self) -> bool:
        """Whether the deck is flat and the highest thing there is, as a table's is."""
        heights = self.surface.samples.points[self._deck > 0, 2]
        flat = np.abs(heights - self.levels.work) < 0.002
        return self.levels.work > self.surface.size[2] - 0.03 and flat.sum() > 0.7 * len(flat)

    @cached_property
    def _deck(self) -> Floats:
        """(n,) the visible area of the seat, top or head that each sample stands for."""
        samples, seen = self.surface.samples, self.surface.seen
        rise = samples.points[:, 2] - self.levels.work
        if self.frame.category != "furniture":
            return samples.areas * seen * (rise > 0)
        return samples.areas * (seen > 0.3) * (samples.normals[:, 2] > 0.85) * (abs(rise) < 0.02)

    def members(self, group: int) -> list[int]:
        return [int(index) for index in np.flatnonzero(self.groups == group)]


def find_shape(source: Mesh) -> Shape:
    """Analyse a valid, Z-up mesh."""
    frame = find_frame(source)
    outward = face_outward(source.transformed(frame.matrix))
    mesh = close_hidden_holes(outward, seen_from_below=frame.category == "lamp")
    surface = Surface(sketch_of(mesh, outward.face_count))
    levels = find_levels(surface, frame.category)
    elements, groups = find_elements(surface, levels, frame)
    return Shape(frame, mesh, outward.face_count, surface, levels, elements, groups)
