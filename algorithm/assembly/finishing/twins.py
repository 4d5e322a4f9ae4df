"""Pieces that are images of one another, such as four legs. They are finished once."""

from collections.abc import Hashable, Iterator, Sequence
from functools import reduce

import numpy as np
from scipy.spatial import cKDTree

from ...geometry.arrays import Floats
from ...geometry.mesh import Mesh
from ..assembly import Piece
from ..warps.basic import Place

SAME = 1e-3
"""Of a model's size. It is less than pieces overlap by, so no joint opens."""
MIRRORS = [np.diag([x, y, 1.0]) for x in (1, -1) for y in (1, -1)]

Image = tuple[int, Floats]
"""The number of an earlier piece, and the rigid motion or mirroring (4, 4) that leads from it."""


def find_images(pieces: Sequence[Piece], treatments: Sequence[Hashable]) -> list[Image | None]:
    """None for the first of its shape. Only pieces with equal `treatments` are alike."""
    firsts: dict[Hashable, list[int]] = {}
    found = []
    for number, (piece, treatment) in enumerate(zip(pieces, treatments, strict=True)):
        alike = firsts.setdefault((piece.element, treatment), [])
        images = ((n, matrix) for n in alike for matrix in _motions(pieces[n], piece))
        found.append(next(images, None))
        if found[-1] is None:
            alike.append(number)
    return found


def still_images(images: Sequence[Image | None], meshes: Sequence[Mesh]) -> list[Image | None]:
    """For `meshes` that were made as these `images`, and may have been warped since."""
    firsts: dict[int, list[Image]] = {}
    found = []
    for number, (image, mesh) in enumerate(zip(images, meshes, strict=True)):
        source, matrix = image or (number, np.eye(4))
        alike = firsts.setdefault(source, [])
        fits = (_fit(n, meshes[n], mesh, matrix @ np.linalg.inv(own)) for n, own in alike)
        found.append(next(filter(None, fits), None))
        if found[-1] is None:
            alike.append((number, matrix))
    return found


def _fit(number: int, first: Mesh, other: Mesh, matrix: Floats) -> Image | None:
    """Their vertices are in one order."""
    place = _between(first.vertices, other.vertices, matrix[:3, :3])
    fits = np.abs(place.move(first.vertices) - other.vertices).max() < SAME
    return (number, place.matrix) if fits else None


def _motions(first: Piece, other: Piece) -> Iterator[Floats]:
    """Those that take the one onto the other: as their warps placed them, or a level mirroring."""
    before, after = first.sketch.used_vertices, other.sketch.used_vertices
    if len(before) != len(after) or not np.allclose(_spread(before), _spread(after), atol=SAME):
        return
    left, _, right = np.linalg.svd(_placing(other) @ np.linalg.pinv(_placing(first)))
    trees = cKDTree(before, balanced_tree=False), cKDTree(after, balanced_tree=False)
    for linear in ((left @ right).round(12), *MIRRORS):
        place = _between(before, after, linear)
        moved = Place(np.linalg.inv(place.matrix)).move(after), place.move(before)
        gaps = (t.query(p, distance_upper_bound=SAME)[0] for t, p in zip(trees, moved, strict=True))
        if all(np.isfinite(each).all() for each in gaps):
            yield place.matrix


def _between(before: Floats, after: Floats, linear: Floats) -> Place:
    """Their lowest points come level, so that a foot stays on the floor."""
    turned = before @ linear.T
    shift = after.mean(axis=0) - turned.mean(axis=0)
    shift[2] = after[:, 2].min() - turned[:, 2].min()
    return Place.about(np.zeros(3), linear, shift)


def _placing(piece: Piece) -> Floats:
    """(3, 3) all of its affine warps together."""
    steps = (each.matrix[:3, :3] for each in piece.warps if isinstance(each, Place))
    return reduce(lambda total, step: step @ total, steps, np.eye(3))


def _spread(points: Floats) -> Floats:
    """(3,) along their own axes, and so the same for any image of them."""
    return np.sqrt(np.linalg.eigvalsh(np.cov(points.T)).clip(0))
