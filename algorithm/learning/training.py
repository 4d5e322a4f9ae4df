"""From analysed sets to a preset (section 5.2)."""

from collections.abc import Callable, Mapping, Sequence

from ..analysis.shape import Shape
from ..geometry.errors import InputError
from ..measures.parameters import Preset, find_preset


def train(sets: Mapping[str, Sequence[Shape]], report: Callable[[str, float], None]) -> Preset:
    if sum(len(shapes) > 1 for shapes in sets.values()) < 2:
        raise InputError("learning needs at least 2 sets of 2 or more models")
    return find_preset("untrained")  # The fit is not connected yet.
