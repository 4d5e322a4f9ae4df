"""A plain leg, stem or shade is turned to the profile and section of the exemplar's."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import ceil

import numpy as np
from scipy import ndimage

from ...assembly.assembly import LEVEL, Assembly, Likeness
from ...assembly.warps.revolving import BEYOND, Turn
from ...curves.features import Curve, view_from
from ...curves.turnings import Section, Turning, find_turning
from ...geometry.arrays import Bools, Floats
from ...geometry.cutting import slab
from ...geometry.polylines import interpolated
from ...parts.element import Element
from ...parts.naming import name_of
from ...parts.shape import Shape
from .deformation import CurveMatches, Deformation, zone

FIDELITY = 0.4
ORNATE, PLAIN = 0.06, 0.12
"""The least `_ornateness` that is worth taking, and the most that may be given up."""
VISIBLE = 0.08
MOST_TRIED = 5
SHORTEST = 0.08
STEEPEST = 1.3
"""Where its radius changes faster, a plain stretch has met a foot or a collar."""
ROUND_SIDES = 16
MOST_STRETCH = 3.0


@dataclass(frozen=True, eq=False)
class Part:
    """A turned element. A `head` is a lamp's, and has free ends."""

    index: int
    turning: Turning
    head: bool

    @property
    def curve(self) -> Curve:
        return Curve(self.turning.contour, "contour", self.index, view_from(0))


def turned_parts(matches: CurveMatches) -> Iterator[Deformation]:
    """For each plain turned part, the most compatible of the exemplar's that are not plain."""
    sources = [_without_foot(part) for part in _parts(matches.exemplar)]
    sources = [part for part in sources if part.head or _ornateness(part.turning.radii) > ORNATE]
    for part in _parts(matches.target) if sources else ():
        group = _plain_group(matches.target, part)
        suited = [source for source in sources if group and _suits(source, group[0])]
        best = matches.match([(group[0].curve, source.curve) for source in suited])
        if best is not None:
            yield from _edit(matches, group, suited[best])


def _edit(matches: CurveMatches, group: list[Part], source: Part) -> Iterator[Deformation]:
    """None if the parts would look much as they do."""
    exemplar, target, own = matches.exemplar, matches.target, group[0]
    # A ceiling lamp is analyzed upside down, but a shade keeps its way up.
    inverted = own.head and (exemplar.frame.mount == "ceiling") != (target.frame.mount == "ceiling")
    turns = [_turn(part, source.turning[:: -1 if inverted else 1]) for part in group]
    if np.abs(turns[0].after.radii / own.turning.radii - 1).mean() > VISIBLE:
        names = "turned", f"Shape {name_of(target, target.elements[own.index], len(group))}"
        likeness = Likeness(_zone(target, own), _zone(exemplar, source), FIDELITY)
        yield matches.edit((own.curve, source.curve), names, partial(_unlifted, turns), likeness)


def _plain_group(target: Shape, leader: Part) -> list[Part]:
    """The plain stretch of each member of a symmetry group, if they all have one."""
    members = target.members(target.groups[leader.index])
    # Turned rear legs behind plain front ones would look like a repair.
    if all(target.elements[index].side[1] > 0 for index in members):
        return []
    group = [part for index in members if (part := _plain_stretch(target, index, leader))]
    return group if len(group) == len(members) else []


def borrowed_section(new: Section, old: Section) -> Section:
    """`new`, with a flat or a lobe toward +X, where a handle is; `old` if they are alike."""
    same = new.folds == old.folds and len(new.angles) == len(old.angles)
    if same or (new.is_round and old.is_round):
        return old
    if new.is_round:
        return Section.regular(old.folds * ceil(ROUND_SIDES / old.folds), old.angles[0])
    faceted = len(new.angles) == new.folds
    return replace(new, angles=new.angles - new.angles[0] + faceted * np.pi / new.folds)


