"""A mesh, analysed once."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..geometry.arrays import Floats, Ints
from ..geometry.cutting import extract
from ..geometry.mesh import Mesh
from .descriptors import WIDTHS, describe, find_clearance
from .element import CAP, Element, sketch_of
from .graph import Graph, find_links, overlaps
from .orientation.frame import Frame, find_frame
from .orientation.overrides import Overrides
from .repair.mending import close_hidden_holes, face_outward
from .repair.proxy import Proxy, find_proxy
from .segmentation.hierarchy import find_elements
from .segmentation.levels import Levels, find_levels
from .surface import Surface
from .symmetry import SYMMETRIC, asymmetry

KEPT_SKETCHES = 24


@dataclass(frozen=True, eq=False)
class Shape:
    """A model in its canonical frame, with its elements (section 4).

    `mesh` has the artist's attributes. `surface` holds its sketch, which `proxy` relates to it.
    `groups` (n,) is each element's symmetry group. `source` is the mesh as it was given, and
    `source_faces` (F,) the face of it that each of `mesh` is, or for a cap, lies beside.
    """

    frame: Frame
    mesh: Mesh
    proxy: Proxy
    surface: Surface
    levels: Levels
    elements: tuple[Element, ...]
    groups: Ints
    source: Mesh
    source_faces: Ints
    _doubted: dict[Frame, "Shape"] = field(default_factory=dict, init=False, repr=False)
    _remains: dict[frozenset[int], Mesh] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def unit(self) -> float:
        """The length, in the model's own units, that the canonical frame calls one."""
        return float(1 / np.linalg.norm(self.frame.matrix[:3, 0]))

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
        upright = (0,) if self.frame.mount == "hand" else (0, 1)  # Cutlery's Y is the room's up.
        return tuple(a for a in upright if asymmetry(self.surface.samples, a) < SYMMETRIC)

    def describe(self, points: Floats) -> Floats:
        """The features that an element with these samples (n, 3) would have in this shape."""
        size, work = self.surface.size, self.levels.work
        return describe(points, size, work, self.frame.category != "vessel", self._clearance)

    @cached_property
    def _clearance(self) -> float | None:
        legged = self.frame.category == "furniture"
        return find_clearance(self.surface.samples.points) if legged else None

    def extract(self, elements: Sequence[Element], keep_inside: bool) -> Mesh:
        """These elements, or all but them, in full detail and with their attributes."""
        return extract(
            self.mesh, [self.proxy.lifted(each.region) for each in elements], keep_inside
        )

    def sketch_without(self, removed: frozenset[int]) -> Mesh:
        """The search asks for the same few over and over, so they are kept."""
        if removed not in self._remains:
            if len(self._remains) >= KEPT_SKETCHES:
                self._remains.clear()
            regions = [self.elements[index].region for index in sorted(removed)]
            self._remains[removed] = extract(self.surface.mesh, regions, False, CAP).triangulated()
        return self._remains[removed]

    def holds_deck(self, element: Element) -> bool:
        """Whether an element is much of this shape's seat or top, or of its head."""
        share = 0.35 if self.frame.category == "furniture" else 0.8
        return self.deck_share(element) > share

    def deck_share(self, element: Element) -> float:
        return float(self.deck[element.mask].sum() / (self.deck.sum() + 1e-12))

    def is_head(self, element: Element) -> bool:
        """Whether an element is a lamp's head, without its stem."""
        above = element.box[0, 2] > self.levels.work - 0.06
        return self.frame.category == "lamp" and bool(above) and self.holds_deck(element)

    @cached_property
    def has_hard_top(self) -> bool:
        """Whether the deck is flat and the highest thing there is, as a table's is."""
        heights = self.surface.samples.points[self.deck > 0, 2]
        flat = np.abs(heights - self.levels.work) < 0.002
        return self.levels.work > self.surface.size[2] - 0.03 and flat.sum() > 0.7 * len(flat)

    @property
    def has_level_deck(self) -> bool:
        """Whether there is a seat or a top that level cuts can free."""
        level = self.surface.samples.normals[:, 2] > 0.97
        return bool(self.deck[level].sum() > 0.19 * self.surface.size[:2].prod())

    @property
    def is_for_resting(self) -> bool:
        return self.frame.kind in ("chair", "sofa", "bed")

    @property
    def is_slung(self) -> bool:
        """Whether it is a seat that slopes or hangs, which no level cut parts from its legs."""
        return self.frame.kind in ("chair", "sofa") and not self.has_level_deck

    @cached_property
    def deck(self) -> Floats:
        """(n,) the visible area of the seat, top or head that each sample stands for."""
        samples, seen = self.surface.samples, self.surface.seen
        rise = samples.points[:, 2] - self.levels.work
        if self.frame.category != "furniture":
            return samples.areas * seen * (rise > 0)
        level = (samples.normals[:, 2] > 0.85) & (np.abs(rise) < 0.02)
        return np.where(level & (seen > 0.3), samples.areas, 0.0)

    def seen_in(self, doubt: Frame) -> "Shape":
        """The model analysed again, in one of its frame's `doubts`."""
        if doubt not in self._doubted:
            self._doubted[doubt] = _shape_in(doubt, self.source)
        return self._doubted[doubt]

    def members(self, group: int) -> list[int]:
        return [int(index) for index in np.flatnonzero(self.groups == group)]


def find_shape(source: Mesh, overrides: Overrides | None = None) -> Shape:
    """Analyse a valid mesh."""
    return _shape_in(find_frame(source, overrides=overrides), source)


def reconciled(exemplar: Shape, target: Shape) -> tuple[Shape, Shape]:
    """People pair like with like, so one whose category is in doubt takes the other's."""
    for doubt in target.frame.doubts:
        if doubt.category == exemplar.frame.category:
            return exemplar, target.seen_in(doubt)
    for doubt in exemplar.frame.doubts:
        if doubt.category == target.frame.category:
            return exemplar.seen_in(doubt), target
    return exemplar, target


def _shape_in(frame: Frame, source: Mesh) -> Shape:
    numbered = replace(source, face_tags=np.arange(source.face_count))
    outward = face_outward(numbered.transformed(frame.matrix))
    mesh = close_hidden_holes(outward, seen_from_below=frame.category == "lamp")
    faces = np.asarray(mesh.face_tags)
    mesh = replace(mesh, face_tags=None if source.face_tags is None else source.face_tags[faces])
    proxy = find_proxy(sketch_of(mesh, outward.face_count))
    surface = Surface(proxy.sketch)
    levels = find_levels(surface, frame.category)
    # A decimated stand-in has no materials of the artist's.
    materials = mesh.face_materials if proxy.nearest is None else 0 * surface.mesh.face_materials
    elements, groups = find_elements(surface, levels, frame, materials)
    return Shape(frame, mesh, proxy, surface, levels, elements, groups, source, faces)
