"""What learning achieves on sets and artists that it did not see, and what it costs."""

import argparse
import csv
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from shape_style.algorithm import Shape, analyze
from shape_style.algorithm.geometry.topology import components
from shape_style.algorithm.learning import kernels
from shape_style.algorithm.learning.curve_triplets import mine_curves
from shape_style.algorithm.learning.curve_weights import fit_curves, joined
from shape_style.algorithm.learning.fitting import Fit, cross_validated_fit
from shape_style.algorithm.learning.likelihood import Likelihood
from shape_style.algorithm.learning.style_weights import style_triplets
from shape_style.algorithm.learning.training import mine_sets, train
from shape_style.algorithm.measures.compatibility import similarities
from shape_style.algorithm.measures.curve_kernel import curve_distances
from shape_style.algorithm.measures.parameters import KernelParameters, Preset, find_preset
from shape_style.algorithm.measures.style import StyleMeasure
from shape_style.algorithm.measures.style_features import StyleFeatures
from shape_style.algorithm.parts.frame import Frame
from shape_style.cli.files import read_mesh

FOLDS = 3
LONERS = 70
"""Models of no set, which serve as strangers."""
UNTRAINED = find_preset("untrained")

Row = dict[str, str]
KernelChoice = Callable[[Frame, Frame], KernelParameters]
Case = tuple[str, str, bool]
"""A figure, the variant that it is for, and whether one case counts toward it."""