def _parts(shape: Shape) -> Iterator[Part]:
    leaders = np.unique(shape.groups, return_index=True)[1]
    hopeful = [int(index) for index in leaders if _may_be_turned(shape, shape.elements[index])]
    for index in hopeful[:MOST_TRIED]:
        element = shape.elements[index]
        if turning := find_turning(element.sketch):
            yield Part(index, turning, element.job == "shade")


def _may_be_turned(shape: Shape, element: Element) -> bool:
    width, height = element.size[:2].max(), element.size[2]
    if element.job == "leg":
        return height > max(SHORTEST, 2.5 * width)
    upright = height > SHORTEST and width < 1.2 * element.size[:2].min()
    return upright and element.job in ("stand", "stem", "shade")


def _longest(marked: Bools) -> slice:
    runs = ndimage.find_objects(ndimage.label(marked)[0])
    return max((run for (run,) in runs), key=lambda run: run.stop - run.start, default=slice(0, 1))


def _without_foot(part: Part) -> Part:
    radii = part.turning.radii
    slim = (radii > 0) & (radii < 2.5 * np.median(radii))
    kept = radii > 0.3 * radii.max() if part.head else slim
    return replace(part, turning=part.turning[_longest(kept)])


def _ornateness(radii: Floats) -> float:
    """How far a profile is from a straight taper, as a share of its radius."""
    if len(radii) < 8:
        return 0.0
    along = np.linspace(0, 1, len(radii))
    return float(np.std(radii - np.polyval(np.polyfit(along, radii, 1), along)) / radii.mean())


def _plain_stretch(target: Shape, index: int, leader: Part) -> Part | None:
    """The longest that has no step, and nothing else against it."""
    element = target.elements[index]
    turning = leader.turning if index == leader.index else find_turning(element.sketch)
    if turning is None:
        return None
    plain = np.abs(np.gradient(turning.radii, turning.heights)) < STEEPEST
    if not leader.head:
        others = target.surface.samples.points[~element.mask]
        others = others[(others[:, 2] > turning.heights[0]) & (others[:, 2] < turning.heights[-1])]
        axes = interpolated(others[:, 2], turning.heights, np.c_[turning.centers, turning.radii])
        near = np.linalg.norm(others[:, :2] - axes[:, :2], axis=1) < BEYOND * axes[:, 2] + 0.01
        met = np.zeros(len(plain), dtype=bool)
        met[np.searchsorted(turning.heights, others[near, 2])] = True
        plain &= ~ndimage.binary_dilation(met, iterations=3)
    stretch = turning[_longest(plain)]
    whole = len(stretch.heights) > (0.93 if leader.head else 0.6) * len(plain)
    if not whole or _ornateness(stretch.radii) > PLAIN:
        return None
    return replace(leader, index=index, turning=stretch)


def _suits(source: Part, own: Part) -> bool:
    """Beads drawn out or squashed much are no longer beads."""
    new, old = (
        np.ptp(part.turning.heights) / np.median(part.turning.radii) for part in (source, own)
    )
    return source.head == own.head and bool(1 / MOST_STRETCH < new / old < MOST_STRETCH)


def _turn(part: Part, source: Turning) -> Turn:
    before = part.turning
    along = np.linspace(0, 1, len(before.heights))
    radii = np.interp(along, np.linspace(0, 1, len(source.radii)), source.radii)
    if part.head:
        radii = np.maximum(radii / radii.max(), 0.35) * 1.15 * before.radii.max()
    else:
        radii *= min(
            1.15 * np.median(before.radii) / np.median(radii), 2 * before.radii.max() / radii.max()
        )
        radii = radii.clip(0.55 * np.median(before.radii))
    after = replace(before, radii=radii, section=borrowed_section(source.section, before.section))
    return Turn(before, after, (not part.head and before.heights[0] > 0.01, not part.head))


def _unlifted(turns: list[Turn], assembly: Assembly) -> list[Turn]:
    """They hold only where the target's heights are still its own."""
    return turns if assembly.lift is LEVEL else []


def _zone(shape: Shape, part: Part) -> Element:
    heights = part.turning.heights
    return (
        shape.elements[part.index] if part.head else zone(shape, slab(2, heights[0], heights[-1]))
    )
