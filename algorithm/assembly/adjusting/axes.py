"""A piece's own axes, and its thickness across them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from ...analysis.orientation.heading import about_z
from ...geometry.arrays import Bools, Floats
from ...parts.forms import Form
from ..assembly import Piece
from ..warps.basic import PointWarp

SLENDER = 0.35
"""Across a member or a board, it is less than this share of what it is along."""
PLUMB = np.radians(3)
"""A lesser lean is the scatter of the samples."""
OFF_CENTER = 0.02


def middle_of(piece: Piece) -> Floats:
    return piece.sketch.bounds.mean(axis=0)


def is_member(piece: Piece) -> bool:
    length, width, _ = Form(piece.samples).extents
    return bool(width < SLENDER * length)


def leading_first(pieces: Sequence[Piece]) -> list[Piece]:
    """The one at the front right leads, for it is the nearest in the usual view."""
    return sorted(pieces, key=lambda each: round(float(middle_of(each) @ (-1, 1, -0.1)), 3))


def own_axes(piece: Piece, leader: Piece) -> Floats:
    """(3, 3) as columns: the model's, leaning as the piece does, and mirrored or turned as it is
    from the `leader`."""
    here, there = middle_of(piece)[:2], middle_of(leader)[:2]
    radii = np.hypot(*here), np.hypot(*there)
    mirrored = np.abs(np.abs(here) - np.abs(there)).max() < OFF_CENTER
    if not (mirrored or piece.element.is_fitting) and abs(np.diff(radii)[0]) < OFF_CENTER:
        return _lean(piece) @ about_z(np.arctan2(*here[::-1]) - np.arctan2(*there[::-1]))
    across = (here * there < 0) & (np.minimum(np.abs(here), np.abs(there)) > OFF_CENTER)
    return _lean(piece) * np.append(np.where(across, -1, 1), 1)


def _lean(piece: Piece) -> Floats:
    """(3, 3) the least turn that lays an axis along a member, or across a board."""
    form = Form(piece.samples)
    if not (is_member(piece) or form.extents[2] < SLENDER * form.extents[1]):
        return np.eye(3)
    direction = form.axes[0 if is_member(piece) else 2]
    axis = np.abs(direction).argmax()
    turn = Rotation.align_vectors(direction * np.sign(direction[axis]), np.eye(3)[axis])[0]
    return turn.as_matrix() if turn.magnitude() > PLUMB else np.eye(3)


@dataclass(frozen=True, eq=False)
class Thicken(PointWarp):
    """Scales the `thin` ones of its `axes` about a middle that is a quadric of the others, so that
    a bowed back or a curved leg gets thicker and bends no further."""

    axes: Floats
    thin: Bools
    middle: Floats
    factor: float

    @classmethod
    def of(cls, piece: Piece, axes: Floats, factor: float, is_deck: bool) -> "Thicken":
        """A seat or a top keeps its upper face where it is."""
        points = piece.samples.points @ axes
        order = np.argsort(np.ptp(points, axis=0))
        thin = np.isin(range(3), 2 if is_deck else order[: 1 + is_member(piece)])
        terms = _quadric_terms(points[:, ~thin])
        upper = piece.samples.normals @ axes[:, 2] > 0.5
        fitted = upper if is_deck and upper.any() else np.ones(len(points), dtype=bool)
        middle = np.linalg.lstsq(terms[fitted], points[fitted][:, thin], rcond=None)[0]
        middle[0] += (points[:, thin] - terms @ middle).max() if is_deck else 0
        return cls(axes, thin, middle, factor)

    def move(self, points: Floats) -> Floats:
        own = points @ self.axes
        middle = _quadric_terms(own[:, ~self.thin]) @ self.middle
        own[:, self.thin] = middle + self.factor * (own[:, self.thin] - middle)
        return own @ self.axes.T


def _quadric_terms(values: Floats) -> Floats:
    """(n, 1 + 2k) from (n, k)."""
    return np.column_stack([np.ones(len(values)), values, values**2])
