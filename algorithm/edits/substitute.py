"""Substitution: a whole symmetry group of the target gives way to an element of the exemplar."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..analysis.element import Element
from ..analysis.graph import DISJOINT
from ..analysis.shape import Shape
from ..assembly.assembly import Assembly, Change
from ..assembly.warps import Place, Reach, Slots
from ..geometry.arrays import Floats
from ..measures.compatibility import best_pair, similarities, to_distance
from ..measures.parameters import KernelParameters
from ..measures.style import StyleMeasure
from .alignment import Cover, adapt_neighbors, align, reversed_slot
from .edit import Refusal
from .fitting import Vacancy, fit, model_scale, side_of
from .naming import name_of

CANDIDATES_PER_GROUP = 5


@dataclass(frozen=True)
class Substitution:
    """The target's `outgoing` elements all become the exemplar's `incoming` one.

    The first is fitted and the others are its images, so the group stays symmetric.
    """

    outgoing: tuple[int, ...]
    incoming: int
    exemplar: Shape = field(compare=False, repr=False)
    compatibility: float = field(compare=False)
    promise: float = field(compare=False)

    def is_open(self, assembly: Assembly) -> bool:
        overlap = np.maximum(assembly.target.overlap, assembly.target.overlap.T)
        return not (overlap[np.ix_(self.outgoing, assembly.removed)] > DISJOINT).any()

    def apply(self, assembly: Assembly) -> Assembly:
        target = assembly.target
        leader, *others = (target.elements[index] for index in self.outgoing)
        words = f"Replace {name_of(target, leader, len(self.outgoing))}"
        emptying = Change(self.outgoing, (), (), self.compatibility, words)
        rest = assembly.with_change(emptying).sketch
        if not rest.face_count:
            raise Refusal("replace all of it")
        vacancy = Vacancy(target, leader, _waiting_slots(assembly, leader))
        piece = fit(self.exemplar, self.exemplar.elements[self.incoming], vacancy)
        piece = align(piece, vacancy, Cover(rest))
        reaches = adapt_neighbors(piece, vacancy)
        images = [_symmetry_between(leader, other) for other in others]
        return assembly.with_change(
            replace(
                emptying,
                pieces=(piece, *(piece.then(image) for image in images)),
                adaptations=(*reaches, *(_image_of(r, image) for image in images for r in reaches)),
            )
        )


def _waiting_slots(assembly: Assembly, element: Element) -> Slots:
    """The element's slots, with those of borrowed pieces where its neighbors were replaced."""
    slots = list(element.slots)
    samples = assembly.target.surface.samples
    neighbors = assembly.target.surface.near(element.mask)
    if assembly.kept[neighbors].all():
        return tuple(slots)
    covers, kept = samples[neighbors], assembly.kept[neighbors]
    stale = [s for s in slots if not s.mount and kept[covers.tree.query(s.points)[1]].mean() < 0.5]
    low, high = element.box[0] - 0.04, element.box[1] + 0.04
    fresh = [
        reversed_slot(slot)
        for piece in assembly.pieces
        for slot in piece.slots
        if ((slot.center > low) & (slot.center < high)).all()
        and any(slot.direction @ old.direction < -0.7 for old in stale)
    ]
    return tuple(slots if not fresh else [s for s in slots if s not in stale] + fresh)


def _symmetry_between(leader: Element, other: Element) -> Place:
    """A mirror or a turn of the whole model that takes one element to the other, or a shift."""
    start, end = (element.sketch.bounds.mean(axis=0) for element in (leader, other))
    mirror = np.diag(np.where(side_of(leader) * side_of(other) < 0, -1.0, 1.0))
    angle = np.arctan2(end[1], end[0]) - np.arctan2(start[1], start[0])
    crosswise = np.abs(leader.size - other.size).max() > 0.01 + 0.2 * leader.size[:2].max()
    on_a_circle = abs(np.hypot(*start[:2]) - np.hypot(*end[:2])) < 0.25 * np.hypot(*start[:2])
    linear = mirror
    if on_a_circle and (
        crosswise or (side_of(leader) == 0).tolist() != (side_of(other) == 0).tolist()
    ):
        cos, sin = np.cos(angle), np.sin(angle)
        linear = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    return Place.about(start, linear, end - start)


def _image_of(reach: Reach, image: Place) -> Reach:
    offsets = reach.offsets @ image.matrix[:3, :3].T
    return replace(reach, slot=image.carry((reach.slot,))[0], offsets=offsets)


def substitutions(style: StyleMeasure, parameters: KernelParameters) -> list[Substitution]:
    """For each of the target's groups, the exemplar's most compatible ones (Eq. 7)."""
    exemplar, target = style.exemplar.shape, style.target.shape
    if not exemplar.elements or not target.elements:
        return []
    distances = to_distance(similarities(target.graph, exemplar.graph, parameters))
    found = []
    for group in np.unique(target.groups):
        members = np.flatnonzero(target.groups == group)
        pairs = [
            best_pair(distances, members, np.flatnonzero(exemplar.groups == other))
            for other in np.unique(exemplar.groups)
        ]
        pairs = [
            (p, q)
            for p, q in sorted(pairs, key=lambda pair: distances[pair])
            if distances[p, q] < parameters.element_threshold
            and target.elements[p].mounted == exemplar.elements[q].mounted
        ]
        for p, q in pairs[:CANDIDATES_PER_GROUP]:
            outgoing = (p, *(int(member) for member in members if member != p))
            compatibility = 1 - 0.6 * (distances[p, q] / parameters.element_threshold) ** 2
            stake = style.stake(exemplar.elements[q], [target.elements[i] for i in outgoing])
            ease = _ease(
                exemplar.elements[q].size * model_scale(exemplar, target), target.elements[p].size
            )
            found.append(
                Substitution(outgoing, q, exemplar, compatibility, stake * compatibility * ease)
            )
    return found


def _ease(incoming: Floats, outgoing: Floats) -> float:
    """A guess at the fidelity of a fit, from the two boxes' sizes (3,)."""
    return float(np.exp(-0.35 * np.abs(np.log((incoming + 0.03) / (outgoing + 0.03))).mean()))
