"""Which of many shapes will take an exemplar's style best (section 8)."""

from ..measures.compatibility import similarities
from ..measures.parameters import Preset
from .summary import Summary


def prospect(exemplar: Summary, target: Summary, preset: Preset) -> float:
    """From 0 to 1: how well the exemplar's elements can do the jobs of the target's."""
    kernel = preset.between(exemplar.frame, target.frame)
    return float(similarities(target.graph, exemplar.graph, kernel).max(axis=1).mean())
