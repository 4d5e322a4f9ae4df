"""Which substitutions are worth trying: those that the score allows, with a guess at their gain."""

from collections.abc import Iterator

import numpy as np

from ..geometry.arrays import grid
from ..measures.compatibility import best_pair, element_distances
from ..measures.parameters import KernelParameters
from ..measures.style import StyleMeasure
from ..parts.roles import SUPPORTS
from ..parts.shape import Shape
from ..parts.table import row
from .substitute import Substitution

PER_SITE = 4
DOUBT = 0.25
"""A piece right at the compatibility threshold counts this much less than a perfect match."""
LEAST_PROMISE = 0.02
"""Feet are always worth a try, however little of the exemplar they are."""
RUNNER_UP = 0.7
"""Runners-up wait, so that the search sees every site before any site's last choice."""


def substitutions(style: StyleMeasure, kernel: KernelParameters) -> list[Substitution]:
    """For each site of the target, the exemplar's most compatible groups (Eq. 7)."""
    exemplar, target = style.exemplar.shape, style.target.shape
    distances = element_distances(target, exemplar, kernel) / kernel.element_threshold
    offers: dict[tuple[int, ...], dict[int, tuple[float, int, int]]] = {}
    for own in np.unique(target.groups):
        for other in np.unique(exemplar.groups):
            p, q = best_pair(distances, np.array(target.members(own)), _lenders(exemplar, other))
            if distances[p, q] < 1 and (site := site_of(target, p)):
                known = offers.setdefault(tuple(sorted(site)), {})
                known[other] = min(known.get(other, (1.0, p, q)), (distances[p, q], p, q))
    found = []
    for known in offers.values():
        # The front of a thing is its ornate side.
        ranked = sorted(known.values(), key=lambda o: (exemplar.elements[o[2]].side[1] > 0, o))
        for rank, (distance, p, q) in enumerate(ranked[:PER_SITE]):
            found.append(
                _swap(style, site_of(target, p), p, q, 1 - DOUBT * distance**6, RUNNER_UP**rank)
            )
    return [*found, *_feet(style)]


def conceivable(style: StyleMeasure) -> Iterator[Substitution]:
    """Every exchange that the table of roles allows, whatever its score."""
    exemplar, target = style.exemplar.shape, style.target.shape
    for own in (target.members(group)[0] for group in np.unique(target.groups)):
        site, takes = site_of(target, own), row(target.elements[own].job).takes
        for new in (int(_lenders(exemplar, group)[0]) for group in np.unique(exemplar.groups)):
            if site and exemplar.elements[new].job in takes.keys() - {"unknown"}:
                yield _swap(style, site, own, new, 1.0, 1.0)


def forced(style: StyleMeasure, outgoing: tuple[int, ...], new: int) -> Substitution:
    """The exchange that an artist asks for, whatever the score. One element brings its twins."""
    target = style.target.shape
    outgoing = outgoing if outgoing[1:] else _with_twins(target, outgoing[0])
    return _swap(style, outgoing, outgoing[0], new, 1.0, 1.0)


def _swap(
    style: StyleMeasure,
    site: tuple[int, ...],
    own: int,
    new: int,
    compatibility: float,
    hope: float,
) -> Substitution:
    """The job of the target's element `own` decides how the exemplar's `new` is fitted."""
    exemplar, target = style.exemplar.shape, style.target.shape
    fitter = row(target.elements[own].job).takes.get(exemplar.elements[new].job, "board")
    stake = style.stake(exemplar.elements[new], [target.elements[index] for index in site])
    return Substitution(site, new, fitter, exemplar, compatibility, hope * compatibility * stake)


def site_of(target: Shape, index: int) -> tuple[int, ...]:
    """An element and its twins; or the assembly that it changes along with, if there is one."""
    if index and "frame" in row(target.elements[index].job).takes.values():
        return ()  # Part of a frame can be lent, but old arms on a new one would be left over.
    if whole := row(target.elements[index].job).along_with:
        return tuple(target.elements.index(each) for each in target.with_job(*whole))
    return _with_twins(target, index)


def _with_twins(target: Shape, index: int) -> tuple[int, ...]:
    return index, *(each for each in target.members(target.groups[index]) if each != index)


def _lenders(exemplar: Shape, group: int) -> np.ndarray:
    members = exemplar.members(group)
    return np.array([n for n in members if exemplar.elements[n].side[1] <= 0] or members)


def can_take_feet(target: Shape) -> bool:
    """A heavy body that sits on the floor, or on a plinth, can get feet and give up no part."""
    on_posts = any(each.mounted for each in target.with_job("upright"))
    if not target.is_heavy or on_posts or target.with_job(*set(SUPPORTS) - {"plinth"}):
        return False
    across = 0.9 * target.surface.size[0] * grid(-0.5, 0.5, 16)
    solid = np.ptp(target.surface.caster.depths(1, 1, across, np.array([0.005]))) < 0.02
    return not target.with_job("plinth") or bool(solid)  # One with feet of its own gives way.


def _feet(style: StyleMeasure) -> Iterator[Substitution]:
    exemplar, target = style.exemplar.shape, style.target.shape
    if not can_take_feet(target):
        return
    for job, fitter in {**row("leg").takes, **row("legs").takes}.items():
        groups = {exemplar.groups[exemplar.elements.index(each)] for each in exemplar.with_job(job)}
        lenders = (int(_lenders(exemplar, group)[0]) for group in sorted(groups))
        for index in sorted(lenders, key=lambda n: exemplar.elements[n].side[1])[:2]:
            new = exemplar.elements[index]
            promise = max(style.stake(new, []), LEAST_PROMISE)
            yield Substitution((), index, fitter, exemplar, new.certainty, promise)
