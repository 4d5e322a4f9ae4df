"""A shape's elements: its parts, and the assemblies that they make up (section 4)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import networkx as nx
import numpy as np

from ..geometry.arrays import Bools, Ints, marked, sum_by
from ..geometry.cutting import Region
from ..geometry.topology import renumbered
from .assemblies import find_assemblies
from .element import Element
from .frame import Frame
from .grouping import LEAST_SAMPLES, Grouping, find_parts
from .heights import working_height
from .joints import part_graph
from .labelling import Labelling
from .regions import Cutter
from .roles import ASSEMBLIES, ROLES, among
from .symmetry import symmetry_groups

MOST_ELEMENTS = 50
MOST_ALIKE = 12
"""More parts with one role than this, such as a chandelier's drops, are one element."""
HIGH_SEAT = 0.58
"""In meters."""
RELIEF = 0.45
"""A carving stands out from its ground by less than this share of its width."""


@dataclass(frozen=True, eq=False)
class Anatomy:
    """What follows from the roles of a model's samples."""

    labelling: Labelling
    frame: Frame

    @cached_property
    def work(self) -> float:
        return working_height(self.labelling, self.frame)

    @cached_property
    def grouping(self) -> Grouping:
        return find_parts(self.labelling, self.work)

    @cached_property
    def joints(self) -> nx.Graph:
        return part_graph(self.labelling.cells.surface, self.grouping)

    @cached_property
    def roles(self) -> Ints:
        """(n,) the role of the part that each sample belongs to."""
        return self.grouping.roles[self.grouping.parts]

    @cached_property
    def has_high_seat(self) -> bool:
        """Whether it is a bar's stool or table, so that stretchers are footrests."""
        seats = among(self.roles, "seat")
        deck = self.labelling.cells.surface.samples[seats | among(self.roles, "top")]
        tallness = 1.3 if self.labelling.within("back").any() or not seats.any() else 0.9
        narrow = len(deck) and self.work > tallness * np.ptp(deck.bounds[:, :2], axis=0).max()
        return bool(narrow or (seats.any() and self.work * self.labelling.meters > HIGH_SEAT))

    def elements(self) -> tuple[tuple[Element, ...], Ints]:
        """The whole first, and (n,) each one's symmetry group. Groups stay or go whole."""
        made = (self._of_parts(parts, job) for job, parts in self._proposals() if parts)
        whole, *others = made
        elements = [whole, *(e for e in others if e.mask.sum() >= LEAST_SAMPLES and e.shows)]
        groups = symmetry_groups(elements[: 2 * MOST_ELEMENTS])
        sizes = np.bincount(groups)
        kept = np.flatnonzero((sizes.cumsum() <= MOST_ELEMENTS)[groups])
        return tuple(elements[index] for index in kept), renumbered(groups[kept])

    def element(self, region: Region, job: str | None = None) -> Element:
        """Any region, with the job that its commonest role gives it unless one is named."""
        surface = self.labelling.cells.surface
        made = Element(surface, region)
        mask = made.mask
        if not mask.any():
            return made
        weights = surface.samples.areas[mask] * (surface.seen[mask] + 0.05)
        weights /= weights.sum()
        chances, roles = (
            weights @ self.labelling.chances[mask],
            np.bincount(self.roles[mask], weights),
        )
        assembly = np.bincount(
            self.grouping.assemblies[self.grouping.parts[mask]], weights
        ).argmax()
        # Within an assembly it does not matter which of its roles a place has.
        sure = (
            chances[np.flatnonzero(roles)].sum()
            if job
            else weights @ self.labelling.chances[mask].max(axis=1)
        )
        made = replace(
            made,
            certainty=float(sure),
            assembly="" if job else ASSEMBLIES[assembly],
            chances=chances,
            softness=float(weights @ self.labelling.soft[mask]),
        )
        return replace(made, job=job or self._job(ROLES[roles.argmax()], made))

    @cached_property
    def _cutter(self) -> Cutter:
        return Cutter(self.labelling.cells, self.grouping.planes)

    def _of_parts(self, parts: set[int], job: str | None) -> Element:
        mask: Bools = marked(np.array(list(parts)), len(self.joints))[self.grouping.parts]
        return self.element(self._cutter.region(mask), job)

    def _proposals(self) -> Iterator[tuple[str | None, set[int]]]:
        """The assemblies, then the parts: those of the roles with most to see come first."""
        surface, found = self.labelling.cells.surface, self.grouping
        centers = sum_by(found.parts, surface.samples.points, len(self.joints))
        centers /= np.bincount(found.parts)[:, None]
        yield from find_assemblies(self.joints, self.frame, centers, self.has_high_seat)
        kinds = found.roles * len(ASSEMBLIES) + found.assemblies
        shown = np.bincount(kinds[found.parts], surface.seen) / np.bincount(kinds).clip(1) ** 0.5
        for kind in np.argsort(-shown.round(2), kind="stable"):
            parts = np.flatnonzero(kinds == kind)
            parts = parts[np.lexsort(centers[parts].round(2).T)].tolist()
            few = len(parts) <= MOST_ALIKE
            yield from ((None, {part}) for part in parts) if few else [(None, set(parts))]

    def _job(self, role: str, part: Element) -> str:
        """Some roles cover several jobs, which the model's kind or the part's form tells apart."""
        if role == "handle":
            return {"vessel": "ear", "cutlery": "grip"}.get(self.frame.category, role)
        if role != "ornament" or not part.slots:
            return role
        _, backward, upward = np.mean([slot.direction for slot in part.slots], axis=0)
        if upward < -0.7 and part.size[:2].max() < 1.5 * part.size[:2].min():
            return "finial"
        return "carving" if backward > 0.7 and part.size[1] < RELIEF * part.size.max() else role
