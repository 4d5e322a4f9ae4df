"""One straight member at any length: as a leg, a stem, a post or a column."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import ndimage

from ...analysis.orientation.heading import about_z
from ...assembly.assembly import Piece
from ...assembly.refusal import DISTORTED, Refusal
from ...assembly.warps.basic import Copies, Place, Trim
from ...assembly.warps.blocks import Block, Remade
from ...assembly.warps.stretching import Goal, stretch_into
from ...assembly.warps.swelling import Swell
from ...geometry.arrays import Floats, boxes_by, grid, norms
from ...geometry.cutting import slab
from ...geometry.mesh import Mesh
from ...geometry.sweeping import swept
from ...geometry.topology import renumbered
from ...measures.probes import BACKWARD, UP
from ...parts.element import Element
from ...parts.forms import slimness
from ...style.sections import section_of
from .alignment import OVERLAP
from .stances import end_of
from .stretched import LEAST_FIDELITY, size_of

SPLAYED = 0.07
"""How far a foot lies out, per unit of length, for a leg to look splayed."""
BANDS = 16
SHORTEST, LONGEST = 0.55, 1.9
"""Shorter than this share of its length, a member gives only part of it. Longer, it repeats."""
OF_ITS_SECTION = 0.7
"""How like the exemplar's a member is that has only its section, or its taper."""


@dataclass(frozen=True, eq=False)
class Member:
    """As that of the corner +X +Y, standing on the origin. It had this `splay` (2,)."""

    piece: Piece
    splay: Floats

    @property
    def length(self) -> float:
        return float(size_of(self.piece)[2])

    @cached_property
    def width(self) -> float:
        return slimness(self.piece.caster)

    @cached_property
    def is_straight(self) -> bool:
        middles = bands_of(self.piece).mean(axis=0)
        return bool(norms(middles - np.median(middles, axis=0)).max() < 0.15 * self.width)

    @cached_property
    def is_turned(self) -> bool:
        """Whether its outline is more than a straight taper."""
        widths = self._widths
        along = np.arange(len(widths))
        return bool(
            np.std(widths - np.polyval(np.polyfit(along, widths, 1), along)) > 0.09 * widths.mean()
        )

    def leg(self, scale: float, length: float, used: float | None = None) -> Piece:
        """Its lowest `used`, or all, at a length and with its section scaled. Raises `Refusal`."""
        used = used or self.length
        if length < SHORTEST * scale * used and not self.is_straight:
            # A curve is its character, so it stays whole, and only somewhat stouter.
            scale = max(length / used / SHORTEST, SHORTEST * scale)
        start = 0.0
        if length < 0.99 * SHORTEST * scale * used:
            start, used = self._richest(length / scale / 0.7, used), length / scale / 0.7
        piece = _between(self.piece, start, start + used)
        stretched = _stretched(piece, scale, length)
        if stretched.fidelity >= (OF_ITS_SECTION if length > scale * used else LEAST_FIDELITY):
            return stretched
        if length < scale * used:
            raise Refusal(DISTORTED)
        if self.is_straight and not self.is_turned:
            return replace(_scaled(piece, scale, length), fidelity=OF_ITS_SECTION)
        if self.is_straight:  # A turned foot is turned again, the other way up, to make a leg.
            half = _scaled(piece, scale, length / 2 + OVERLAP)
            both = Copies((Place(np.eye(4)), Place.mirror(2, length / 2)))
            return half.then(both, OF_ITS_SECTION)
        # A curved foot stays a foot, under a plain leg that is as wide as its top.
        foot = _scaled(piece, scale, min(2 * scale * used, length / 2))
        neck = np.c_[0.9 * end_of(foot.sketch, 1), (size_of(foot)[2] - OVERLAP, length)]
        return foot.then(Block(neck), OF_ITS_SECTION)

    @cached_property
    def _widths(self) -> Floats:
        """(BANDS,) from its foot up."""
        return np.ptp(bands_of(self.piece), axis=0).mean(axis=1)

    def _richest(self, length: float, within: float) -> float:
        """Where to begin so short a `length`: at the foot, unless it is turned only higher up."""
        widths = self._widths
        step = self.length / len(widths)
        count = int(np.ceil(length / step))
        firsts = range(max(int(within / step) - count, 0) + 1)
        spreads = np.array([widths[n : n + count].std() for n in firsts])
        telling = self.is_straight and self.is_turned and spreads.max() > 2 * spreads[0]
        return float(step * spreads.argmax()) if telling else 0.0

    def shaft(self, scale: float, length: float) -> Piece:
        """Straight. A turned one repeats end over end, and a curved one gives only its section."""
        if not self.is_straight:
            bar = bar_of(self.piece.element)
            return _scaled(bar.piece, scale * self.width / bar.width, length)
        if not self.is_turned:
            return self.leg(scale, length)
        count = min(int(np.ceil(length / (LONGEST * scale * self.length))), 4)
        step = length / count
        places = [
            Place.mirror(2, (n + 1) * step / 2)
            if n % 2
            else Place.about(np.zeros(3), np.eye(3), np.array([0, 0, n * step]))
            for n in range(count)
        ]
        return self.leg(scale, step + OVERLAP).then(Copies(tuple(places)))


