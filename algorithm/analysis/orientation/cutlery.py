"""Recognising a knife, fork or spoon in any pose, and standing it on its handle."""

import numpy as np

from ...geometry.arrays import TINY, Floats, box_of, unit
from ...geometry.mesh import Mesh
from .heading import spread
from .views import PIXELS, Views, look_at, unit_sized

# All as shares of the length.
WIDEST_HEAD = 0.45
WIDEST_GRIP = 0.15
THICKEST_GRIP = 0.11
THICKEST_STANDING_END = 0.065

THIRD = PIXELS // 3
END_OVER_END = np.diag([-1.0, 1, -1])
FACE_ABOUT = np.diag([-1.0, -1, 1])


def cutlery_turn(mesh: Mesh, points: Floats, certain: bool = False) -> Floats | None:
    """(3, 3) the turn that stands cutlery head up and face to the front; None for anything else.

    Cutlery is long, has a slim grip at one end, and a sheet or a bowl at the other.
    `points` (n, 3) cover the surface. If `certain`, anything counts as cutlery.
    """
    turn = _long_pose(mesh)
    standing = abs(turn[2, 2]) > 0.7
    if not (
        certain or _has_grip(np.concatenate([points, mesh.used_vertices]).dot(turn.T), standing)
    ):
        return None
    views = look_at(unit_sized(mesh, turn)[0])
    widths, thicknesses, centers = _sections(views)
    ends = slice(THIRD), slice(-1, -THIRD - 1, -1)
    lower, upper = (_headness(widths[end], thicknesses[end], centers[end]) for end in ends)
    head = ends[int(upper + 0.15 > lower)]  # in doubt, it is the way round that it came
    sheet = thicknesses[head].mean() < 0.3 * widths[head].max()
    bowl = not standing and abs(upper - lower) > 0.5 and widths.max() > 4 * widths.min()
    plank = np.ptp(widths) < 0.1 * widths.max() and np.ptp(thicknesses) < 0.1 * thicknesses.max()
    if not certain and (plank or not (sheet or bowl)):
        return None
    if head is ends[0]:
        turn = END_OVER_END @ turn
    return FACE_ABOUT @ turn if _shows_its_back(views, head) else turn


def as_told(turn: Floats, up_is_known: bool, front: Floats | None) -> Floats:
    """`turn`, put right where it has the head down, or the head or back to the `front` (3,)."""
    standing = abs(turn[2, 2]) > 0.7
    _, back, head = np.zeros(3) if front is None else turn @ front
    if head > 0.5 or (up_is_known and standing and turn[2, 2] < 0):
        turn = END_OVER_END @ turn
    face_down = up_is_known and turn[1, 2] > 0.7
    return FACE_ABOUT @ turn if face_down or (standing and back > 0.5) else turn


def _long_pose(mesh: Mesh) -> Floats:
    """(3, 3) a turn that takes the length to Z, and the broad face, the upper one, to -Y."""
    covariance = spread(mesh)
    length = _snapped(np.linalg.eigh(covariance)[1][:, 2], np.array([0.06, 0.06, 0.35]))
    length *= np.sign(length @ [0.1, 0.3, 1]) or 1
    across = np.linalg.svd(length[None])[2][1:]
    normals = mesh.face_normals @ across.T
    # The extents mislead on a bent spoon, and the normals on a wire fork: each has a vote.
    faces, extents = normals.T * mesh.face_areas @ normals, across @ covariance @ across.T
    votes = faces / (np.trace(faces) + TINY) - 0.6 * extents / (np.trace(extents) + TINY)
    broad = np.linalg.eigh(votes)[1][:, 1] @ across
    side = unit(np.cross(_snapped(broad, np.full(3, 0.2)), length))
    back = np.cross(length, side)
    facing = np.sign(back @ [0.1, 0.3, -1]) or 1
    return np.array([side * facing, back * facing, length])


def _snapped(direction: Floats, least: Floats) -> Floats:
    """A direction without its small components: a bent piece that lies straight stays so."""
    return unit(direction * (np.abs(direction) > least))


def _has_grip(points: Floats, standing: bool) -> bool:
    low, high = box_of(points)
    if (high - low)[:2].max() > WIDEST_HEAD * (high - low)[2]:
        return False
    points = (points - low) / (high - low)[2]
    for along in (points[:, 2], 1 - points[:, 2]):
        grip = np.ptp(points[along < 0.3, :2], axis=0)
        # A lamp or a candlestick is as slim, but it has a foot.
        foot = standing and np.ptp(points[along < 0.03, 1]) > THICKEST_STANDING_END
        if (grip < [WIDEST_GRIP, THICKEST_GRIP]).all() and not foot:
            return True
    return False


def _sections(views: Views) -> tuple[Floats, Floats, Floats]:
    """Width, mean thickness and center line, each (PIXELS,) from the bottom up, in lengths."""
    (hit, front, _), back = views.sides[0], views.sides[2, 1, ::-1]
    width, depth, _ = views.size / views.size[2]
    first, last = hit.argmax(axis=0), PIXELS - hit[::-1].argmax(axis=0)
    widths = np.where(hit.any(axis=0), last - first, 1) / PIXELS * width
    thicknesses = np.maximum(1 - front - back, 0).sum(axis=0) / np.maximum(hit.sum(axis=0), 1)
    return widths, thicknesses * depth, (first + last) / 2 / PIXELS * width


def _headness(widths: Floats, thicknesses: Floats, centers: Floats) -> float:
    """A head is wide and thin, and a blade is lopsided where a grip is not."""
    lopsided = np.abs(centers - np.median(centers)).max() / widths.max()
    return float(np.log(widths.max() / np.sqrt(np.median(thicknesses) + 0.003)) + lopsided)


def _shows_its_back(views: Views, head: slice) -> bool:
    """Whether the head is a bowl that is hollow toward +Y."""
    row = np.arange(PIXELS)[head][views.sides[0, 0][:, head].sum(axis=0).argmax()]
    hit = views.sides[0, 0, :, row] > 0
    middle = (views.sides[0, 1, :, row] - views.sides[2, 1, ::-1, row])[hit] / 2 * views.size[1]
    if len(middle) < PIXELS * 0.75:
        return False
    return bool(middle[[1, -2]].mean() - middle[len(middle) // 2] > 0.04 * views.size[0])
