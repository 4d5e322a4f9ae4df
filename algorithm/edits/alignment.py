"""Bring slots into contact: by translation, then scaling, then rotation (section 6)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..analysis.slots import Slot
from ..assembly.assembly import Piece
from ..assembly.warps import Place, Reach, Slots
from ..geometry.arrays import Bools, Floats
from ..geometry.mesh import Mesh
from ..geometry.rays import Caster
from ..geometry.sampling import Samples, sample
from .edit import Refusal
from .fitting import Vacancy, side_of

BACKING = 0.004
REACH = 0.04
"""The widest gap that an end is lengthened to close."""
OVERLAP = 0.0015
SEATED = 0.8
BARELY_SEATED = 0.4
SIMILAR_AXES = 1.2
THIN = 0.1


@dataclass(frozen=True, eq=False)
class Cover:
    """A surface that slots should meet."""

    mesh: Mesh

    @cached_property
    def caster(self) -> Caster:
        return Caster(self.mesh)

    @cached_property
    def samples(self) -> Samples:
        return sample(self.mesh, 4000)

    def gaps(self, slot: Slot) -> Floats:
        """(n,) from each point of `slot` to the cover: 0 if inside it, inf if out of reach."""
        distances, faces = self.caster.cast(slot.points - BACKING * slot.direction, slot.direction)
        inside = (faces >= 0) & (self.mesh.face_normals[faces] @ slot.direction > 0)
        gaps = np.where(inside, 0, np.maximum(distances - BACKING, 0))
        return np.where(gaps > REACH, np.inf, gaps)

    def seating(self, slot: Slot) -> float:
        return float(np.isfinite(self.gaps(slot)).mean())

    def pull(self, slot: Slot) -> Floats:
        """(3,) the move that would put the slot on the cover."""
        gaps = self.gaps(slot)
        if np.isfinite(gaps).mean() >= SEATED:
            return np.median(gaps) * slot.direction
        loose = slot.points[np.isinf(gaps)]
        return (self.samples.points[self.samples.tree.query(loose)[1]] - loose).mean(axis=0)


def reversed_slot(slot: Slot) -> Slot:
    return replace(slot, direction=-slot.direction)


def _faces(slot: Slot, others: Slots) -> Slots:
    return tuple(other for other in others if other.direction @ slot.direction > 0.7)


def align(piece: Piece, vacancy: Vacancy, rest: Cover) -> Piece:
    """Seat the piece's plugs on the rest of the model, changing it as little as will do."""
    waiting = tuple(slot for slot in vacancy.slots if not slot.mount)
    own = Cover(piece.sketch)
    for slot in waiting:
        if slot.plug and not _faces(slot, piece.slots) and own.seating(reversed_slot(slot)) == 0:
            raise Refusal("leave a joint open")
    # A plug that is wider than what it meets is seated if it covers that, as a vase does a stem.
    plugs = tuple(
        slot
        for slot in piece.slots
        if slot.plug and not slot.mount and _faces(slot, waiting)
        if not _swallows(slot, _faces(slot, waiting), own)
    )
    place = _climb(plugs, piece, vacancy, rest) if plugs else None
    if place is not None:
        scales = np.linalg.svd(place.matrix[:3, :3], compute_uv=False)
        piece = piece.then(place, float(np.sqrt(scales.min() / scales.max())))
    for slot in piece.slots:
        if slot.plug and not slot.mount and _faces(slot, waiting):
            piece = _closed(piece, slot, rest)
    return piece


def _swallows(plug: Slot, sockets: Slots, own: Cover) -> bool:
    low, high = plug.points.min(axis=0) - 0.01, plug.points.max(axis=0) + 0.01
    inside = [slot for slot in sockets if ((slot.center > low) & (slot.center < high)).all()]
    return len(inside) == len(sockets) == 1 and own.seating(reversed_slot(inside[0])) > SEATED


Rung = Callable[[Floats, Floats, Floats, Bools], Floats]


