"""Every edit that is worth trying on a pair, of every kind."""

from ..measures.guard import Guard
from ..measures.parameters import Preset
from ..measures.style import StyleMeasure
from .candidates import substitutions
from .edit import Edit
from .ornaments.add import additions
from .ornaments.remove import removals
from .treatments.proposals import deformations


def proposals(style: StyleMeasure, guard: Guard, preset: Preset) -> list[Edit]:
    return [
        *substitutions(style, guard.parameters),
        *deformations(style, preset),
        *additions(style),
        *removals(style),
    ]
