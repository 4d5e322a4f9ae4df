"""Fits presets/ranking.json: `python -m shape_style.training.ranking [--add CORPUS ROOMS]`."""

import argparse
import json
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit
from scipy.stats import mannwhitneyu

from ...algorithm.geometry.arrays import Bools, Floats
from ...algorithm.search.merit import TERMS, WEIGHTS
from .grades import add_round, read_rows

PRIOR = np.equal(TERMS, "gain") * 4.0
"""Where the weights stay without evidence: the order of the style distance."""
SPRING = 1.0


def fitted(table: Floats, kept: Bools) -> Floats:
    """(terms + 1,) a logistic regression's weights for `table` (n, terms), then its constant."""

    def loss(weights: Floats) -> float:
        odds = (table @ weights[:-1] + weights[-1]) * (2 * kept - 1)
        return float(SPRING * ((weights[:-1] - PRIOR) ** 2).sum() - log_expit(odds).sum())

    return minimize(loss, np.append(PRIOR, 0)).x


def in_order(scores: Floats, kept: Bools) -> float:
    """How often a result that was kept scores over one that was not."""
    return mannwhitneyu(scores[kept], scores[~kept]).statistic / (kept.sum() * (~kept).sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--add", nargs=2, type=Path, metavar=("CORPUS", "ROOMS"))
    if graded := parser.parse_args().add:
        add_round(*graded)
    rows = read_rows()
    table = np.array([[float(row[name]) for name in TERMS] for row in rows])
    kept = np.array([row["grade"] == "keep" for row in rows])
    heroes, unseen = np.array([row["hero"] for row in rows]), np.zeros(len(rows))
    for own in (heroes == hero for hero in set(heroes)):
        unseen[own] = table[own] @ fitted(table[~own], kept[~own])[:-1]
    record = {
        "weights": dict(zip(TERMS, fitted(table, kept).round(3).tolist(), strict=False)),
        "grades, model-labelled": len(rows),
        "heroes": len(set(heroes)),
        "in order, for unseen heroes": round(in_order(unseen, kept), 3),
        "in order, by gain alone": round(in_order(table @ PRIOR, kept), 3),
    }
    WEIGHTS.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
    print(json.dumps(record))


if __name__ == "__main__":
    main()
