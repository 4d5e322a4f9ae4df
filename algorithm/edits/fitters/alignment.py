"""Bring slots into contact: by translation, then scaling, then rotation (section 6)."""

from dataclasses import dataclass

import numpy as np

from ...assembly.assembly import Assembly, Piece
from ...assembly.refusal import Refusal
from ...assembly.warps.basic import Place, Reach, Slots
from ...geometry.arrays import Bools, Floats
from ...geometry.sampling import box_of
from ...parts.roles import DECKS
from ...parts.slots import Slot
from .site import Site, joints

OPEN_JOINT = "have a gap where the new part meets it"
BACKING = 0.004
REACH = 0.04
"""The widest gap that an end is lengthened to close; a handle's ends reach further."""
HANDLE_REACH = 0.2
OVERLAP = 0.0015
SEATED = 0.8
BARELY_SEATED = 0.4
SIMILAR_AXES = 1.2
THIN = 0.1


@dataclass(frozen=True, eq=False)
class Cover:
    """A surface that slots should meet."""

    body: Assembly | Piece

    def gaps(self, slot: Slot, reach: float = REACH) -> Floats:
        """(n,) from each point of `slot` to the cover: 0 if inside it, inf if out of reach."""
        origins = slot.points - BACKING * slot.direction
        distances, faces = self.body.caster.cast(origins, slot.direction)
        inside = (faces >= 0) & (self.body.sketch.face_normals[faces] @ slot.direction > 0)
        gaps = np.where(inside, 0, np.maximum(distances - BACKING, 0))
        return np.where(gaps > reach, np.inf, gaps)

    def seating(self, slot: Slot) -> float:
        return float(np.isfinite(self.gaps(slot)).mean())

    def pull(self, slot: Slot) -> tuple[Floats, float]:
        """The move (3,) that would put the slot on the cover, and how well it is seated now."""
        gaps = self.gaps(slot)
        seating = float(np.isfinite(gaps).mean())
        if seating >= SEATED:
            return gaps.min() * slot.direction, seating
        loose, samples = slot.points[np.isinf(gaps)], self.body.samples
        return (samples.points[samples.tree.query(loose)[1]] - loose).mean(axis=0), seating


def align(piece: Piece, site: Site, rest: Cover) -> Piece:
    """Seat the piece's plugs on the rest of the model, changing it as little as will do."""
    waiting = tuple(slot for slot in site.slots if not slot.mount)
    if not waiting:
        return piece

    def plugs_of(each: Piece) -> Slots:
        return tuple(s for s in each.slots if s.plug and not s.mount and any(map(s.faces, waiting)))

    own = Cover(piece)
    seating = {slot: own.seating(slot.reversed()) for slot in waiting}
    for slot in waiting:
        if slot.plug and not seating[slot] and not any(map(slot.faces, piece.slots)):
            raise Refusal(OPEN_JOINT)
    plugs = tuple(plug for plug in plugs_of(piece) if not _carries(plug, seating, site))
    if plugs and (place := _climb(plugs, piece, site, rest)):
        scales = np.linalg.svd(place.matrix[:3, :3], compute_uv=False)
        piece = piece.then(place, float(np.sqrt(scales.min() / scales.max())))
    for plug in plugs_of(piece):
        piece = _closed(piece, plug, rest)
    return piece


def _carries(plug: Slot, seating: dict[Slot, float], site: Site) -> bool:
    """Whether a plug is wider than the ends it meets and takes them all, as a seat does legs."""
    wide = np.linalg.norm(np.ptp(plug.points, axis=0)) > 0.4 * site.size[:2].max()
    carrier = wide or site.element.job in (*DECKS, "head")
    return carrier and all(share > SEATED for end, share in seating.items() if end.faces(plug))


