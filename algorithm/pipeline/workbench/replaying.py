"""From saved steps to the edits of the present analysis, and back."""

from dataclasses import replace
from functools import lru_cache

from ...assembly.refusal import Refusal
from ...edits.candidates import forced
from ...edits.edit import Edit
from ...edits.squeeze import Squeeze
from ...edits.substitute import Substitution
from ...parts.naming import name_of
from ...search.trials import Solution, Trials
from ..pair import Pair
from .locating import locator
from .marks import Step

VERBS = {"substitute": "Replace", "deform": "Reshape", "add": "Add", "remove": "Remove"}


def step_of(pair: Pair, edit: Edit, made: Solution | None = None) -> Step:
    """`made` is the solution that `edit` led to, which knows best what to call it."""
    outgoing = tuple(map(locator(pair.target).part, edit.outgoing))
    incoming = None if edit.incoming is None else locator(pair.exemplar).part(edit.incoming)
    words = made.assembly.changes[-1].words if made else _words(pair, edit)
    plain = edit.swap if isinstance(edit, Squeeze) else edit
    thickness = plain.thickness if isinstance(plain, Substitution) else 1.0
    return Step(outgoing, incoming, edit.kind, edit.variant, thickness, words)


def edit_of(pair: Pair, step: Step) -> Edit:
    """A substitution need not be one that the search would try. Raises `Refusal`."""
    outgoing = [locator(pair.target).index(part) for part in step.outgoing]
    incoming = locator(pair.exemplar).index(step.incoming) if step.incoming else None
    if None in outgoing or (step.incoming and incoming is None):
        raise Refusal("need a part that has been corrected away")
    wanted = step.kind, step.variant, set(outgoing), incoming
    edit = next((each for each in pair.edits if _identity(each) == wanted), None)
    if edit is None and step.kind == "substitute" and outgoing and incoming is not None:
        asked = forced(pair.trials.style, tuple(index or 0 for index in outgoing), incoming)
        edit = next((each for each in pair.edits if _identity(each) == _identity(asked)), asked)
    if edit is None:
        raise Refusal("need an edit that these models no longer allow")
    return replace(edit, thickness=step.thickness) if isinstance(edit, Substitution) else edit


@lru_cache(maxsize=8)
def insisted(trials: Trials, seed: Solution, edit: Edit) -> tuple[Solution, str | None]:
    """`seed` with `edit`, good or bad, and what speaks against it. Raises `Refusal`."""
    if not edit.is_open(seed.assembly):
        raise Refusal("change what an earlier step has changed")
    try:
        return trials.improved(seed, edit), None
    except Refusal:
        pass
    try:
        solution, misfit = trials.made(seed, edit), None
    except Refusal:
        if not isinstance(edit, Substitution):
            raise
        solution, misfit = trials.made(seed, Squeeze(edit)), "have parts squeezed out of shape"
    return solution, trials.guard.objection(solution.assembly) or misfit


def _identity(edit: Edit) -> tuple[object, ...]:
    return edit.kind, edit.variant, set(edit.outgoing), edit.incoming


def _words(pair: Pair, edit: Edit) -> str:
    if not edit.outgoing and edit.incoming is not None:
        return f"Add {name_of(pair.exemplar, pair.exemplar.elements[edit.incoming])}"
    own = pair.target.elements[edit.outgoing[0]]
    return f"{VERBS[edit.kind]} {name_of(pair.target, own, len(edit.outgoing))}"
