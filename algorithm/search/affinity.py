"""Affinity propagation (Frey and Dueck 2007): clusters, and a representative of each."""

import numpy as np

from ..geometry.arrays import Floats, Ints

DAMPING = 0.7
MOST_ROUNDS = 200
STEADY_ROUNDS = 12


def representatives(similarity: Floats, preference: float) -> Ints:
    """(n,) the item that stands for each one, from how well (n, n) a column can stand for a row.

    `preference` is what an item gains by standing for itself: the higher, the more clusters.
    """
    count = len(similarity)
    table = np.array(similarity, np.float32)
    np.fill_diagonal(table, preference)
    # Twins would send each other the same messages for ever, and neither would win.
    table += 1e-4 * np.ptp(table) * np.random.default_rng(0).random(table.shape, np.float32)
    leaders = _leaders(table) if count > 1 else np.arange(count)
    chosen = leaders[similarity[:, leaders].argmax(axis=1)]
    chosen[leaders] = leaders
    return chosen


def _leaders(table: Floats) -> Ints:
    responsibility, availability = np.zeros_like(table), np.zeros_like(table)
    leading, steady = np.zeros(len(table), bool), 0
    for _ in range(MOST_ROUNDS):
        responsibility += (1 - DAMPING) * (_responsibility(table, availability) - responsibility)
        availability += (1 - DAMPING) * (_availability(responsibility) - availability)
        evidence = responsibility.diagonal() + availability.diagonal()
        steady = steady + 1 if leading.any() and ((evidence > 0) == leading).all() else 0
        leading = evidence > 0
        if steady == STEADY_ROUNDS:
            break
    return np.union1d(np.flatnonzero(leading), evidence.argmax())


def _responsibility(table: Floats, availability: Floats) -> Floats:
    """How much better each column suits a row than the best other column does."""
    offers, rows = table + availability, np.arange(len(table))
    best = offers.argmax(axis=1)
    found = table - offers[rows, best][:, None]
    offers[rows, best] = -np.inf
    found[rows, best] = table[rows, best] - offers.max(axis=1)
    return found


def _availability(responsibility: Floats) -> Floats:
    """How much support each column has from the other rows."""
    support = np.maximum(responsibility, 0)
    np.fill_diagonal(support, responsibility.diagonal())
    others = support.sum(axis=0) - support
    found = np.minimum(others, 0)
    np.fill_diagonal(found, others.diagonal())
    return found
