"""The candidates for one aspect of a result, such as its legs, and putting one in."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...assembly.assembly import Change, warped
from ...assembly.refusal import DISTORTED, TAKEN, Refusal
from ...edits.aspects import aspects_of
from ...edits.squeeze import Squeeze
from ...geometry.mesh import Mesh, join
from ...parts.aspects import ASPECTS, FINISH, WHOLE
from ...search.offers import best_offer, offers
from ...search.trials import Solution
from ..building import step_of
from ..results import EDIT_KINDS, Progress, Settings
from .locating import locator
from .marks import FINISH_STEP, Step
from .replaying import Replay, edit_of
from .views import Candidate

Failures = list[tuple[Step, str]]


def swapped(replay: Replay, aspect: str, steps: Sequence[Step]) -> tuple[Replay, Failures]:
    """With `steps` in place of those that they clash with; with none, the target's own aspect.

    Also the other steps that can no longer be made. Raises `Refusal` if none of these can.
    """
    others, start = _opened(replay, aspect), Replay.start(replay.marked)
    if not steps or aspect == FINISH:
        return start.then_all([*(each for each in others if each.aspect != aspect), *steps])
    edits = [edit_of(replay.marked.pair, each) for each in steps]
    others = [each for each in others if each.edit not in {step.edit for step in steps}]
    later = [_phase(each) > _phase(steps[0]) for each in others]
    place, before, lost = [*later, True].index(True), start, []
    for each in others[:place]:
        after, failed = before.then_all([each])
        lost += failed
        if all(edit.is_open(after.fitted.assembly) for edit in edits):
            before = after
    made, failed = before.then_all(steps)
    if len(failed) == len(steps):
        raise Refusal(failed[0][1])
    made, failed = made.then_all(others[place:])
    return made, [(step, why) for step, why in lost + failed if why != TAKEN]


def candidates(replay: Replay, aspect: str, settings: Settings, tell: Progress) -> list[Candidate]:
    """The target's own, then the sound ones by gain, and then the refused."""
    pair = replay.marked.pair
    if aspect == FINISH:
        givers = (n for n, each in enumerate(pair.mix.exemplars) if not each.is_loose_part)
        places = dict.fromkeys(pair.mix.exemplars.index(pair.mix.exemplars[n]) for n in givers)
        return [Candidate(()), *(Candidate((replace(FINISH_STEP, exemplar=n),)) for n in places)]
    offered = offers(filter(replay.marked.allows, pair.candidates), aspect, pair.target)
    own, found = swapped(replay, aspect, ())[0], []
    for number, offer in enumerate(offered):
        tell("Trying parts", number / len(offered))
        with suppress(Refusal):
            steps = [step_of(pair.mix, pair.target, edit, "") for edit in offer]
            found.append(_candidate(swapped(replay, aspect, steps)[0], steps, own, settings))
    found.sort(key=lambda each: (bool(each.refusal), -each.gain))
    outgoing = (pair.target.elements[n] for offer in offered for n in offer[0].outgoing)
    largest = max(outgoing, key=lambda each: each.area, default=pair.target.elements[0])
    return [Candidate((), _plain(largest.sketch)), *found]


def most_like(replay: Replay, step: Step, found: Sequence[Candidate]) -> Candidate | None:
    """The candidate that brings the part that `step` brings to another piece, if any does.

    It may bring a twin of it, some of it or more, and in another way. Sound ones come first.
    """
    exemplar = replay.marked.pair.mix.exemplars[step.exemplar]

    def shared(other: Step) -> float:
        if not (step.incoming and other.incoming):
            return float(step.kind == other.kind)
        one, two = (
            locator(exemplar).index(part, each.jobs[1])
            for part, each in ((step.incoming, step), (other.incoming, other))
        )
        if one is None or two is None:
            return 0.0
        twins = np.ix_(*(exemplar.members(exemplar.groups[index]) for index in (one, two)))
        inside, around = exemplar.overlap[twins].max(), exemplar.overlap.T[twins].max()
        return 1 + min(inside, around) if max(inside, around) > 0.9 else 0.0

    def rank(each: Candidate) -> tuple[bool, bool, float]:
        return not each.refusal, each.steps[0].kind == step.kind, shared(each.steps[0])

    own = (each for each in found if each.steps and each.steps[0].exemplar == step.exemplar)
    return max((each for each in own if shared(each.steps[0])), key=rank, default=None)


def _phase(step: Step) -> int:
    return EDIT_KINDS.index(step.kind)


def _opened(replay: Replay, aspect: str) -> list[Step]:
    """The steps, with one that brings this aspect along with others taken apart: the rest of a
    whole frame then comes part by part from the same exemplar, as far as that is sound."""
    steps = list(replay.steps)
    for whole in (e for e in replay.steps if e.shapes and aspect in e.aspects[1:]):
        place = steps.index(whole)
        before = Replay.start(replay.marked).then_all(steps[:place])[0]
        steps[place : place + 1] = _in_parts(before, whole, aspect)
    return steps


def _in_parts(before: Replay, whole: Step, but: str) -> Iterator[Step]:
    marked, solution = before.marked, before.fitted
    pair, exemplar = marked.pair, marked.pair.mix.exemplars[whole.exemplar]
    edits = [
        each
        for each in filter(marked.allows, pair.edits)
        if each.exemplar is exemplar and each.kind == "substitute"
        if but not in aspects_of(each, pair.target)
    ]
    for aspect in (each for each in ASPECTS if each in whole.aspects and each != WHOLE):
        found = best_offer(pair.trials, solution, offers(edits, aspect, pair.target), marked.veto)
        solution = found if isinstance(found, Solution) else solution
    for edit in solution.edits[len(before.fitted.edits) :]:
        yield step_of(pair.mix, pair.target, edit, "")


def _candidate(made: Replay, steps: Sequence[Step], own: Replay, settings: Settings) -> Candidate:
    pair, fitted, wanted = made.marked.pair, made.fitted, {each.edit for each in steps}
    places = [n for n, index in enumerate(made.places) if made.steps[index].edit in wanted]
    refusal = pair.objection(fitted, settings, len(fitted.edits))
    if not refusal and made.objection and made.objection != own.objection:
        refusal = made.objection
    if not refusal and any(isinstance(fitted.edits[place], Squeeze) for place in places):
        refusal = DISTORTED
    return Candidate(
        tuple(made.steps[made.places[place]] for place in places),
        _picture(fitted.assembly.changes[places[0]]),
        pair.trials.gain(fitted) - pair.trials.gain(own.fitted),
        refusal and f"It would {refusal}.",
    )


def _picture(change: Change) -> Mesh | None:
    """What it brings, or reshapes. Of small parts, one shows more than all of them would."""
    if change.likeness:
        return _plain(warped(change.likeness.own.sketch, change.adaptations))
    if not change.pieces:
        return None
    shown = change.pieces[: 1 if change.pieces[0].element.is_fitting else None]
    return _plain(join([each.sketch for each in shown]))


def _plain(sketch: Mesh) -> Mesh:
    return Mesh(sketch.vertices, sketch.corners, sketch.face_sizes, 0 * sketch.face_sizes)
