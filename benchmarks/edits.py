"""What each part of the method adds to a room's pieces, by switching it off.

Heroes and plain targets are drawn from a corpus's catalogue. Merit is the ranking's own estimate.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

import numpy as np
from shape_style.algorithm import Settings, Shape, analyze
from shape_style.algorithm.edits.edit import Edit
from shape_style.algorithm.measures import compatibility
from shape_style.algorithm.measures.parameters import find_preset
from shape_style.algorithm.pipeline.mix import Mix
from shape_style.algorithm.pipeline.pair import Pair
from shape_style.algorithm.search.merit import merit
from shape_style.algorithm.search.trials import Solution
from shape_style.cli.files import read_mesh
from shape_style.training.tables import read_rows

TARGETS = 6
EQ_8 = "change what one of its parts does"
WITHOUT: dict[str, Callable[[Edit], bool]] = {
    "Substitutions": lambda edit: edit.kind == "substitute",
    "Sections": lambda edit: edit.variant == "section",
    "Curves": lambda edit: edit.kind == "deform" and edit.variant != "section",
    "Additions": lambda edit: edit.kind == "add",
    "Removals": lambda edit: edit.kind == "remove",
}
STRENGTHS = (0, 0.25, 0.5, 0.75, 1)


def drawn(corpus: Path, seed: int, heroes: int) -> Iterator[tuple[Shape, Shape]]:
    models = read_rows(corpus / "catalogue.csv")
    chance = random.Random(seed)
    for hero in chance.sample([each for each in models if each["look"] == "hero"], heroes):
        plain = [e for e in models if e["look"] == "plain" and e["class"] != hero["class"]]
        exemplar = analyze(read_mesh(corpus / hero["file"]))
        for target in chance.sample(plain, TARGETS):
            yield exemplar, analyze(read_mesh(corpus / target["file"]))


def best(pair: Pair, strength: float = 0.75, off: Callable[[Edit], bool] | None = None) -> Solution:
    found, _ = pair.search(
        Settings(1, strength=strength), lambda *_: None, allowed=lambda e: not (off and off(e))
    )
    return found[0] if found else pair.trials.start


def shuffled_distances(*shapes_and_parameters: object) -> np.ndarray:
    """The same scores, each given to a random pair of elements."""
    scores = compatibility.element_distances(*shapes_and_parameters)
    return np.random.default_rng(0).permutation(scores.ravel()).reshape(scores.shape)


def variants(pair: Pair) -> Iterator[tuple[str, Solution]]:
    yield "Default", best(pair)
    yield from ((f"No {name.lower()}", best(pair, off=off)) for name, off in WITHOUT.items())
    yield from ((f"Strength {each}", best(pair, each)) for each in STRENGTHS if each != 0.75)
    with mock.patch("shape_style.algorithm.edits.candidates.element_distances", shuffled_distances):
        yield "Shuffled scores", best(Pair(pair.mix, pair.target, pair.preset))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--heroes", type=int, default=20)
    options = parser.parse_args()
    table, counts = defaultdict(list), Counter()
    for exemplar, target in drawn(options.corpus, options.seed, options.heroes):
        pair = Pair(Mix.of(exemplar), target, find_preset())
        found = dict(variants(pair))
        for name, each in found.items():
            borrows = any(edit.kind == "substitute" for edit in each.edits)
            differs = set(each.edits) != set(found["Default"].edits)
            table[name].append((differs, borrows, pair.trials.gain(each), merit(each, pair.trials)))
        verdicts = list(pair.trials.verdicts())
        counts.update(pairs=1, passed=verdicts.count(None), refused=verdicts.count(EQ_8))
    print("| | Differ | Have a substitution | Gain | Merit |\n|---|---|---|---|---|")
    for name, rows in table.items():
        differ, borrow, gain, odds = np.mean(rows, axis=0)
        print(f"| {name} | {differ:.0%} | {borrow:.0%} | {gain:.2f} | {odds:.2f} |")
    checked = counts["passed"] + counts["refused"]
    print(
        f"\n{counts['pairs']} pairs. Eq. 8 refused {counts['refused']} of {checked} sound trials."
    )


if __name__ == "__main__":
    main()
