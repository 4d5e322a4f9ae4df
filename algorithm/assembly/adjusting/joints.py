"""Keeps an adjusted piece's joints closed.

Where it ends on something, its own end yields. Where something ends on it, that follows.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from ...geometry.arrays import Bools, Floats, marked, norms
from ...geometry.mesh import Mesh
from ...geometry.rays import Caster
from ...parts.roles import SUPPORTS
from ...parts.slots import MOUNT_BAND
from ..assembly import Piece
from ..warps.basic import Place, PointWarp, Stretch

DIRECTIONS = np.vstack([np.eye(3), -np.eye(3)])
DOWN = DIRECTIONS[5]
CONTACT = 0.004
END_DEPTH = 0.015
HELD = 0.8
"""Of what held a joint, this much must still."""


@dataclass(frozen=True, eq=False)
class End:
    """The `points` (n, 3) at which a piece ends, looking along `direction`, on the rest or on the
    floor. They lie between two `levels` along it, which are the piece's own."""

    points: Floats
    direction: Floats
    levels: tuple[float, float]
    on_floor: bool


def covered_ends(piece: Piece, rest: Caster) -> Iterator[End]:
    sketch = piece.sketch
    for direction in DIRECTIONS:
        low, high = sorted(sketch.bounds @ direction)
        last = sketch.face_centers @ direction > high - min(END_DEPTH, (high - low) / 4)
        faces = last & (sketch.face_normals @ direction > 0.7)
        points, areas = sketch.face_centers[faces], sketch.face_areas[faces]
        if direction @ DOWN > 0 and sketch.bounds[0, 2] < MOUNT_BAND:
            yield End(points, direction, (low, high), on_floor=True)
        elif faces.any():
            # Chamfers fall away from the joint, so only the tip counts.
            tip = areas * (points @ direction > (points @ direction).max() - CONTACT)
            if tip @ (held := _covered(points, direction, rest)) > tip.sum() / 2:
                yield End(points[held], direction, (low, high), on_floor=False)


def reaching_up(piece: Piece, rest: Caster) -> Piece:
    """A further leg grows where the underside is higher than at the corners."""
    low, high = piece.sketch.bounds
    top = np.append((low + high)[:2] / 2, high[2])[None]
    if (
        low[2] > MOUNT_BAND
        or piece.element.job not in (*SUPPORTS, "upright")
        or _covered(top, -DOWN, rest)[0]
    ):
        return piece
    gap = rest.cast(top, -DOWN)[0][0]
    return piece.then(Stretch.upright([0, high[2]], [0, high[2] + gap])) if gap < np.inf else piece


def _covered(points: Floats, direction: Floats, cover: Caster) -> Bools:
    """(n,) which points (n, 3) have the cover just ahead, or are inside it."""
    distances, faces = cover.cast(points - CONTACT * direction, direction)
    inside = (faces >= 0) & (cover.mesh.face_normals[faces] @ direction > 0)
    return inside | (distances < 2 * CONTACT)


@dataclass(frozen=True, eq=False)
class Pinned(PointWarp):
    """After the map `place`, brings each of the `ends` back to its level; the far end stays."""

    place: Place
    ends: tuple[End, ...]

    def move(self, points: Floats) -> Floats:
        before, moved = Place(np.linalg.inv(self.place.matrix)).move(points), points.copy()
        for end in self.ends:
            nearness = np.interp(before @ end.direction, end.levels, (0, 1))
            moved -= np.outer(nearness * ((points - before) @ end.direction), end.direction)
        return moved


def is_held(pinned: Pinned, rest: Caster) -> bool:
    """Whether no end has slid off what it ended on."""
    return all(
        _covered(pinned.move(pinned.place.move(end.points)), end.direction, rest).mean() >= HELD
        for end in pinned.ends
        if not end.on_floor
    )


@dataclass(frozen=True, eq=False)
class Follow(PointWarp):
    """Moves what is near each of `anchors` (n, 3) by its offset (n, 3), and less further off."""

    anchors: cKDTree
    offsets: Floats

    def move(self, points: Floats) -> Floats:
        reach = 0.02 + 2 * norms(self.offsets).max()
        distances, nearest = self.anchors.query(points, distance_upper_bound=reach)
        weights = np.clip(1.25 * (1 - distances / reach), 0, 1)
        return points + weights[:, None] * self.offsets.take(nearest, axis=0, mode="clip")


def followers(
    before: Piece, after: Piece, move: Callable[[Floats], Floats], ends: Sequence[End], rest: Mesh
) -> Follow | None:
    """What of the `rest` ended on a piece follows its `move`, along as few axes as will do."""
    low, high = before.sketch.bounds + CONTACT * np.array([[-1], [1]])
    hosts = _hosts(rest, ends)
    near = ((rest.vertices > low) & (rest.vertices < high)).all(axis=1)
    points = rest.vertices[near & ~hosts & marked(rest.corners, len(near))]
    if not len(points := points[_touching(points, before)] if len(points) else points):
        return None
    full = move(points) - points
    for axes in (np.zeros(3), *np.eye(3)[::-1], np.ones(3)):
        if _touching(points + axes * full, after).mean() > (1 + HELD) / 2:
            break
    if not axes.any():
        return None
    still = rest.vertices[hosts]
    return Follow(cKDTree(np.vstack([points, still])), np.vstack([axes * full, 0 * still]))


def _hosts(rest: Mesh, ends: Sequence[End]) -> Bools:
    """(V,) the vertices of what a piece ends on, which stays where it is."""
    hosts = np.zeros(len(rest.vertices), dtype=bool)
    for end in (each for each in ends if not each.on_floor):
        ahead = rest.vertices @ end.direction - end.levels[1]
        facing = rest.corners[(rest.face_normals @ end.direction < -0.7)[rest.corner_faces]]
        hosts |= (ahead > CONTACT) | ((ahead > -END_DEPTH) & marked(facing, len(hosts)))
    return hosts


def _touching(points: Floats, piece: Piece) -> Bools:
    """(n,) which points (n, 3) are on a piece or inside it."""
    # A corner that is flush with the piece's own would be missed by every ray.
    inward = CONTACT / 4 * np.sign(piece.sketch.bounds.mean(axis=0) - points)
    directions = np.tile(DIRECTIONS, (len(points), 1))
    distances, faces = piece.caster.cast((points + inward).repeat(6, axis=0), directions)
    backs = (faces >= 0) & ((piece.sketch.face_normals[faces] * directions).sum(axis=1) > 0)
    # Inside, a ray may first meet another of its shells.
    return (distances.reshape(-1, 6).min(axis=1) < CONTACT) | (backs.reshape(-1, 6).sum(axis=1) > 3)
