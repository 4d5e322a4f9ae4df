"""Functionality preserving style transfer (Lun et al. 2016) on plain arrays, without Blender."""

from importlib import import_module
from typing import TYPE_CHECKING

from .analysis.orientation.overrides import Overrides
from .assembly.adjusting.adjustment import Adjustment
from .geometry.errors import InputError
from .geometry.material import Map, Material
from .geometry.mesh import Mesh
from .parts.aspects import ASPECTS
from .pipeline.exemplars import Exemplar
from .pipeline.picks import Entry, Pick, Picks, Skip
from .pipeline.results import Alternative, Motif, Progress, Settings, Swatch, Transfer
from .pipeline.slider_results import Match, Sliders, SliderSettings
from .pipeline.workbench.documents import marks_text, parse_marks, parse_steps, steps_text
from .pipeline.workbench.marks import Marks, Part, Step
from .pipeline.workbench.views import Candidate, Choice, Choices, Compatibility, Segmentation
from .style.names import FINISHES

if TYPE_CHECKING:
    from .pipeline.api import Shape, analyze
    from .pipeline.picking import pick
    from .pipeline.sliders import deform, find_sliders, match_exemplar
    from .pipeline.transferring import marked_transfer, transfer
    from .pipeline.workbench.api import (
        Stepper,
        compatibility,
        read_finishes,
        segment,
    )

__all__ = [
    "ASPECTS",
    "FINISHES",
    "Adjustment",
    "Alternative",
    "Candidate",
    "Choice",
    "Choices",
    "Compatibility",
    "Entry",
    "Exemplar",
    "InputError",
    "Map",
    "Marks",
    "Match",
    "Material",
    "Mesh",
    "Motif",
    "Overrides",
    "Part",
    "Pick",
    "Picks",
    "Progress",
    "Segmentation",
    "Settings",
    "Shape",
    "Skip",
    "SliderSettings",
    "Sliders",
    "Step",
    "Stepper",
    "Swatch",
    "Transfer",
    "analyze",
    "compatibility",
    "deform",
    "find_sliders",
    "marked_transfer",
    "marks_text",
    "match_exemplar",
    "parse_marks",
    "parse_steps",
    "pick",
    "read_finishes",
    "segment",
    "steps_text",
    "transfer",
]

_HOMES = {
    "pipeline.api": ("Shape", "analyze"),
    "pipeline.transferring": ("marked_transfer", "transfer"),
    "pipeline.picking": ("pick",),
    "pipeline.sliders": ("deform", "find_sliders", "match_exemplar"),
    "pipeline.workbench.api": (
        "Stepper",
        "compatibility",
        "read_finishes",
        "segment",
    ),
}


def __getattr__(name: str) -> object:
    # The functions load SciPy and Embree. Blender's own process needs only the types above.
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
