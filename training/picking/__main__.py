"""Fits presets/picking.npz to real transfers: `python -m shape_style.training.picking CORPUS`."""

import argparse
import json
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from scipy.stats import zscore
from tqdm import tqdm

from ...algorithm import Shape, analyze
from ...algorithm.geometry.arrays import Bools, Floats, Ints
from ...algorithm.measures.parameters import find_preset
from ...algorithm.pipeline.picking import trial
from ...algorithm.search.forecast import WEIGHTS, Forecast
from ...algorithm.search.prospects import Prospects
from ...algorithm.search.summary import Summary, summarize
from ...cli.files import read_mesh
from ..tables import read_rows
from .fitting import fitted
from .pairs import Contest, contests

FOLDS = 5
FAVORITES, FAVORED = 3, ("table", "cabinet")
"""How many of a first fit's picks in these classes are tried too. Its worst mistakes are there."""


@cache
def analyzed(path: Path) -> tuple[Shape, Summary]:
    shape = analyze(read_mesh(path))
    return shape, summarize(shape)


@cache
def prospects(exemplar: Path) -> Prospects:
    return Prospects(analyzed(exemplar)[1], find_preset())


@cache
def measured(exemplar: Path, target: Path) -> tuple[Floats, float]:
    """A pair's rehearsal, and the merit of its best result, or 0 if that is more."""
    seen, (shape, summary) = prospects(exemplar), analyzed(target)
    _, merit = trial(analyzed(exemplar)[0], shape, seen.preset)
    return seen.rehearsal(summary), max(merit or 0, 0)


class Transfers:
    """Those of each contest's targets, and of any others that are `added` to it."""

    def __init__(self, corpus: Path, drawn: list[Contest], added: list[list[str]]) -> None:
        self.corpus, self.drawn = corpus, drawn
        pairs = [
            (number, contest.exemplar, target, target in contest.targets)
            for number, contest in enumerate(drawn)
            for target in dict.fromkeys(contest.targets + added[number])
        ]
        self.contests, exemplars, targets, self.random = map(np.array, zip(*pairs, strict=True))
        self.files = {*exemplars, *targets}
        self.exemplars, self.targets = (
            np.unique(each, return_inverse=True)[1] for each in (exemplars, targets)
        )
        found = [measured(corpus / e, corpus / t) for _, e, t, _ in tqdm(pairs, disable=None)]
        self.rehearsals, self.merits = map(np.array, zip(*found, strict=True))
        self.rivals = (self.contests[:, None] == self.contests) & self.random
        leads = np.sign(self.merits[:, None] - self.merits)
        # By merit alone, the failures would swamp the fit.
        self.standings = (zscore(self.merits) + zscore(leads.mean(axis=1, where=self.rivals))) / 2

    def fitted(self, among: Bools | slice = slice(None)) -> Forecast:
        return fitted(self.rehearsals[among], self.standings[among], self.exemplars[among])

    def folds(self, *models: Ints) -> Iterator[tuple[Bools, Forecast]]:
        """Each fold's transfers, and a fit to those that have none of its `models` (n,)."""
        table = np.transpose(models) % FOLDS
        for fold in product(range(FOLDS), repeat=len(models)):
            yield (table == fold).all(axis=1), self.fitted((table != fold).all(axis=1))

    def favorites(self) -> list[list[str]]:
        """By contest, the picks from its whole pool, of a fit that has not seen its exemplar."""
        found: list[list[str]] = [[] for _ in self.drawn]
        for own, forecast in self.folds(self.exemplars):
            for number in np.unique(self.contests[own]):
                exemplar, name, pool, _ = self.drawn[number]
                if name in FAVORED:
                    outline = prospects(self.corpus / exemplar).outline
                    outlines = [outline(analyzed(self.corpus / file)[1]) for file in pool]
                    order = np.argsort(-forecast.standings(np.array(outlines)), kind="stable")
                    found[number] = [pool[place] for place in order[:FAVORITES]]
        return found

    def in_order(self, *unseen: Ints) -> dict[str, float]:
        """By pool, how often the better of two random targets has the higher score."""
        scores = np.zeros(len(self.merits))
        for own, forecast in self.folds(*unseen):
            scores[own] = forecast.standings(self.rehearsals[own])
        better, worse = np.nonzero(
            self.rivals & self.rivals.T & (self.merits[:, None] > self.merits)
        )
        names = np.array([each.name for each in self.drawn])[self.contests[better]]
        right = scores[better] > scores[worse]
        return {name: right[names == name].mean().round(3) for name in np.unique(names)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    drawn = contests(corpus)
    first = Transfers(corpus, drawn, [[] for _ in drawn])
    made = Transfers(corpus, drawn, first.favorites())
    np.savez_compressed(WEIGHTS, **vars(made.fitted()))
    record = {
        "transfers": len(made.merits),
        "exemplars": len(set(made.exemplars)),
        "in order, for unseen exemplars": made.in_order(made.exemplars),
        "in order, for unseen exemplars and targets": made.in_order(made.exemplars, made.targets),
    }
    print(json.dumps(record))
    used = (row for row in read_rows(corpus / "catalogue.csv") if row["file"] in made.files)
    record["credits"] = sorted({f"{row['author']} ({row['licence']})" for row in used})
    WEIGHTS.with_suffix(".json").write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