def remade(element: Element, made: Mesh) -> Piece:
    """Faces that were swept from the element's section."""
    return Piece.of(element).then(Remade(made), OF_ITS_SECTION)


def bar_of(element: Element) -> Member:
    """A straight bar with the element's section. Raises `Refusal`."""
    if (section := section_of(element)) is None:
        raise Refusal(DISTORTED)
    bar = swept(section.at(section.width), np.outer((0, 12 * section.width), UP), BACKWARD)
    return Member(remade(element, bar), np.zeros(2))


def swollen(leg: Piece, factor: float) -> Piece:
    """Thicker about its own center line, so that it curves no further than it did."""
    middles = ndimage.gaussian_filter1d(bands_of(leg).mean(axis=0), 1, axis=0, mode="nearest")
    return leg.then(
        Swell(grid(leg.sketch.bounds[0, 2], leg.sketch.bounds[1, 2], len(middles)), middles, factor)
    )


def turn_to(spot: Floats, size: Floats) -> Floats:
    """(3, 3) takes a leg from the corner +X +Y to a `spot` (2,): a mirror, if that is a corner."""
    shares = np.abs(spot) / size[:2].clip(1e-6)
    if shares.min() > 0.3 * shares.max() or shares.max() < 0.1:
        return np.diag([*np.where(spot < 0, -1.0, 1.0), 1.0])
    return about_z(np.arctan2(spot[1], spot[0]) - np.pi / 4)


def sheared(lean: Floats, height: float) -> Place:
    """Moves a leg's foot out by `lean` (2,) per unit of length; its top at `height` stays."""
    linear = np.eye(3)
    linear[:2, 2] = -lean
    return Place.about(np.array([0, 0, height]), linear)


def bands_of(piece: Piece) -> Floats:
    """(2, BANDS, 2) the outline of each level of a piece, from its foot up."""
    points = piece.samples.points
    bands = ((points[:, 2] - piece.sketch.bounds[0, 2]) / size_of(piece)[2] * BANDS).astype(int)
    return boxes_by(renumbered(bands.clip(0, BANDS - 1)), points[:, :2])


def _between(piece: Piece, low: float, high: float) -> Piece:
    """A length of a straightened member, with its top on the Z axis again."""
    if not low and high > 0.99 * size_of(piece)[2]:
        return piece
    piece = piece.then(Trim(slab(2, low or -np.inf, high)))
    return piece.then(
        Place.about(np.zeros(3), np.eye(3), -np.append(end_of(piece.sketch, 1).mean(axis=0), low))
    )


def _stretched(piece: Piece, scale: float, length: float) -> Piece:
    box = piece.sketch.bounds * scale
    box[:, 2] = 0, length
    return stretch_into(piece, Goal(box, scale, np.array([True, True, False]), None, False))


def _scaled(piece: Piece, scale: float, length: float) -> Piece:
    return piece.then(Place.about(np.zeros(3), np.diag([scale, scale, length / size_of(piece)[2]])))
