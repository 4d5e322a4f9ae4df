"""The target's own members take the exemplar's section, where no part of it can stand in."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...measures.style import StyleMeasure
from ...style.style import style_of
from ..candidates import can_take_feet
from ..substitute import Substitution

FITTERS = {"legs": "legs", "underframe": "legs", "posts": "posts", "slats": "posts", "stem": "stem"}
"""By the job of what is remade."""
SURE = 0.7
SLIMMER = 0.6
"""Of a beam's width, for where there is no room for all of it."""


@dataclass(frozen=True)
class Resection(Substitution):
    """It is fitted as a substitution is, from a bar that is swept for it."""

    kind = "deform"
    variant = "section"


def resections(style: StyleMeasure) -> Iterator[Resection]:
    exemplar, target = style.exemplar.shape, style.target.shape
    index = style_of(exemplar).member
    if index is None:
        return
    member = exemplar.elements[index]
    for own in target.with_job(*FITTERS):
        if own.certainty > SURE:
            site, promise = (target.elements.index(own),), style.stake(member, [own])
            for thickness in (1.0, SLIMMER)[: 1 + style_of(exemplar).is_of_beams]:
                yield Resection(site, index, FITTERS[own.job], exemplar, 1.0, promise, thickness)
    if can_take_feet(target):
        yield Resection((), index, "legs", exemplar, 1.0, style.stake(member, []))
