"""How well one curve can stand in for another (section 5.1, Eqs. 9 and 10)."""

from collections.abc import Sequence

import numpy as np

from ..curves.features import Curve
from ..geometry.arrays import TINY, Floats
from ..parts.shape import Shape
from .compatibility import radial_bases, to_distance
from .parameters import CurveParameters

ICP_STEPS = 3


def curve_squares(one: Shape, other: Shape, pairs: Sequence[tuple[Curve, Curve]]) -> Floats:
    """(4, k) squared distances by `CURVE_TERMS` between curves of `one` and of `other`.

    The view's is NaN for ridges and valleys. Mirror images count as the same curve.
    """
    mine, theirs = zip(*pairs, strict=True)
    (centers, lengths, views), (centers_too, lengths_too, views_too) = (
        _described(one, mine),
        _described(other, theirs),
    )
    gaps = _icp_gaps(*(np.array([c.even / c.length for c in some]) for some in (mine, theirs)))
    return np.array(
        [
            ((centers - centers_too) ** 2).sum(axis=1),
            np.log(lengths / lengths_too) ** 2,
            gaps**2,
            ((views - views_too) ** 2).sum(axis=1),
        ]
    )


def curve_terms(squares: Floats, sigmas: Floats) -> tuple[Floats, Floats]:
    """(4, k) each: what the weights multiply in K(e, f), and in K(e, e)."""
    present = ~np.isnan(squares)
    return present * radial_bases(np.nan_to_num(squares), sigmas), present.astype(float)


def curve_distances(elements: Floats, squares: Floats, parameters: CurveParameters) -> Floats:
    """(k,) Eq. 6 on the normalized curve kernel. `elements` (k,) is their elements' Eq. 5."""
    across, own = curve_terms(squares, parameters.sigmas)
    return to_distance((elements + parameters.weights @ across) / (1 + parameters.weights @ own))


def _described(shape: Shape, curves: Sequence[Curve]) -> tuple[Floats, Floats, Floats]:
    """Centroids (k, 3) and lengths (k,) as shares of the model, and views (k, 3)."""
    points = np.array([curve.even for curve in curves]) / shape.surface.size.clip(0.1)
    lengths = np.linalg.norm(np.diff(points, axis=1), axis=2).sum(axis=1)
    centers = np.abs(points.mean(axis=1))
    # A seat is where a top is, however high the back.
    work = shape.work / max(shape.surface.size[2], 0.1)
    centers[:, 2] = np.interp(
        centers[:, 2], [0, work, 1 + TINY], [0, 0.7, 1 if work < 0.9 else 0.7]
    )
    views = [np.full(3, np.nan) if curve.view is None else np.abs(curve.view) for curve in curves]
    return centers, lengths + 0.02, np.array(views)


def _icp_gaps(moving: Floats, fixed: Floats) -> Floats:
    """(k,) the mean distance that rigid ICP leaves between curves (k, n, 3), from either end."""
    moving = np.array([moving, moving[:, ::-1]])
    moving = moving - moving.mean(axis=2, keepdims=True)
    goals = np.array([fixed, fixed])
    for _ in range(ICP_STEPS):
        center = goals.mean(axis=2, keepdims=True)
        left, _, right = np.linalg.svd(moving.swapaxes(2, 3) @ (goals - center))
        gaps = np.linalg.norm(
            (moving @ left @ right + center)[:, :, :, None] - fixed[:, None], axis=4
        )
        goals = fixed[np.arange(len(fixed))[:, None], gaps.argmin(axis=3)]
    return ((gaps.min(axis=2) + gaps.min(axis=3)).mean(axis=2) / 2).min(axis=0)
