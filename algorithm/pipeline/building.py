"""A solution as an alternative: in full detail, in words, and as steps."""

from dataclasses import replace

from ..assembly.finishing.locks import NO_LOCKS, Locks
from ..edits.aspects import aspects_of
from ..edits.edit import Edit
from ..edits.squeeze import Squeeze
from ..edits.substitute import Substitution
from ..geometry.material import Material
from ..parts.naming import name_of
from ..parts.shape import Shape
from ..search.motifs import motifs_of
from ..search.trials import Solution, Trials
from .finishing import finished
from .mix import Mix
from .results import Alternative, Settings
from .workbench.locating import locator
from .workbench.marks import FINISH_STEP, Step

FINISH_WORDS = {"frame": "frame", "surface": "surfaces", "soft": "fabric", "metal": "hardware"}


def built(
    mix: Mix,
    trials: Trials,
    solution: Solution,
    settings: Settings,
    locks: Locks = NO_LOCKS,
    giver: int | None = None,
) -> Alternative:
    """If that edit is on, with the finishes of the exemplar at the place `giver`, or the mix's."""
    assembly, exemplars = solution.assembly, mix.exemplars
    giver = mix.giver if giver is None else giver
    if giver is None and settings.materials == "unify":  # There are only loose parts.
        is_painted = any(map(_is_painted, exemplars))
        settings = replace(settings, materials="own" if is_painted else "target")
    made = finished(assembly, exemplars, exemplars[giver or 0], settings, locks)
    names = (name_of(exemplars[p.lender_among(exemplars)], p.element) for p in assembly.pieces)
    changes = tuple(change.words for change in assembly.changes)
    steps = tuple(
        step_of(mix, assembly.target, edit, words)
        for edit, words in zip(solution.edits, changes, strict=True)
    )
    if settings.refinishes:
        words = _finish_words(made.finishes)
        steps += (replace(FINISH_STEP, words=words, exemplar=giver or 0),)
        changes += (words,) if made.finishes else ()
    return Alternative(
        made.mesh,
        trials.gain(solution),
        changes,
        ("Body", *(name.removeprefix("the ").capitalize() for name in names)),
        made.parts,
        tuple(motifs_of(solution, exemplars)),
        made.origins,
        made.refinished,
        made.loans,
        steps,
        made.detail,
    )


def step_of(mix: Mix, target: Shape, edit: Edit, words: str) -> Step:
    """An edit, in a form that outlasts this analysis."""
    outgoing = tuple(map(locator(target).part, edit.outgoing))
    incoming = None if edit.incoming is None else locator(edit.exemplar).part(edit.incoming)
    plain = edit.swap if isinstance(edit, Squeeze) else edit
    thickness = plain.thickness if isinstance(plain, Substitution) else 1.0
    old = target.elements[edit.outgoing[0]].job if edit.outgoing else ""
    new = "" if edit.incoming is None else edit.exemplar.elements[edit.incoming].job
    return Step(
        *(outgoing, incoming, edit.kind, edit.variant, thickness, words),
        exemplar=mix.exemplars.index(edit.exemplar),
        jobs=(old, new),
        aspects=aspects_of(edit, target),
    )


def _is_painted(part: Shape) -> bool:
    """Whether it has more than the gray of a new material."""
    plain = Material()
    looks = ((each.color, each.metallic, each.texture is None) for each in part.source.materials)
    return any(
        metallic or not untextured or max(abs(each - plain.color[0]) for each in color[:3]) > 0.01
        for color, metallic, untextured in looks
    )


def _finish_words(finishes: tuple[str, ...]) -> str:
    """Such as "Refinish the frame, surfaces and hardware"."""
    if not finishes:
        return FINISH_STEP.words
    *others, last = (FINISH_WORDS[name] for name in finishes)
    return f"Refinish the {', '.join(others)} and {last}" if others else f"Refinish the {last}"
