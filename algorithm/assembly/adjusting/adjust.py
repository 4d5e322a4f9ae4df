"""An assembly with one change's pieces adjusted."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
from scipy.spatial.transform import Rotation

from ...geometry.arrays import Floats
from ...parts.roles import DECKS
from ..assembly import Assembly, Piece
from ..warps.basic import Place, PointWarp
from .adjustment import Adjustment
from .axes import Thicken, leading_first, middle_of, own_axes
from .joints import End, Follow, Pinned, covered_ends, followers, is_held, reaching_up
from .repeats import repeated

SHARES = np.linspace(1, 0, 17)


@dataclass(frozen=True, eq=False)
class Mount:
    """How a `piece` sits: its own `axes` (3, 3) as columns, and its covered ends."""

    piece: Piece
    axes: Floats
    ends: tuple[End, ...]
    is_deck: bool

    @property
    def pivot(self) -> Floats:
        """(3,) its joint, or else its middle."""
        joints = [end.points for end in self.ends if not end.on_floor]
        return joints[0].mean(axis=0) if joints else middle_of(self.piece)

    def pinned(self, adjustment: Adjustment) -> Pinned:
        linear = Rotation.from_euler("xyz", adjustment.turn).as_matrix() * adjustment.scale
        shift = self.axes @ adjustment.move
        return Pinned(Place.about(self.pivot, self.axes @ linear @ self.axes.T, shift), self.ends)


@dataclass(frozen=True, eq=False)
class Adjusted:
    """`mounts` are the pieces' before the `adjustment`, which is as much as their joints allow."""

    assembly: Assembly
    mounts: tuple[Mount, ...]
    adjustment: Adjustment


def adjusted(assembly: Assembly, place: int, wish: Adjustment, thickness: float = 1.0) -> Adjusted:
    """Of `assembly.changes[place]`, which has pieces. It stops short where a joint would open."""
    rest = _with_pieces(assembly, place, ())
    mounts = mounts_of(assembly, place, wish.repeats)
    tries = (_part_of(wish, share) for share in SHARES)
    adjustment = next(t for t in tries if t == _part_of(wish, 0) or _holds(t, mounts, rest))
    pieces = []
    for mount in mounts:
        piece, follow = _adjusted(mount, adjustment, thickness, rest)
        pieces.append(piece)
        if follow:
            *earlier, last = rest.carried(follow).changes
            last = replace(last, adaptations=(*last.adaptations, follow))
            rest = replace(rest, changes=(*earlier, last))
    return Adjusted(_with_pieces(rest, place, tuple(pieces)), mounts, adjustment)


def mounts_of(assembly: Assembly, place: int, repeats: int | None = None) -> tuple[Mount, ...]:
    """The leading piece's comes first."""
    change, rest = assembly.changes[place], _with_pieces(assembly, place, ())
    pieces = leading_first(repeated(change.pieces, repeats))
    if repeats and rest.sketch.face_count:
        pieces = [reaching_up(each, rest.caster) for each in pieces]
    # A seat or a top is carried: whatever it lies on, that is what follows.
    is_deck = any(assembly.target.elements[index].job in DECKS for index in change.removed)
    is_free = is_deck or not rest.sketch.face_count
    return tuple(
        Mount(
            each,
            own_axes(each, pieces[0]),
            () if is_free else tuple(covered_ends(each, rest.caster)),
            is_deck,
        )
        for each in pieces
    )


def _part_of(wish: Adjustment, share: float) -> Adjustment:
    (move, turn), scale = share * np.array([wish.move, wish.turn]), np.array(wish.scale) ** share
    return replace(wish, move=move.tolist(), turn=turn.tolist(), scale=scale.tolist())


def _holds(adjustment: Adjustment, mounts: tuple[Mount, ...], rest: Assembly) -> bool:
    return all(is_held(each.pinned(adjustment), rest.caster) for each in mounts if each.ends)


def _adjusted(
    mount: Mount, adjustment: Adjustment, thickness: float, rest: Assembly
) -> tuple[Piece, Follow | None]:
    piece, axes, pinned = mount.piece, mount.axes, mount.pinned(adjustment)
    warps: list[Place | PointWarp] = [pinned.place, pinned]
    if thickness != 1:
        warps.insert(0, Thicken.of(piece, axes, thickness, mount.is_deck))
    if any(adjustment.flip):
        own = piece.sketch.vertices @ axes
        middle = axes @ (own.min(axis=0) + own.max(axis=0)) / 2
        piece = piece.then(Place.about(middle, axes * np.where(adjustment.flip, -1, 1) @ axes.T))
    piece = reduce(Piece.then, warps, piece)

    def move(points: Floats) -> Floats:
        return reduce(lambda moved, warp: warp.move(moved), warps, points)

    return piece, followers(mount.piece, piece, move, mount.ends, rest.sketch)


def _with_pieces(assembly: Assembly, place: int, pieces: tuple[Piece, ...]) -> Assembly:
    changes = list(assembly.changes)
    changes[place] = replace(changes[place], pieces=pieces)
    return replace(assembly, changes=tuple(changes))