def _climb(plugs: Slots, piece: Piece, vacancy: Vacancy, rest: Cover) -> Place | None:
    """The first rung of the ladder that seats every plug, or else the one that comes nearest."""
    size = np.ptp(piece.sketch.bounds, axis=0)
    pivot = piece.sketch.bounds.mean(axis=0)
    sliding = np.array(
        [a not in vacancy.target.mirrors or bool(side_of(vacancy.element)[a]) for a in (0, 1)]
        + [not vacancy.held[2]]
    )
    free = np.array([True, True, not vacancy.held[2]])

    def seating(slots: Slots) -> float:
        return min(rest.seating(slot) for slot in slots)

    best, best_seating = None, seating(plugs)
    rungs: list[Rung] = [_no_change, _scaling, _rotation]
    for rung in rungs:
        if best_seating >= SEATED:
            break
        place = Place(np.eye(4))
        start = np.array([slot.center for slot in plugs]) - pivot
        for _ in range(6):
            goal = np.array([s.center + rest.pull(s) for s in place.carry(plugs)]) - pivot
            linear = rung(start - start.mean(axis=0), goal - goal.mean(axis=0), size, free)
            shift = np.clip((goal - start @ linear.T).mean(axis=0) * sliding, -0.06, 0.06)
            place = Place.about(pivot, linear, shift)
            if (seated := seating(place.carry(plugs))) > best_seating + 0.1:
                best, best_seating = place, seated
    if best_seating < BARELY_SEATED:
        raise Refusal("leave a joint open")
    return best


def _no_change(start: Floats, goal: Floats, size: Floats, free: Bools) -> Floats:
    return np.eye(3)


def _scaling(start: Floats, goal: Floats, size: Floats, free: Bools) -> Floats:
    """Axes of about one length scale together, and a thin one not at all."""
    alike = np.maximum(size[:, None], size) < SIMILAR_AXES * np.minimum(size[:, None], size)
    scales = (alike @ (start * goal).sum(axis=0) + 1e-4) / (alike @ (start**2).sum(axis=0) + 1e-4)
    return np.diag(np.where(free & (size > THIN * size.sum()), np.clip(scales, 0.65, 1.25), 1))


def _rotation(start: Floats, goal: Floats, size: Floats, free: Bools) -> Floats:
    """Scaling, then a turn within the plane of two axes of about one length, if there are any."""
    linear = _scaling(start, goal, size, free)
    start = start @ linear
    for a, b in ((0, 1), (0, 2), (1, 2)):
        if free[a] and free[b] and max(size[a], size[b]) < SIMILAR_AXES * min(size[a], size[b]):
            cross = start[:, a] @ goal[:, b] - start[:, b] @ goal[:, a]
            angle = np.arctan2(cross, start[:, a] @ goal[:, a] + start[:, b] @ goal[:, b] + 1e-6)
            turn = np.eye(3)
            turn[a, a] = turn[b, b] = np.cos(angle)
            turn[b, a], turn[a, b] = np.sin(angle), -np.sin(angle)
            return turn @ linear
    return linear


def _closed(piece: Piece, plug: Slot, rest: Cover) -> Piece:
    """Lengthen an end until it meets its cover."""
    gaps = rest.gaps(plug)
    met = np.isfinite(gaps)
    if not met.any() or np.percentile(gaps[met], 30) < 2e-4:
        return piece
    gaps = np.minimum(gaps, np.percentile(gaps[met], 30 if abs(plug.direction[2]) > 0.7 else 100))
    offsets = np.outer(gaps + OVERLAP, plug.direction)
    return piece.then(Reach(plug, offsets, 0.02 + 2 * gaps.max(), 0.012))


def adapt_neighbors(piece: Piece, vacancy: Vacancy) -> tuple[Reach, ...]:
    """Lengthen the stretchers and rails that met the old element until they meet the new one."""
    own = Cover(piece.sketch)
    reaches = []
    for socket in vacancy.slots:
        if socket.plug or abs(socket.direction[2]) > 0.7:
            continue
        end = reversed_slot(socket)
        if np.percentile(np.minimum(own.gaps(end), 1), 70) < 1e-3:
            continue
        points = own.samples.points
        level = points[np.abs(points[:, 2] - end.center[2]) < 0.01 + np.ptp(end.points[:, 2]) / 2]
        level = level[np.linalg.norm(level - end.center, axis=1) < 0.1]
        if not len(level):
            raise Refusal("leave a joint open")
        offset = ((level.min(axis=0) + level.max(axis=0)) / 2 - end.center) * (1, 1, 0)
        reaches.append(Reach(end, np.tile(offset, (len(end.points), 1)), 0.1, 0.006))
    return tuple(reaches)
