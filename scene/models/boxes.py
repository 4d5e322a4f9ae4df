"""Whether objects are the parts of one piece of furniture, judged from their boxes (n, 2, 3)."""

import numpy as np

from ...algorithm.geometry.arrays import Bools, Floats, Ints

GAP = 0.03
"""Between parts that count as touching, as a share of the larger one's size."""
MOST_COMPARED = 200
"""The largest boxes. The rest are screws and trim."""


def are_parts(boxes: Floats) -> bool:
    """Like a desk and its drawers: they are no room, and some are off the floor."""
    return not is_room(boxes) and not _on_floor(boxes).all()


def is_room(boxes: Floats) -> bool:
    """Whether they fall into separate heaps, or two of them stand on their own."""
    boxes = boxes[np.argsort(-_sizes(boxes))[:MOST_COMPARED]]
    return len(boxes) > 1 and (len(heaps(boxes)) > 1 or _two_stand_alone(boxes))


def heaps(boxes: Floats) -> list[Ints]:
    """The indices of each lot of boxes that touch."""
    gaps = GAP * np.maximum.outer(_sizes(boxes), _sizes(boxes))
    touching = _shared(boxes).min(axis=2) >= -gaps
    left = np.ones(len(boxes), dtype=bool)
    found: list[Ints] = []
    while left.any():
        reached: Bools = np.arange(len(boxes)) == left.argmax()
        while (touching[reached] & ~reached).any():
            reached |= np.any(touching[reached], axis=0)
        found.append(np.flatnonzero(reached))
        left &= ~reached
    return found


def _sizes(boxes: Floats) -> Floats:
    return np.linalg.norm(boxes[:, 1] - boxes[:, 0], axis=1)


def _two_stand_alone(boxes: Floats) -> bool:
    """A desk's pedestals are bulky too, but one top lies on both."""
    sides, on_floor = boxes[:, 1] - boxes[:, 0], _on_floor(boxes)
    tall = sides[:, 2] > 0.3 * np.ptp(boxes[..., 2])
    standing = on_floor & tall & (sides.min(axis=1) > 0.35 * sides.max(axis=1))
    footprints = _shared(boxes)[..., :2].clip(0).prod(axis=2)
    covers = footprints > 0.7 * footprints.diagonal()
    tops = covers[~on_floor].astype(int)
    joined = covers | covers.T | (tops.T @ tops > 0)
    return not joined[np.ix_(standing, standing)].all()


def _shared(boxes: Floats) -> Floats:
    """(n, n, 3) how far each two overlap along each axis; a gap is negative."""
    low, high = boxes[:, 0], boxes[:, 1]
    return np.minimum(high[:, None], high) - np.maximum(low[:, None], low)


def _on_floor(boxes: Floats) -> Bools:
    return boxes[:, 0, 2] <= boxes[:, 0, 2].min() + 0.1 * np.ptp(boxes[..., 2])
