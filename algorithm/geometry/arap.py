"""As-rigid-as-possible deformation of a graph (Sorkine and Alexa 2007)."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from .arrays import Bools, Floats, Ints, sum_by

ROUNDS = 4


def arap(rest: Floats, links: Ints, held: Bools, goals: Floats, rounds: int = ROUNDS) -> Floats:
    """(n, 3) the nodes at `rest`, joined by `links` (m, 2), once those `held` are at `goals`.

    Each round finds the turn that suits each node's links best, then the places that suit those.
    """
    start, end = links.T
    spans = rest[end] - rest[start]
    weights = 1 / np.linalg.norm(spans, axis=1)
    rows = np.arange(len(links)).repeat(2)
    differences = sparse.csc_matrix((np.tile([-1.0, 1], len(links)), (rows, links.ravel())))
    free = differences[:, ~held].T @ sparse.diags(weights)
    solver = splu((free @ differences[:, ~held]).tocsc())
    fixed = differences[:, held] @ goals
    places, wanted = rest.copy(), spans
    places[held] = goals
    for _ in range(rounds):
        places[~held] = solver.solve(free @ (wanted - fixed))
        products = np.einsum("m,mi,mj->mij", weights, places[end] - places[start], spans)
        turns = _nearest_turns(sum_by(links.ravel(), products.reshape(-1, 9)[rows], len(rest)))
        wanted = np.einsum("mij,mj->mi", turns[start] + turns[end], spans) / 2
    return places


def _nearest_turns(matrices: Floats) -> Floats:
    left, _, right = np.linalg.svd(matrices.reshape(-1, 3, 3))
    left[:, :, 2] *= np.linalg.det(left @ right)[:, None]
    return left @ right
