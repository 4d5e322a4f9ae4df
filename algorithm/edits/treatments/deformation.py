"""Curve deformation: a handle of the target takes the shape of the exemplar's curve (section 7)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...assembly.assembly import Assembly, Change, Likeness
from ...assembly.refusal import Refusal
from ...assembly.warps.basic import Warp
from ...curves.features import Curve, Tracer
from ...geometry.arrays import Floats
from ...geometry.cutting import Region
from ...measures.compatibility import element_similarities
from ...measures.curve_kernel import curve_distances, curve_squares
from ...measures.parameters import Preset
from ...measures.style import StyleMeasure
from ...parts.element import Element
from ...parts.shape import Shape

GROWTH, LEAST_BUDGET = 3, 5000
"""A result has at most this many times its two inputs' triangles, or that many."""
UNSUITED = "get a curve that does not suit it"

Warps = Callable[[Assembly], Sequence[Warp]]
"""The warps for an assembly as it now is; none if the handle is gone or hemmed in."""


@dataclass(frozen=True)
class Deformation:
    """It `needs` this share of what it reshapes to be left. If it `carries`, pieces go along."""

    outgoing: tuple[int, ...]
    incoming: int
    exemplar: Shape = field(repr=False)
    variant: str
    words: str = field(compare=False)
    warps: Warps = field(compare=False, repr=False)
    likeness: Likeness = field(compare=False, repr=False)
    promise: float = field(compare=False)
    budget: int = field(compare=False)
    needs: float = field(default=0.95, compare=False)
    carries: bool = field(default=False, compare=False)

    kind = "deform"

    def is_open(self, assembly: Assembly) -> bool:
        own = self.likeness.own.mask
        reshaped = any(each.own.mask[own].mean() > 0.7 for each in assembly.likenesses)
        return not reshaped and bool(assembly.kept[own].mean() > self.needs)

    def apply(self, assembly: Assembly) -> Assembly:
        warps = tuple(self.warps(assembly))
        if not warps:
            raise Refusal(UNSUITED)
        for warp in warps if self.carries else ():
            assembly = assembly.carried(warp)
        result = assembly.with_change(Change((), (), warps, 1.0, self.words, self.likeness))
        if result.sketch.triangle_count > self.budget:
            raise Refusal("have too many triangles")
        return result


@dataclass(frozen=True, eq=False)
class CurveMatches:
    """What every kind of deformation needs of a pair: whose a curve is, and which curves match."""

    style: StyleMeasure
    preset: Preset

    @property
    def exemplar(self) -> Shape:
        return self.style.exemplar.shape

    @property
    def target(self) -> Shape:
        return self.style.target.shape

    @cached_property
    def theirs(self) -> Tracer:
        return Tracer(self.exemplar)

    @cached_property
    def ours(self) -> Tracer:
        return Tracer(self.target)

    def match(self, pairs: Sequence[tuple[Curve, Curve]]) -> int | None:
        """Which pair of a target's and an exemplar's curve is most compatible, if any will do."""
        if not pairs:
            return None
        kernel = self.preset.between(self.exemplar.frame, self.target.frame)
        table = element_similarities(self.target, self.exemplar, kernel)
        elements = np.array([table[own.element, new.element] for own, new in pairs])
        squares = curve_squares(self.target, self.exemplar, pairs)
        distances = curve_distances(elements, squares, self.preset.curves)
        return int(distances.argmin()) if distances.min() < self.preset.curves.threshold else None

    def edit(
        self,
        curves: tuple[Curve, Curve],
        names: tuple[str, str],
        warps: Warps,
        likeness: Likeness,
    ) -> Deformation:
        """For the whole symmetry group of the target's curve. `names` are the variant and words."""
        own, new = curves
        outgoing = tuple(self.target.members(self.target.groups[own.element]))
        promise = likeness.fidelity * self.style.stake(
            self.exemplar.elements[new.element], [likeness.own]
        )
        inputs = sum(shape.surface.mesh.triangle_count for shape in (self.exemplar, self.target))
        budget = max(GROWTH * inputs, LEAST_BUDGET)
        made = outgoing, new.element, self.exemplar
        return Deformation(*made, *names, warps, likeness, promise, budget)


def deck_height(assembly: Assembly) -> float:
    return float(assembly.lift.move(np.array([[0, 0, assembly.target.work]]))[0, 2])


def zone(shape: Shape, box: Floats) -> Element:
    """What lies in `box` (2, 3), for the style distance to credit."""
    return Element(shape.surface, Region.in_box(shape.surface.mesh, box))
