"""The style distance from an exemplar to an assembly, without analyzing the assembly."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from ..analysis.surface import CAP
from ..assembly.assembly import Assembly, Piece
from ..geometry.arrays import Bools, Floats
from ..geometry.sampling import thin
from ..parts.element import Element
from .likeness import sample_costs
from .parameters import StyleParameters
from .style_features import StyleFeatures

BARE_CUT = 4.0
"""How much a made-up face draws the eye, where a cut end is left showing."""
NEAR_MISS = 0.3
"""The power that a sample's cost is raised to: a part that is nearly alike is still another."""
SHARED_PART = 0.04
REJOINED = 0.015
"""Two parts that were fitted apart never meet as well as they did in the exemplar."""


@dataclass(frozen=True, eq=False)
class StyleMeasure:
    """The distance from an exemplar to a target, and to assemblies made of the two."""

    exemplar: StyleFeatures
    target: StyleFeatures
    parameters: StyleParameters

    @cached_property
    def costs(self) -> tuple[Floats, Floats]:
        """The cost of each of the exemplar's samples, and of each of the target's."""
        # A part that barely matches is hardly better than one that does not.
        exemplar, target = (
            np.minimum(costs / self.parameters.match_threshold, 1) ** NEAR_MISS
            for costs in sample_costs(self.exemplar, self.target, self.parameters)
        )
        return exemplar, target

    @cached_property
    def distance(self) -> float:
        """From the exemplar to the untouched target, between 0 and 1."""
        return self.distance_to(Assembly(self.target.shape))

    def distance_to(self, assembly: Assembly) -> float:
        return min(self.distance_by(assembly, assembly) + rejoining(assembly), 1)

    def distance_by(self, own: Assembly, assembly: Assembly) -> float:
        """Counting those changes of `assembly` that are in `own`, and not how they meet.

        A borrowed piece matches its source as far as it is seen and still looks like itself.
        """
        exemplar_costs, target_costs = (costs.copy() for costs in self.costs)
        for likeness in own.likenesses:
            exemplar_costs[likeness.source.mask] *= 1 - likeness.fidelity
            target_costs[likeness.own.mask] *= 1 - likeness.fidelity
        saliency = self.target.saliency[own.kept]
        masses, costs = [saliency.sum()], [float(saliency @ target_costs[own.kept])]
        for change in own.changes:
            for piece in change.pieces:
                skin, openness = self._showing(assembly, piece)
                cost = 1 - piece.fidelity * change.compatibility * openness
                masses.append(skin)
                costs.append(skin * cost)
                source = self._with_twins(piece.element)
                exemplar_costs[source] = np.minimum(exemplar_costs[source], cost)
        exemplar = np.average(exemplar_costs, weights=self.exemplar.saliency + 1e-15)
        bare = BARE_CUT * _bare_cuts(assembly) if own.changes else 0.0
        distance = (exemplar + (sum(costs) + bare) / (sum(masses) + 1e-15)) / 2
        # A foot or a knob is little area, but it is one more thing that the two have in common.
        shared = np.prod([1 - SHARED_PART * c.fitness for c in own.changes if c.pieces])
        return float(distance * shared)

    def _showing(self, assembly: Assembly, piece: Piece) -> tuple[float, float]:
        """A piece's saliency in its new place, and its openness: under 1 if mostly hidden."""
        few = piece.samples[thin(len(piece.samples), 300)]
        seen = assembly.seen(few).mean()
        source = self.exemplar.shape.surface.seen[piece.element.mask].mean()
        saliency = seen * piece.samples.areas.sum() * self.exemplar.interest_of(piece.element)
        return float(saliency), float(min(1.7 * seen / source, 1))

    def _with_twins(self, element: Element) -> Bools:
        shape = self.exemplar.shape
        group = shape.groups[shape.elements.index(element)]
        return np.any([shape.elements[index].mask for index in shape.members(group)], axis=0)

    def stake(self, incoming: Element | None, outgoing: list[Element]) -> float:
        """The most that exchanging these elements could take off the distance."""
        shares = []
        none, own = (np.zeros(len(costs), dtype=bool) for costs in self.costs)
        masks = (
            self._with_twins(incoming) if incoming else none,
            np.any([own, *(each.mask for each in outgoing)], axis=0),
        )
        for looks, costs, mask in zip((self.exemplar, self.target), self.costs, masks, strict=True):
            shares.append(looks.saliency[mask] @ costs[mask] / looks.saliency.sum())
        return float(np.mean(shares))


@dataclass(frozen=True, eq=False)
class MixedMeasure:
    """For several exemplars: each change counts for what it takes off its own one's distance."""

    measures: tuple[StyleMeasure, ...]

    @cached_property
    def distance(self) -> float:
        return float(np.mean([each.distance for each in self.measures]))

    def distance_to(self, assembly: Assembly) -> float:
        surfaces = [each.exemplar.shape.surface for each in self.measures]
        places = [surfaces.index(c.source.surface) if c.source else 0 for c in assembly.changes]
        distance = self.distance + rejoining(assembly)
        for place in set(places):
            own = tuple(c for c, at in zip(assembly.changes, places, strict=True) if at == place)
            measure = self.measures[place]
            distance += measure.distance_by(replace(assembly, changes=own), assembly)
            distance -= measure.distance
        return float(np.clip(distance, 0, 1))


def rejoining(assembly: Assembly) -> float:
    """The cost of the places where the pieces of two substitutions meet."""
    boxes = [c.pieces[0].sketch.bounds for c in assembly.changes if c.pieces and c.removed]
    pairs = combinations(boxes, 2)
    meetings = sum(
        ((one[0] < other[1] + 0.005) & (other[0] < one[1] + 0.005)).all() for one, other in pairs
    )
    return REJOINED * int(meetings) ** 2


def _bare_cuts(assembly: Assembly) -> float:
    """The visible area of filler faces."""
    filler = np.array([material is CAP for material in assembly.sketch.materials])
    if not (filler := filler[assembly.sketch.face_materials]).any():
        return 0.0
    caps = assembly.samples[filler[assembly.samples.faces]]
    caps = caps[caps.normals[:, 2] > -0.7]
    for fitting in (element for element in assembly.outgoing if element.is_fitting):
        # Where a handle grew, the cap is flush with the door.
        low, high = assembly.lift.move(fitting.sketch.bounds)
        caps = caps[((caps.points < low - 1e-3) | (caps.points > high + 1e-3)).any(axis=1)]
    return float(assembly.seen(caps) @ caps.areas) if len(caps) else 0.0
