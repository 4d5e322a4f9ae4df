"""Fits presets/ranking.json: `python -m shape_style.training.ranking [--add CORPUS ROOMS]`."""

import argparse
import json
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from ...algorithm.geometry.arrays import Bools, Floats
from ...algorithm.search.merit import TERMS, WEIGHTS
from ..tables import read_rows
from .grades import GRADES, add_round

PRIOR = np.equal(TERMS, "gain") * 4.0
"""Where the weights stay without evidence: the order of the style distance."""
SPRING = 8.0


def fitted(table: Floats, kept: Bools, *models: np.ndarray) -> Floats:
    """(terms,) a logistic regression's weights for `table` (n, terms).

    Each of the `models` (n,), heroes and targets, has a constant of its own: some are simply
    harder, and the choice is always among one pair's results.
    """
    owners = np.hstack([each[:, None] == np.unique(each) for each in models])
    columns = np.c_[table, owners] * (2 * kept[:, None] - 1)
    prior = np.append(PRIOR, np.full(owners.shape[1], -(table @ PRIOR).mean() / len(models)))
    springs = np.where(np.arange(len(prior)) < len(PRIOR), SPRING, SPRING / 10)

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds, pull = columns @ weights, springs * (weights - prior)
        return pull @ (weights - prior) - log_expit(odds).sum(), 2 * pull - expit(-odds) @ columns

    return minimize(loss, prior, jac=True).x[: len(PRIOR)]


def in_order(scores: Floats, kept: Bools, heroes: np.ndarray) -> float:
    """How often a result that was kept scores over one of the same hero that was not."""
    pairs = (heroes[:, None] == heroes) & kept[:, None] & ~kept
    return float((np.sign(scores[:, None] - scores)[pairs].mean() + 1) / 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--add", nargs=2, type=Path, metavar=("CORPUS", "ROOMS"))
    if graded := parser.parse_args().add:
        add_round(*graded)
    rows = read_rows(GRADES)
    table = np.array([[float(row[name]) for name in TERMS] for row in rows])
    kept = np.array([row["grade"] == "keep" for row in rows])
    heroes, targets = (np.array([row[side] for row in rows]) for side in ("hero", "target"))
    unseen = np.zeros(len(rows))
    for own in (heroes == hero for hero in set(heroes)):
        unseen[own] = table[own] @ fitted(table[~own], kept[~own], heroes[~own], targets[~own])
    record = {
        "weights": dict(
            zip(TERMS, fitted(table, kept, heroes, targets).round(3).tolist(), strict=True)
        ),
        "grades, model-labelled": len(rows),
        "heroes": len(set(heroes)),
        "in order, for unseen heroes": round(in_order(unseen, kept, heroes), 3),
        "in order, by gain alone": round(in_order(table @ PRIOR, kept, heroes), 3),
    }
    WEIGHTS.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
    print(json.dumps(record))


if __name__ == "__main__":
    main()
