"""From the elements of an analysis to the parts that can be saved, and back."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...geometry.arrays import TINY, Bools, Floats, Ints
from ...geometry.cutting import Region, slab
from ...geometry.errors import InputError
from ...geometry.sampling import thin
from ...parts.element import Element
from ...parts.shape import Shape
from .marks import Part, fingerprint, packed, unpacked

SAME = 0.9
"""Two regions are one element if this share of their joint area is in both."""
SPREAD_LANDMARKS = 10
CHANGED = "its faces have changed; undo that, or clear its marks and discard its steps"


@dataclass(frozen=True, eq=False)
class Locator:
    shape: Shape
    _parts: dict[int, Part] = field(default_factory=dict)
    _elements: dict[Part, Element] = field(default_factory=dict)
    _alike: dict[Part, list[int]] = field(default_factory=dict)

    def part(self, index: int) -> Part:
        """An element, as faces of the mesh that was analysed."""
        if index not in self._parts:
            region = self.shape.elements[index].region
            cuts = tuple(
                tuple(np.round(depths, 7).tolist())
                for side, axis in zip(*np.nonzero(np.isfinite(region.box)), strict=True)
                for depths in [(2 * side - 1) * (region.box[side, axis] - self._spots[:, axis])]
            )
            faces = (packed(self._in_source(each)) for each in (region.whole, region.clipped))
            landmarks = tuple(self._landmarks.tolist()) if cuts else ()
            self._parts[index] = Part(self.fingerprint, next(faces), next(faces), landmarks, cuts)
        return self._parts[index]

    def element(self, part: Part) -> Element:
        """A part on this shape's surface, whether or not the analysis found it too."""
        if part.mesh != self.fingerprint:
            raise InputError(CHANGED)
        if part not in self._elements:
            count = self.shape.source.face_count
            whole, clipped = (unpacked(f, count)[self._origins] for f in (part.whole, part.clipped))
            region = Region(whole, clipped, self._box(part))
            self._elements[part] = self.shape.anatomy.element(region)
        return self._elements[part]

    def index(self, part: Part, job: str = "") -> int | None:
        """The element that is this part, if there is one. The same faces may have several jobs,
        as a pedestal is also a whole base."""
        if part not in self._alike:
            likeness = self.likeness(self.element(part).mask)
            order = np.argsort(-likeness, kind="stable")
            self._alike[part] = [int(each) for each in order if likeness[each] >= SAME]
        elements = self.shape.elements
        return min(
            self._alike[part],
            key=lambda n: (
                self.part(n) != part,
                elements[n].job != job,
                elements[n].job == "whole",
            ),
            default=None,
        )

    def likeness(self, mask: Bools) -> Floats:
        """(n,) the share of their joint area that each element and `mask` have in common."""
        samples = self.shape.surface.samples
        # The source has no caps, so a part cannot tell which of them it holds.
        areas = samples.areas * (self.shape.surface.mesh.face_materials[samples.faces] == 0)
        shared = self._masks[:, mask] @ areas[mask]
        return (shared + TINY) / (self._masks @ areas + areas[mask].sum() - shared + TINY)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.shape.source)

    @cached_property
    def _masks(self) -> Bools:
        return np.array([element.mask for element in self.shape.elements])

    @cached_property
    def _landmarks(self) -> Ints:
        """The outermost vertices, which span the model, and a few more to outvote a moved one."""
        used = np.flatnonzero(np.bincount(self.shape.source.corners))
        points = self._placed(used)
        extremes = np.append(points.argmin(axis=0), points.argmax(axis=0))
        return used[np.union1d(extremes, thin(len(used), SPREAD_LANDMARKS))]

    @cached_property
    def _spots(self) -> Floats:
        return self._placed(self._landmarks)

    def _placed(self, vertices: Ints) -> Floats:
        matrix = self.shape.frame.matrix
        return self.shape.source.vertices[vertices] @ matrix[:3, :3].T + matrix[:3, 3]

    def _box(self, part: Part) -> Floats:
        """(2, 3) each cut goes across the axis that its depths follow best."""
        box, spots = slab(), self._placed(np.array(part.landmarks, dtype=int))
        for depths in map(np.array, part.cuts):
            offsets = spots - spots.mean(axis=0)
            spreads = (offsets**2).sum(axis=0) + 1e-12
            slopes = (depths - depths.mean()) @ offsets / spreads
            axis = int(np.argmax(slopes**2 * spreads))
            box[int(slopes[axis] < 0), axis] = np.median(spots[:, axis] - depths / slopes[axis])
        return box

    def _in_source(self, faces: Bools) -> Bools:
        """Faces of the sketch as faces of the source. Caps come last, and have no say."""
        full = self.shape.proxy.lifted(Region.of_faces(faces)).whole
        marked = np.zeros(self.shape.source.face_count, dtype=bool)
        marked[self.shape.source_faces[::-1]] = full[::-1]
        return marked

    @cached_property
    def _origins(self) -> Ints:
        """A face of the source for each face of the sketch."""
        return self.shape.source_faces[self.shape.proxy.standing_for]


def locator(shape: Shape) -> Locator:
    return shape.memo.setdefault(Locator, Locator(shape))
