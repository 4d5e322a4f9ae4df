"""The forecast's two halves: a Gaussian process, and extremely randomized trees."""

import numpy as np
from scipy.linalg import solve

from ...algorithm.geometry.arrays import Floats, Ints
from ...algorithm.search.forecast import DEPTH, NODE, TREES, Forecast, likeness, standardized

NOISE, OWN_LEVEL = 0.3, 0.2
"""Variances: of what no rehearsal shows, and of what all of an exemplar's transfers share."""
TRIES, LEAF = 24, 3
"""How many random cuts each node tries, and the fewest transfers that it leaves on a side."""


def fitted(rehearsals: Floats, wanted: Floats, exemplars: Ints) -> Forecast:
    """To `rehearsals` (n, d), by the standing (n,) and the exemplar (n,) of each."""
    means, spreads = rehearsals.mean(axis=0), rehearsals.std(axis=0) + 1e-6
    # Rounded, they take less room.
    known = standardized(rehearsals, means, spreads).astype(np.float16).astype(np.float32)
    table = likeness(known.astype(float), known.astype(float))
    table += OWN_LEVEL * (exemplars[:, None] == exemplars) + NOISE * np.eye(len(known))
    weights = solve(table, wanted, assume_a="pos")
    return Forecast(means, spreads, known, weights, _forest(known, wanted.astype(np.float32)))


def _forest(points: Floats, wanted: Floats) -> np.ndarray:
    """All trees grow together, level by level. `rows` are the points, in order of their nodes."""
    levels: list[np.ndarray] = []
    rows, sizes = np.tile(np.arange(len(points)), TREES), np.full(TREES, len(points))
    random, first = np.random.default_rng(0), 0
    while len(rows):
        level = _level(points[rows], wanted[rows], sizes, random)
        if len(levels) == DEPTH:
            level["cut"] = np.inf
        split, own = np.isfinite(level["cut"]), first + np.arange(len(level))
        first += len(level)
        level["child"] = np.where(split, first + 2 * (split.cumsum() - 1), own)
        levels.append(level)
        nodes = level.repeat(sizes)
        places = nodes["child"] + (points[rows, nodes["column"]] > nodes["cut"]) - first
        order = np.argsort(places, kind="stable")[(places < 0).sum() :]
        rows, sizes = rows[order], np.bincount(places[order])
    return np.concatenate(levels)


def _level(points: Floats, wanted: Floats, sizes: Ints, random: np.random.Generator) -> np.ndarray:
    """A `NODE` for each run of `sizes` points, with the cut that takes most off its variance."""
    level, starts = np.zeros(len(sizes), NODE), sizes.cumsum() - sizes
    columns = random.integers(points.shape[1], size=(len(sizes), TRIES))
    values = np.take_along_axis(points, columns.repeat(sizes, axis=0), axis=1)
    low, high = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
    cuts = random.uniform(low, high).astype(np.float16).astype(np.float32)
    above = (values > cuts.repeat(sizes, axis=0)).astype(np.float32)
    level["value"] = means = np.add.reduceat(wanted, starts) / sizes
    sums = np.add.reduceat(above * (wanted - means.repeat(sizes))[:, None], starts)
    upper = np.add.reduceat(above, starts)
    lower = sizes[:, None] - upper
    worth = sums**2 / (upper * lower).clip(1) * (np.minimum(upper, lower) >= LEAF)
    best = np.arange(len(sizes)), worth.argmax(axis=1)
    level["column"], level["cut"] = columns[best], np.where(worth[best] > 0, cuts[best], np.inf)
    return level
