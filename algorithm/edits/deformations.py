"""Which curve deformations are worth trying."""

from ..measures.guard import Guard
from ..measures.parameters import Preset
from ..measures.style import StyleMeasure
from .edit import Edit
from .reprofile import reprofilings


def deformations(style: StyleMeasure, guard: Guard, preset: Preset) -> list[Edit]:
    return list(reprofilings(style))
