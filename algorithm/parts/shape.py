"""A mesh, analysed once."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..analysis.mended import Mended
from ..analysis.orientation.overrides import Overrides
from ..analysis.repair.proxy import Proxy
from ..analysis.surface import CAP, Surface
from ..geometry.arrays import Bools, Floats, Ints, marked
from ..geometry.cutting import Region, extract
from ..geometry.mesh import Mesh
from .descriptors import WIDTHS, describe
from .element import Element
from .frame import Frame, Reader
from .graph import CONTAINED, Graph, find_links, overlaps
from .heights import hip_height
from .hierarchy import Anatomy
from .labeller import Labeller, load_labeller
from .labelling import Labelling
from .roles import SUPPORTS, among
from .slots import MOUNT_BAND
from .symmetry import mirror_axes

KEPT_SKETCHES = 32


@dataclass(frozen=True, eq=False)
class Shape:
    """A model in its canonical frame, with its elements (section 4).

    `mesh` has the artist's attributes. `surface` holds its sketch, which `proxy` relates to it.
    `groups` (n,) is each element's symmetry group. `source` is the mesh as it was given, and
    `source_faces` (F,) the face of it that each of `mesh` is, or for a cap, lies beside.
    `mirrors` are the level axes across which it is symmetric. `shadows` are the faces of the
    source that are only a shadow on the floor, and are left out of all the rest.
    """

    mesh: Mesh
    proxy: Proxy
    source: Mesh
    source_faces: Ints
    mirrors: tuple[int, ...]
    anatomy: Anatomy
    elements: tuple[Element, ...]
    groups: Ints
    shadows: Ints
    is_loose_part: bool = False
    memo: dict[type, Any] = field(default_factory=dict, init=False, repr=False)
    """What higher layers work out from it, by its type, and which should last just as long."""
    _remains: dict[frozenset[int], Mesh] = field(default_factory=dict, init=False, repr=False)

    @property
    def frame(self) -> Frame:
        return self.anatomy.frame

    @property
    def surface(self) -> Surface:
        return self.anatomy.labelling.cells.surface

    @property
    def work(self) -> float:
        """The height of the seat, mattress or top, or where a head begins."""
        is_loose_back = self.is_loose_part and self.with_job("back")  # It has no seat.
        return 0.0 if is_loose_back else self.anatomy.work

    @property
    def meter(self) -> float:
        """How long a meter seems to be here, judging by the model's looks and not by its units."""
        return 1 / self.anatomy.labelling.meters

    @cached_property
    def unit(self) -> float:
        """The length, in the model's own units, that the canonical frame calls one."""
        return float(1 / np.linalg.norm(self.frame.matrix[:3, 0]))

    def has(self, *roles: str) -> Bools:
        """The mask of the parts with these roles."""
        return among(self.anatomy.roles, *roles)

    def with_job(self, *jobs: str) -> list[Element]:
        return [each for each in self.elements if each.job in jobs]

    def parts_of(self, whole: Element, *jobs: str) -> list[Element]:
        """The elements with these jobs that lie in `whole`."""
        return [each for each in self.with_job(*jobs) if whole.mask[each.mask].mean() > CONTAINED]

    def hip_of(self, support: Element) -> float:
        return hip_height(self.anatomy.labelling, support.mask)

    @cached_property
    def hip(self) -> float:
        """How high its supports carry it; zero if it sits on the floor."""
        return max(map(self.hip_of, self.with_job(*SUPPORTS)), default=0.0)

    @property
    def is_flat(self) -> bool:
        return self.anatomy.labelling.is_flat

    @cached_property
    def is_heavy(self) -> bool:
        """Whether it is a case, a bed or upholstered all over, and no top or seat on legs."""
        bulky = self.has("panel", "front", "mattress", "cushion", "seat", "shelf")
        low = self.hip < 0.6 * self.work and not self.is_flat
        return bool(low and self.surface.share(bulky) > 0.4 and self.frame.category == "furniture")

    @cached_property
    def overlap(self) -> Floats:
        """(n, n) the share of each row's element that lies in each column's."""
        return overlaps(self.surface, self.elements)

    @cached_property
    def graph(self) -> Graph:
        features = np.array([self.describe(e.samples.points, e.chances) for e in self.elements])
        links = find_links(self.surface, self.elements, self.groups, self.overlap)
        return Graph(features.reshape(-1, sum(WIDTHS.values())), links)

    def describe(self, points: Floats, roles: Floats) -> Floats:
        """The features that an element with these samples (n, 3) would have in this shape."""
        hip = self.hip if self.frame.category == "furniture" else None
        two_sided = self.frame.category != "vessel"
        return describe(points, roles, self.surface.size, self.work, two_sided, hip)

    def extract(self, elements: Sequence[Element], keep_inside: bool) -> Mesh:
        """These elements, or all but them, in full detail and with their attributes."""
        regions = [self.proxy.lifted(each.region) for each in elements]
        return extract(self.mesh, regions, keep_inside)

    def sketch_without(self, removed: frozenset[int]) -> Mesh:
        """The search asks for the same few over and over, so they are kept."""
        if removed not in self._remains:
            if len(self._remains) >= KEPT_SKETCHES:
                self._remains.clear()
            regions = [self.elements[index].region for index in sorted(removed)]
            self._remains[removed] = extract(self.surface.mesh, regions, False, CAP).triangulated()
        return self._remains[removed]

    def members(self, group: int) -> list[int]:
        return [int(index) for index in np.flatnonzero(self.groups == group)]

    def relabelled(self, labelling: Labelling) -> "Shape":
        """With the parts and assemblies that other roles make."""
        anatomy = Anatomy(labelling, self.frame)
        elements, groups = anatomy.elements()
        return replace(self, anatomy=anatomy, elements=elements, groups=groups)


def find_shape(
    source: Mesh, said: Overrides | None = None, labeller: Labeller | None = None
) -> Shape:
    """Analyse a valid mesh."""
    reader = Reader(source, said or Overrides(), labeller or load_labeller())
    mended, mirrors, anatomy = _read(reader)
    shadows = _shadows(mended, anatomy.labelling)
    if shadows.any() and not shadows.all():  # They must not count toward its size or its floor.
        mended, mirrors, anatomy = _read(replace(reader, only=~shadows))
    own = mended.mesh, mended.proxy, source, mended.source_faces, mirrors
    return Shape(*own, anatomy, *anatomy.elements(), np.flatnonzero(shadows * ~shadows.all()))


def _read(reader: Reader) -> tuple[Mended, tuple[int, ...], Anatomy]:
    frame, mended, chances = reader.read()
    mirrors = mirror_axes(mended.surface.samples, frame.mount)
    # A box with doors has a front, however like its back that is.
    if mended.cells.areas @ among(chances.roles.argmax(axis=1), "front", "pane") > 0.02:
        mirrors = tuple(axis for axis in mirrors if axis == 0)
    return mended, mirrors, Anatomy(Labelling.of(mended.cells, chances, frame.kind, mirrors), frame)


def _shadows(mended: Mended, labelling: Labelling) -> Bools:
    """(F,) the source's faces in flat loose parts that are mostly taken for a shadow."""
    surface = mended.surface
    bodies = surface.parts[surface.samples.faces]
    votes = np.bincount(bodies, labelling.has("shadow") - 0.5, surface.parts.max() + 1)
    sheets = (votes > 0) & (surface.part_boxes[1, :, 2] < MOUNT_BAND)
    faces = mended.proxy.lifted(Region.of_faces(sheets[surface.parts])).whole
    return marked(mended.source_faces[faces], mended.source.face_count)