def _climb(plugs: Slots, piece: Piece, site: Site, rest: Cover) -> Place | None:
    """The first rung of the ladder that seats every plug, or else the one that comes nearest."""
    size, pivot = np.ptp(piece.sketch.bounds, axis=0), piece.sketch.bounds.mean(axis=0)
    free = np.array([True, True, False])
    start = np.array([plug.center for plug in plugs]) - pivot

    def measured(place: Place) -> tuple[Floats, float]:
        pulls, seatings = zip(*(rest.pull(plug) for plug in place.carry(plugs)), strict=True)
        return place.move(start + pivot) + np.array(pulls) - pivot, min(seatings)

    first_goal, best_seating = measured(Place(np.eye(4)))
    best = None
    for rung, steps in ((_translation, 2), (_scaling, 4), (_rotation, 2)):
        goal = first_goal
        for _ in range(steps):
            if best_seating >= SEATED:
                return best
            linear = rung(start - start.mean(axis=0), goal - goal.mean(axis=0), size, free)
            shift = (goal - start @ linear.T).mean(axis=0) * (free & ~site.centered)
            place = Place.about(pivot, linear, np.clip(shift, -0.06, 0.06))
            goal, seating = measured(place)
            if seating > best_seating + 0.1:
                best, best_seating = place, seating
    if best_seating < BARELY_SEATED:
        raise Refusal(OPEN_JOINT)
    return best


def _translation(start: Floats, goal: Floats, size: Floats, free: Bools) -> Floats:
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
    gap = np.percentile(gaps[np.isfinite(gaps)], 30) if np.isfinite(gaps).any() else 0
    if gap < 2e-4:
        return piece
    offsets = np.tile((gap + OVERLAP) * plug.direction, (len(gaps), 1))
    return piece.then(Reach(plug, offsets, 0.02 + 2 * gap, 0.012))


def rooted_down(piece: Piece, rest: Cover) -> Piece:
    """With each of its lower ends lengthened to what it stands on."""
    for plug in piece.slots:
        if plug.direction[2] < -0.7:
            piece = _closed(piece, plug, rest)
    return piece


def rooted(piece: Piece, waiting: Slots, body: Cover) -> Piece:
    """Bring each end of a handle or a spout to the wall, point by point."""
    waiting = tuple(slot for slot in waiting if not slot.mount)
    if not (piece.slots and waiting) or piece.slots[0].direction @ waiting[0].direction < 0:
        raise Refusal(OPEN_JOINT)
    inward = waiting[0].direction
    backed_off = Place.about(np.zeros(3), np.eye(3), -HANDLE_REACH * inward)
    gaps = [
        body.gaps(end, 2 * HANDLE_REACH) - HANDLE_REACH for end in backed_off.carry(piece.slots)
    ]
    if any(np.isfinite(gap).mean() < 0.6 for gap in gaps):
        raise Refusal(OPEN_JOINT)
    gaps = [np.minimum(gap, gap[np.isfinite(gap)].max()) + 3 * OVERLAP for gap in gaps]
    # A belly between the two ends must not fill the handle.
    between = Slot(backed_off.move(joints(piece.slots).mean(axis=0)[None]), inward, plug=True)
    belly = body.gaps(between, 2 * HANDLE_REACH)[0] - HANDLE_REACH
    shift = min(np.mean([gap.mean() for gap in gaps]), belly + 0.01)
    piece = piece.then(Place.about(np.zeros(3), np.eye(3), shift * inward))
    for end, gap in zip(piece.slots, gaps, strict=True):
        piece = piece.then(Reach(end, np.outer(gap - shift, inward), 0.1, 0.03))
    return piece


def adapt_neighbors(piece: Piece, site: Site) -> tuple[Reach, ...]:
    """Lengthen the stretchers and rails that met the old element until they meet the new one."""
    own = Cover(piece)
    reaches = []
    for socket in site.slots:
        end = socket.reversed()
        if socket.plug or abs(end.direction[2]) > 0.7 or np.mean(own.gaps(end) < 1e-3) > 0.7:
            continue
        points = piece.samples.points
        level = points[np.abs(points[:, 2] - end.center[2]) < 0.01 + np.ptp(end.points[:, 2]) / 2]
        level = level[np.linalg.norm(level - end.center, axis=1) < 0.1]
        if not len(level):
            raise Refusal(OPEN_JOINT)
        offset = (box_of(level).mean(axis=0) - end.center) * (1, 1, 0)
        sideways = np.linalg.norm(np.cross(offset, end.direction))
        if sideways > 0.018 and np.ptp(end.points[:, 2]) > 0.03:
            raise Refusal("have its boards bent to meet the new part")
        reaches.append(Reach(end, np.tile(offset, (len(end.points), 1)), 0.1, 0.006))
    return tuple(reaches)
