"""The canonical frame: the way up, front and kind under which a model's parts make sense."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import logsumexp

from ..analysis.mended import Mended
from ..analysis.orientation.heading import (
    QUARTER,
    UPRIGHT,
    about_z,
    find_heading,
    long_pose,
    unit_sized,
    unit_sizing,
)
from ..analysis.orientation.overrides import Overrides, direction
from ..geometry.arrays import Bools, Floats
from ..geometry.mesh import Mesh
from ..geometry.sampling import sample
from ..geometry.topology import slivers
from .clues import Clues, find_clues
from .labeller import TURNS, UPS, Chances, Labeller, load_labeller
from .roles import KINDS, ROLES

Category = Literal["furniture", "lamp", "cutlery", "vessel"]
Mount = Literal["floor", "ceiling", "wall", "hand"]

MEANINGS: dict[str, tuple[Category, Mount]] = dict.fromkeys(KINDS, ("furniture", "floor"))
MEANINGS |= {"standing": ("lamp", "floor"), "ceiling": ("lamp", "ceiling")}
MEANINGS |= {"wall": ("lamp", "wall"), "vessel": ("vessel", "floor")}
MEANINGS |= {"cutlery": ("cutlery", "hand")}
UPSIDE_DOWN = UPRIGHT["-Z"]
HELD = {"ceiling": UPSIDE_DOWN, "cutlery": UPRIGHT["+Y"]}
"""From how a thing is in the room, to its canonical frame."""

UP_ODDS = np.array([0, -2.0, -3.5, -4, -4, -5])
FRONT_ODDS = np.array([0, -1.5, -2.5, -1.5])
"""Logarithms, by `UPS` and by quarter turn: most models come upright and facing front."""
PLAINLY_UPRIGHT = np.log(0.5)
SLIM = 0.45
"""What is at most this wide for its length may be cutlery in any pose."""


@dataclass(frozen=True, eq=False)
class Frame:
    """`matrix` (4, 4) turns, moves and evenly scales a model into the canonical frame.

    There its box has a diagonal of one, is centered on the Z axis and starts at z = 0. Z points
    away from what holds the model, so a ceiling lamp is upside down and cutlery stands on its
    handle, wide along X with its upper face to the front. The front, and the room side of a wall
    lamp, is -Y. A vessel's handle points to +X. `kind` is among `roles.KINDS`.
    """

    matrix: Floats
    kind: str

    @property
    def category(self) -> Category:
        return MEANINGS[self.kind][0]

    @property
    def mount(self) -> Mount:
        return MEANINGS[self.kind][1]


@dataclass(frozen=True, eq=False)
class Pose:
    """A model after a `turn` (3, 3), in cells."""

    turn: Floats
    mended: Mended
    clues: Clues

    @classmethod
    def of(cls, mended: Mended, turn: Floats) -> "Pose":
        return cls(turn, mended, find_clues(mended.cells))


@dataclass(frozen=True, eq=False)
class Reader:
    """Tries the readings that `said` allows of a mesh, or of `only` some faces (F,)."""

    source: Mesh
    said: Overrides
    labeller: Labeller
    only: Bools | None = None

    def read(self) -> tuple[Frame, Mended, Chances]:
        solid = self.source.bare() if self.only is None else self.source.bare().select(self.only)
        thin = slivers(solid)
        solid = solid.select(~thin) if thin.any() and not thin.all() else solid
        first = self._pose(solid, _lined_up(solid, UPRIGHT[self.said.up or "+Z"]))
        pose, sense = self._likeliest(solid, first)
        up, quarters = np.unravel_index(logsumexp(sense, axis=2).argmax(), (6, 4))
        turn = TURNS[4 * up + quarters]
        allowed = np.isfinite(sense[up, quarters])
        chances = self.labeller.chances(pose.clues.turned(turn))
        kind = KINDS[(chances.kinds * np.exp(sense[up, quarters] - sense.max()) + allowed).argmax()]

        if kind == "vessel" and not self.said.front:
            turn = _handle_to_the_right(pose.clues.turned(turn), chances) @ turn
        if kind == "cutlery" and not (self.said.up or self.said.front):
            turn = _hollow_side_up(pose.clues.turned(turn), chances) @ turn
        held = HELD.get(kind, np.eye(3))
        final = (
            pose
            if np.allclose(held @ turn, np.eye(3))
            else self._pose(solid, held @ turn @ pose.turn)
        )
        if MEANINGS[kind][0] == "lamp":
            final = Pose.of(replace(final.mended, seen_from_below=True), final.turn)
        if final is not pose:
            chances = self.labeller.chances(final.clues.turned(held.T))
        return Frame(final.mended.matrix, kind), final.mended, chances

    def _pose(self, solid: Mesh, turn: Floats) -> Pose:
        return Pose.of(Mended.of(self.source, unit_sizing(solid, turn), only=self.only), turn)

    def _likeliest(self, solid: Mesh, first: Pose) -> tuple[Pose, Floats]:
        """A pose, and `Labeller.sense` of it with the odds of each reading."""
        as_it_is = np.arange(6) == 0
        found = [(first, self._sense(first, as_it_is))]
        if logsumexp(found[0][1]) > PLAINLY_UPRIGHT and not _is_askew(first):
            return found[0]
        square = UPRIGHT[self.said.up or "+Z"]
        plain = first if np.allclose(first.turn, square) else self._pose(solid, square)
        tipped = self._sense(plain, ~as_it_is)
        if logsumexp(tipped) > logsumexp(found[0][1]):
            up = UPRIGHT[UPS[logsumexp(tipped, axis=(1, 2)).argmax()]] @ square
            turn = _lined_up(solid, up)
            stood = plain if np.allclose(turn, up) else self._pose(solid, turn)
            found = [(stood, tipped if stood is plain else self._sense(stood, as_it_is))]
        if _is_askew(first) and self.said.kind in (None, "cutlery"):
            laid = self._pose(solid, HELD["cutlery"].T @ long_pose(solid))
            sense = self._sense(laid, np.isin(UPS, ("+Z", "-Z")))
            found.append((laid, np.where(np.equal(KINDS, "cutlery"), sense, -np.inf)))
        return max(found, key=lambda each: logsumexp(each[1]))

    def _sense(self, pose: Pose, ups: Bools) -> Floats:
        odds = (UP_ODDS[:, None] + FRONT_ODDS)[..., None] * np.ones(len(KINDS))
        odds[..., KINDS.index("cutlery")] = UP_ODDS[:, None] / 3  # It comes in any pose.
        allowed = self._allowed(TURNS @ pose.turn).reshape(6, 4, -1)
        ups = ups & allowed.any(axis=(1, 2))
        if not ups.any():
            return np.full(odds.shape, -np.inf)
        return np.where(allowed, self.labeller.sense(pose.clues, ups) + odds, -np.inf)

    def _allowed(self, turns: Floats) -> Bools:
        """(n, kinds) for each of `turns` (n, 3, 3) of the source. Cutlery may lie or stand."""
        up, front = self.said.up or (self.said.front and "+Z"), self.said.front

        def agree(up_to: tuple[int, int, int], front_to: tuple[int, int, int]) -> Bools:
            told = ((direction(a), to) for a, to in ((up, up_to), (front, front_to)) if a)
            dots = [np.ones(len(turns)), *(turns @ axis @ to for axis, to in told)]
            return np.min(dots, axis=0)[:, None] > np.sqrt(0.5) - 1e-6

        standing = agree((0, 1, 0), (0, 0, 1)) & np.equal(KINDS, "cutlery")
        wanted = np.equal(KINDS, self.said.kind) if self.said.kind else True
        return (agree((0, 0, 1), (0, -1, 0)) | standing) & wanted


def _lined_up(mesh: Mesh, turn: Floats) -> Floats:
    small = unit_sized(mesh, turn)[0]
    return about_z(find_heading(small, sample(small, 4096).points)) @ turn


def _handle_to_the_right(clues: Clues, chances: Chances) -> Floats:
    """(3, 3) quarter turns. The labeller cannot tell, since it takes left and right alike."""
    handle, spout = (clues.areas * chances.roles[:, ROLES.index(r)] for r in ("handle", "spout"))
    places = (clues.gaps[:, 0, :2] - clues.gaps[:, 0, 3:5]) / 2
    x, y = (handle - spout) @ (places - clues.areas @ places)
    return about_z(-QUARTER * round(np.arctan2(y, x) / QUARTER) * (np.hypot(x, y) > 0.002))


def _hollow_side_up(clues: Clues, chances: Chances) -> Floats:
    """(3, 3) a half turn about its length, if a bowl or tines curve down at their tip and rim."""
    weights = clues.areas * chances.roles[:, ROLES.index("blade")] + 1e-9
    x, y, z = ((clues.gaps[:, 0, :3] - clues.gaps[:, 0, 3:]) / 2).T
    y = y - np.average(y, weights=weights)
    terms = np.c_[x**2 + y**2, y, np.ones(len(y))] * weights[:, None] ** 0.5
    curvature = np.linalg.lstsq(terms, z * weights**0.5, rcond=None)[0][0]
    return UPSIDE_DOWN if curvature < -0.3 else np.eye(3)


def _is_askew(pose: Pose) -> bool:
    """Whether it is long and slim, and lies along no axis."""
    points = pose.mended.surface.samples.points
    spreads, axes = np.linalg.eigh(np.cov(points.T))
    return bool(spreads[1] < SLIM**2 * spreads[2] and np.abs(axes[:, 2]).max() < 0.97)


def find_frame(mesh: Mesh, overrides: Overrides | None = None) -> Frame:
    """Infer from a mesh's parts what `overrides` leave open."""
    return Reader(mesh, overrides or Overrides(), load_labeller()).read()[0]
