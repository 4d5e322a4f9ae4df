"""Picking targets in the corpus: how the picks really rank, how long it takes, what it misses."""

import argparse
import random
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np
from shape_style.algorithm import Entry, Shape, analyze, pick
from shape_style.algorithm.measures.compatibility import similarities
from shape_style.algorithm.measures.parameters import find_preset
from shape_style.algorithm.pipeline.picking import trial
from shape_style.cli.library import file_entry
from shape_style.training.picking.pairs import held_out
from shape_style.training.tables import read_rows

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"
CATALOGUE = CORPUS / "catalogue.csv"
LIBRARY = 500
CLASSES = ("table", "cabinet")
TRIALS = 5


@cache
def entry(file: str) -> Entry:
    return file_entry(CORPUS / file)


@cache
def shape(model: Entry) -> Shape:
    return analyze(model.load())


@cache
def outcome(exemplar: Entry, target: Entry, preset: str | None) -> tuple[float, float]:
    """The gain and the merit. Any result is better than none."""
    gain, merit = trial(shape(exemplar), shape(target), find_preset(preset))
    return gain, -np.inf if merit is None else merit


def papers_pick(exemplar: Entry, library: list[Entry], preset: str | None) -> Entry:
    """By the sum in section 8."""
    source, parameters = shape(exemplar), find_preset(preset)

    def total(target: Entry) -> float:
        kernel = parameters.between(source.frame, shape(target).frame)
        return float(similarities(shape(target).graph, source.graph, kernel).max(axis=1).sum())

    return max(library, key=total)


def contest(
    exemplar: Entry, library: list[Entry], folder: Path, arguments: argparse.Namespace
) -> list[tuple[float, float, float]]:
    """Per way of picking: its gain, and the shares of others that its merit beats and equals."""
    preset = arguments.preset

    def gain(target: Entry) -> float:
        return outcome(exemplar, target, preset)[0]

    def merit(target: Entry) -> float:
        return outcome(exemplar, target, preset)[1]

    picks = pick(exemplar, library, folder, count=TRIALS, preset=preset).best
    best = [library[each.place] for each in picks]
    shuffled = random.Random(exemplar.key.split()[-1]).sample(library, len(library))
    figures = []
    for winner in (papers_pick(exemplar, library, preset), best[0], max(best, key=merit)):
        others = np.array(
            [merit(o) for o in [o for o in shuffled if o != winner][: arguments.others]]
        )
        beaten, tied = merit(winner) > others, merit(winner) == others
        figures.append((gain(winner), float(beaten.mean()), float(tied.mean())))
    return [*figures, (float(np.mean([gain(o) for o in shuffled[: arguments.others]])), 0, 0)]


def measure_gains(exemplars: list[Entry], folder: Path, arguments: argparse.Namespace) -> None:
    print(
        f"Real transfers: {len(exemplars)} exemplars, each pick against {arguments.others} others"
    )
    print(f"  {'Class':10}{'Picked by':24}{'Gain':>6}{'Beats':>7}{'(s.e.)':>8}{'Ties':>6}")
    ways = ("the paper's sum", "the score", f"the score and {TRIALS} trials")
    found = {}
    for label in CLASSES:
        library = [entry(row["file"]) for row in read_rows(CATALOGUE) if row["class"] == label]
        found[label] = [
            contest(each, [other for other in library if other.key != each.key], folder, arguments)
            for each in exemplars
        ]
    for label, contests in {**found, "both": np.mean(list(found.values()), axis=0)}.items():
        *means, chance = np.mean(contests, axis=0)
        errors = np.std(contests, axis=0, ddof=1)[:, 1] / np.sqrt(len(exemplars))
        for way, (gained, beats, ties), error in zip(ways, means, errors, strict=False):
            print(f"  {label:10}{way:24}{gained:6.0%}{beats:7.0%}{error:8.0%}{ties:6.0%}")
        print(f"  {label:10}{'chance':24}{chance[0]:6.0%}")


def measure_search(exemplars: list[Entry], folder: Path, arguments: argparse.Namespace) -> None:
    files = random.Random(0).sample([row["file"] for row in read_rows(CATALOGUE)], LIBRARY)
    started = time.process_time()
    pick(exemplars[0], [entry(file) for file in files], folder)
    print(f"Search among {LIBRARY} models; the first took {time.process_time() - started:.0f} s")
    tops: dict[bool, list[list[int]]] = {False: [], True: []}
    for exhaustive, found in tops.items():
        walls, busy, compared = [], [], []
        for exemplar in exemplars:
            pick(exemplar, [], folder)
            started, processor = time.perf_counter(), time.process_time()
            library = [file_entry(CORPUS / file) for file in files]
            picks = pick(exemplar, library, folder, preset=arguments.preset, exhaustive=exhaustive)
            walls.append(time.perf_counter() - started)
            busy.append(time.process_time() - processor)
            compared.append(picks.compared)
            found.append([each.place for each in picks.best[:3]])
        print(
            f"  {'Exhaustive' if exhaustive else 'Clustered'}: {np.median(compared):.0f} compared; "
            f"median {np.median(walls):.2f} s (CPU {np.median(busy):.2f}), "
            f"worst {max(walls):.2f} s (CPU {max(busy):.2f})"
        )
    missed = np.array(
        [np.isin(*each, invert=True) for each in zip(tops[True], tops[False], strict=True)]
    )
    print(
        f"  Clustering missed {missed.sum()} of the {missed.size} in a top three, in "
        f"{missed.any(axis=1).sum()} of {len(missed)} searches; {missed[:, 0].sum()} were the best"
    )


def main() -> None:
    measures = {"search": measure_search, "gains": measure_gains}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=measures)
    parser.add_argument("--preset")
    parser.add_argument("--others", type=int, default=10, help="sampled for each pick to beat")
    parser.add_argument("--cache", type=Path, help="default: a temporary folder")
    arguments = parser.parse_args()
    if not CORPUS.is_dir():
        parser.error("../shared/corpus is absent")
    exemplars = [entry(file) for file in held_out(CORPUS)]
    with tempfile.TemporaryDirectory() as scratch:
        for name in [arguments.only] if arguments.only else measures:
            measures[name](exemplars, arguments.cache or Path(scratch), arguments)


if __name__ == "__main__":
    main()
