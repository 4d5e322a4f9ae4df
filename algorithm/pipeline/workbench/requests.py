"""What Blender asks the worker on the workbench's behalf."""

from dataclasses import dataclass
from typing import Literal

from ...analysis.orientation.overrides import Overrides
from ...geometry.mesh import Mesh
from ..portable import portable
from ..results import Alternative, Settings
from .marks import Marks, Step
from .views import Choices

Action = Literal["list", "show", "apply", "finish"]


@portable
@dataclass(frozen=True)
class MarkedModel:
    """`name` is for complaints."""

    name: str
    mesh: Mesh
    overrides: Overrides | None
    marks: Marks


@portable
@dataclass(frozen=True)
class SegmentRequest:
    """Answered by a `Segmentation`."""

    model: MarkedModel


@portable
@dataclass(frozen=True)
class FinishesRequest:
    """Answered by a tuple of `Swatch`es."""

    model: MarkedModel


@portable
@dataclass(frozen=True)
class CompatibilityRequest:
    """Answered by a `Compatibility`."""

    exemplar: MarkedModel
    target: MarkedModel
    preset: str | None


@portable
@dataclass(frozen=True)
class StepRequest:
    """After `steps`: "list" is answered by `Listed`, and the other actions by `Stepped`.

    "apply" makes `step`, or without one the best. With no step left to make, `Listed` says why.
    """

    exemplar: MarkedModel
    target: MarkedModel
    settings: Settings
    steps: tuple[Step, ...]
    action: Action
    step: Step | None = None


@portable
@dataclass(frozen=True)
class Listed:
    choices: Choices
    left_out: tuple[str, ...]


@portable
@dataclass(frozen=True)
class Stepped:
    """The history now, the target after it, and a sentence for each step that was left out."""

    steps: tuple[Step, ...]
    result: Alternative | None
    left_out: tuple[str, ...]
