"""Polylines, (n, d) points in order: their lengths, their corners, and how edges make them."""

import numpy as np
from scipy.spatial import cKDTree

from .arrays import TINY, Floats, Ints, runs, unit
from .topology import components


def arc_lengths(points: Floats) -> Floats:
    """(n,) the way from the first point to each."""
    return np.append(0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())


def arc_shares(points: Floats) -> Floats:
    """(n,) the arc-length parameter of each point, from 0 to 1."""
    lengths = arc_lengths(points)
    return lengths / max(lengths[-1], TINY)


def interpolated(at: Floats, knots: Floats, rows: Floats) -> Floats:
    """(m, d) `rows` (n, d), given at the ascending `knots` (n,), read `at` (m,)."""
    return np.stack([np.interp(at, knots, column) for column in rows.T], axis=1)


def resampled(points: Floats, count: int) -> Floats:
    """(count, d) points at equal steps of arc length."""
    return interpolated(np.linspace(0, 1, count), arc_shares(points), points)


def knots_of(points: Floats, tolerance: float, most: int) -> Ints:
    """The fewest points, both ends among them, whose polyline stays within `tolerance`."""
    chosen = np.array([0, len(points) - 1])
    while len(chosen) < most:
        spans = np.searchsorted(chosen, np.arange(len(points))).clip(1)
        starts = points[chosen[spans - 1]]
        chords, spokes = unit(points[chosen[spans]] - starts), points - starts
        errors = (spokes**2).sum(axis=1) - (spokes * chords).sum(axis=1) ** 2
        if errors.max() < tolerance**2:
            break
        chosen = np.sort(np.append(chosen, errors.argmax()))
    return chosen


def crossings(segments: Floats, stations: Floats) -> tuple[Ints, Floats]:
    """Where `segments` (m, 2, d) pass the ascending `stations` of their first coordinate.

    Returns each crossing's station (k,) and its point (k, d).
    """
    first, last = np.searchsorted(stations, np.sort(segments[:, :, 0], axis=1)).T
    which = runs(first, last - first)
    start, end = np.repeat(segments, last - first, axis=0).transpose(1, 0, 2)
    shares = (stations[which] - start[:, 0]) / (end - start)[:, 0]
    return which, start + shares[:, None] * (end - start)


def strung(vertices: Floats, edges: Ints, sharpest: float, shortest: float) -> list[Ints]:
    """The `edges` (m, 2) as chains of vertex numbers; a closed one ends with its first.

    A chain takes the straightest way on, and ends at a turn of over `sharpest` radians.
    Those shorter than `shortest` are left out.
    """
    if not len(edges):
        return []
    ends = edges.ravel()
    spans = vertices[edges[:, ::-1].ravel()] - vertices[ends]
    apart = 10.0 * ends[:, None]
    gaps, onward = cKDTree(np.hstack([apart, unit(spans)])).query(np.hstack([apart, -unit(spans)]))
    joined = (gaps < 2 * np.sin(sharpest / 2)) & (onward[onward] == np.arange(len(ends)))
    labels = components(len(edges), np.flatnonzero(joined) // 2, onward[joined] // 2).repeat(2)
    lengths = np.bincount(labels, np.linalg.norm(spans, axis=1)) / 2
    loose_first = np.argsort(joined, kind="stable")
    starts = loose_first[np.unique(labels[loose_first], return_index=True)[1]]
    following = np.where(joined, onward, -1).tolist()
    chains = []
    for start in starts[lengths >= shortest].tolist():
        path = [start]
        while (step := following[path[-1] ^ 1]) not in (-1, start):
            path.append(step)
        chains.append(ends[[*path, path[-1] ^ 1]])
    return chains