class Corpus:
    def __init__(self, folder: Path) -> None:
        with (folder / "catalogue.csv").open(encoding="utf-8") as file:
            catalogue = list(csv.DictReader(file))
        self.artists: dict[Shape, set[str]] = {}
        self.sets: dict[str, list[Shape]] = defaultdict(list)
        for row in catalogue:
            if row["set"]:
                self.sets[row["set"]].append(self._analyzed(folder, row))
        others = [row for row in catalogue if not row["set"] and row["category"] != "other"]
        few = others[:: max(len(others) // LONERS, 1)]
        self.loners = {row["file"]: self._analyzed(folder, row) for row in few}
        self.evidence = mine_sets(self.sets, quiet)

    def _analyzed(self, folder: Path, row: Row) -> Shape:
        shape = analyze(read_mesh(folder / row["file"]))
        self.artists[shape] = set(row["author"].split(" & "))
        return shape

    def artists_in(self, shapes: Iterable[Shape]) -> set[str]:
        return {artist for shape in shapes for artist in self.artists[shape]}

    def trained_without(self, artists: set[str]) -> Preset:
        sets = {name: s for name, s in self.sets.items() if not self.artists_in(s) & artists}
        return train(sets, quiet)

    def folds(self) -> list[dict[str, list[Shape]]]:
        """Sets that share an artist are in one fold."""
        names, artists = list(self.sets), [self.artists_in(each) for each in self.sets.values()]
        shared = np.array([[bool(one & other) for one in artists] for other in artists])
        circles = components(len(names), *np.nonzero(shared))
        folds: list[dict[str, list[Shape]]] = [{} for _ in range(FOLDS)]
        for circle in np.argsort(-np.bincount(circles), kind="stable"):
            members = (names[each] for each in np.flatnonzero(circles == circle))
            min(folds, key=len).update({name: self.sets[name] for name in members})
        return folds


def quiet(stage: str, done: float) -> None:
    pass


def variants(preset: Preset) -> dict[str, KernelChoice]:
    nodes_only = np.eye(len(preset.kernel.walk_weights))[0]
    return {
        "learned": preset.between,
        "general only": lambda *frames: preset.kernel,
        "no walks": lambda *frames: replace(preset.between(*frames), walk_weights=nodes_only),
        "untrained": UNTRAINED.between,
    }


def mined_cases(corpus: Corpus, fold: Iterable[str], preset: Preset) -> Iterator[Case]:
    for each in (each for name in fold for each in corpus.evidence.get(name, ())):
        for variant, choose in variants(preset).items():
            kernel = choose(each.one.frame, each.other.frame)
            table = similarities(each.one.graph, each.other.graph, kernel)
            for matched, other in table[each.triplets[..., 0], each.triplets[..., 1]]:
                yield "mined triplets", variant, matched > other


def style_cases(corpus: Corpus, fold: dict[str, list[Shape]], preset: Preset) -> Iterator[Case]:
    """Strangers are from the fold's other sets, or are loners by unseen artists."""
    seen = corpus.artists_in(s for name in corpus.sets.keys() - fold for s in corpus.sets[name])
    loners = {name: [s] for name, s in corpus.loners.items() if not corpus.artists[s] & seen}
    looks = cache(StyleFeatures)
    for one, kin, stranger in style_triplets(fold | loners):
        for variant, style in (("learned", preset.style), ("untrained", UNTRAINED.style)):
            near, far = (
                StyleMeasure(looks(one), looks(s), style).distance for s in (kin, stranger)
            )
            yield "style triplets", variant, near < far
            if corpus.artists[one] & corpus.artists[stranger]:
                yield "  those of one artist", variant, near < far


def report(title: str, cases: Iterable[Case]) -> None:
    tallies: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for figure, variant, right in cases:
        tallies[figure][variant].append(right)
    print(title)
    for figure, by_variant in tallies.items():
        shares = "  ".join(f"{name} {np.mean(each):.1%}" for name, each in by_variant.items())
        print(f"  {figure:26}{len(by_variant['learned']):6} cases  {shares}", flush=True)


def triplets(corpus: Corpus) -> None:
    cases: list[Case] = []
    for fold in corpus.folds():
        preset = corpus.trained_without(
            corpus.artists_in(s for each in fold.values() for s in each)
        )
        cases += [*mined_cases(corpus, fold, preset), *style_cases(corpus, fold, preset)]
    report(f"Triplets, in {FOLDS} folds by artist", cases)


def curves(corpus: Corpus) -> None:
    """Elements are compared by the untrained kernel, which has seen no set."""
    found = {name: mine_curves(some, UNTRAINED.kernel) for name, some in corpus.evidence.items()}
    found = {name: each for name, each in found.items() if each.count}
    cases: list[Case] = []
    for fold in corpus.folds():
        learned = fit_curves([found[name] for name in found if name not in fold], UNTRAINED.curves)
        unseen = joined([found[name] for name in fold if name in found])
        for variant, kernel in (("learned", learned), ("untrained", UNTRAINED.curves)):
            table = curve_distances(unseen.elements.ravel(), unseen.squares.reshape(4, -1), kernel)
            for matched, other in table.reshape(-1, 2):
                cases.append(("in the right order", variant, matched < other))
                cases.append(("matches admitted", variant, matched < kernel.threshold))
                cases.append(("random curves admitted", variant, other < kernel.threshold))
    report(f"Triplets of curves, in {FOLDS} folds by artist", cases)


def class_pair(corpus: Corpus) -> None:
    pairs = [(s, own) for s, _, own in kernels.special_scopes(corpus.evidence) if "+" in s]
    scope, own = max(pairs, key=lambda pair: kernels.pair_count(pair[1]))
    start, folds = time.process_time(), kernels.assign_folds(own)
    sets = {Likelihood(own[name]): folds[name] for name in own}
    cross_validated_fit(sets, Fit.untrained(UNTRAINED.kernel), kernels.GENERAL_PULL, lambda: None)
    print(
        f"Fitting {scope} ({kernels.pair_count(own)} matched pairs) from the untrained kernel, "
        f"with cross-validation: {time.process_time() - start:.1f} s of CPU"
    )


def whole_command(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        command = ["-m", "shape_style.cli.main", "learn", folder, "-o", Path(scratch, "all.json")]
        start = time.perf_counter()
        subprocess.run([sys.executable, *command], check=True, stdout=subprocess.DEVNULL)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"shape-style learn: {time.perf_counter() - start:.0f} s, "
        f"{used.ru_utime + used.ru_stime:.0f} s of CPU, {used.ru_maxrss / 1024:.0f} MB at the most"
    )


def main() -> None:
    parts = {"triplets": triplets, "curves": curves, "pair": class_pair}
    everything = ["command", *parts]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with catalogue.csv and its models")
    parser.add_argument("--only", nargs="+", choices=everything, default=everything)
    options = parser.parse_args()
    if "command" in options.only:
        whole_command(options.corpus)
    chosen = [part for name, part in parts.items() if name in options.only]
    if chosen:
        corpus = Corpus(options.corpus)
        for part in chosen:
            part(corpus)


if __name__ == "__main__":
    main()
