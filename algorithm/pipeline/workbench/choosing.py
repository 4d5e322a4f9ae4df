"""Which edits could come next, tried as the search would try them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...assembly.assembly import Assembly
from ...assembly.finishing.locks import faces_on
from ...assembly.refusal import Refusal
from ...edits.edit import Edit
from ...geometry.arrays import Bools
from ...parts.naming import name_of
from ...parts.shape import Shape
from ...search.tabu import FIRST_TRIES
from ...search.trials import LEAST_IMPROVEMENT, Solution
from ..building import step_of
from ..results import Progress, Settings
from .marked import MarkedPair
from .segmenting import painted
from .views import Choice, Choices

VERBS = {"substitute": "Replace", "deform": "Reshape", "add": "Add", "remove": "Remove"}
LATER_TRIES = 8
MOST_CHOICES = 8
MOST_ALIKE = 2
"""Of the edits that have the same words, so that other kinds of change are listed too."""

Outcomes = dict[Edit, Solution | str]
"""The solution that each edit leads to, or why it is refused."""


def outcomes(marked: MarkedPair, seed: Solution, settings: Settings, tell: Progress) -> Outcomes:
    def veto(solution: Solution) -> str | None:
        return marked.pair.objection(solution, settings, len(seed.edits)) or marked.veto(solution)

    found: Outcomes = {}
    edits = _hopeful(marked, seed, settings, tell)
    for number, edit in enumerate(edits):
        tell("Trying edits", number / len(edits))
        try:
            found[edit] = marked.obstacle(edit) or marked.pair.trials.improved(seed, edit, veto)
        except Refusal as refusal:
            found[edit] = str(refusal)
    return found


def by_gain(found: Outcomes) -> list[Solution]:
    solutions = (each for each in found.values() if isinstance(each, Solution))
    return sorted(solutions, key=lambda each: each.distance)


def choices(marked: MarkedPair, seed: Solution, found: Outcomes) -> Choices:
    pair = marked.pair
    accepted = tuple(_accepted(marked, seed, by_gain(found)))
    refused = {
        (step.words, reason): Choice(step, refusal=f"The result would {reason}.")
        for edit, reason in reversed(found.items())
        if isinstance(reason, str)
        and (step := step_of(pair.mix, pair.target, edit, _words(edit, pair.target)))
    }
    nothing = "No further edit" if seed.edits else "No edit"
    reason = f"{nothing} would bring the target closer in style and keep it sound."
    sketch = seed.assembly.sketch
    present = painted(pair.target, sketch, np.zeros(sketch.face_count, dtype=bool))
    return Choices(accepted, (*reversed(refused.values()),), present, None if accepted else reason)


def _accepted(marked: MarkedPair, seed: Solution, solutions: list[Solution]) -> Iterator[Choice]:
    pair = marked.pair
    said: list[str] = []
    for solution in solutions:
        words = solution.assembly.changes[-1].words
        step = step_of(pair.mix, pair.target, solution.edits[-1], words)
        if len(said) < MOST_CHOICES and (alike := said.count(step.words)) < MOST_ALIKE:
            said.append(step.words)
            after = solution.assembly
            yield Choice(
                replace(step, words=f"{step.words} (2)") if alike else step,
                pair.trials.gain(solution) - pair.trials.gain(seed),
                painted(pair.target, after.sketch, _new_faces(seed.assembly, after)),
            )


def _words(edit: Edit, target: Shape) -> str:
    """For one that has not been made, and so has no words of its own."""
    if not edit.outgoing and edit.incoming is not None:
        return f"Add {name_of(edit.exemplar, edit.exemplar.elements[edit.incoming])}"
    own = target.elements[edit.outgoing[0]]
    return f"{VERBS[edit.kind]} {name_of(target, own, len(edit.outgoing))}"


def _new_faces(before: Assembly, after: Assembly) -> Bools:
    """(F,) of the sketch: the pieces that came, or if none did, whatever has moved."""
    count = after.sketch.face_count
    if came := sum(piece.sketch.face_count for piece in after.changes[-1].pieces):
        return np.arange(count) >= count - came
    return ~faces_on(before.caster, after.sketch)


def _hopeful(marked: MarkedPair, seed: Solution, settings: Settings, tell: Progress) -> list[Edit]:
    """The most promising. What an edit gained on the untouched target is its promise later."""
    pair = marked.pair
    expected = {
        edit: edit.promise
        for edit in pair.edits
        if edit.kind in settings.edits and pair.mix.allows(edit, pair.target)
    }
    if seed.edits:
        start = pair.trials.start
        expected = {edit: promise / 4 for edit, promise in expected.items()}
        for edit, first in outcomes(marked, start, settings, tell).items():
            if marked.allows(edit):
                expected[edit] = 0 if isinstance(first, str) else start.distance - first.distance
    ranked = sorted(expected, key=expected.__getitem__, reverse=True)
    edits = [e for e in ranked if expected[e] > LEAST_IMPROVEMENT / 2 and e.is_open(seed.assembly)]
    # Those that the marks rule out cost nothing, and take no other's turn.
    turns = np.cumsum([marked.allows(edit) for edit in edits])
    return edits[: np.searchsorted(turns, LATER_TRIES if seed.edits else FIRST_TRIES) + 1]
