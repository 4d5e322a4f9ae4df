"""What Blender asks the worker on the workbench's behalf."""

from dataclasses import dataclass
from typing import Literal

from ...analysis.orientation.overrides import Overrides
from ...geometry.mesh import Mesh
from ..portable import portable
from ..results import Alternative, Settings
from .marks import Marks, Step
from .views import Candidate, Choices

KEPT_TRIANGLES = 500_000
"""In all the results that the worker keeps built."""

Action = Literal[
    "list",
    "layout",
    "candidates",
    "prepare",
    "compare",
    "show",
    "apply",
    "finish",
    "change",
    "swap",
    "follow",
]


@portable
@dataclass(frozen=True)
class MarkedModel:
    """`name` is for complaints. An exemplar may be given a `role`, as an `Exemplar` is."""

    name: str
    mesh: Mesh
    overrides: Overrides | None
    marks: Marks
    role: str = ""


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
class Order:
    """What to do after a history of steps, and what that needs.

    "list" is answered by `Listed`, "layout" by a `Layout`, "candidates" by an `Offered` for the
    `aspect`, and "compare" by a `Compatibility` with the exemplar at `index`. "prepare" is a
    "swap" that is only built, so that the real one is quick, and is answered by True.
    The others are by `Stepped`. "apply" makes the one of `steps`, or with none the best; with no
    step left to make, `Listed` says why. "change" puts it at `index`. "swap" puts them in for the
    `aspect`, and "follow" their like, which may be refused unless that is `insisted` on.
    """

    action: Action
    steps: tuple[Step, ...] = ()
    aspect: str = ""
    index: int = 0
    insisted: bool = False


@portable
@dataclass(frozen=True)
class StepRequest:
    exemplars: tuple[MarkedModel, ...]
    target: MarkedModel
    settings: Settings
    steps: tuple[Step, ...]
    order: Order


@portable
@dataclass(frozen=True)
class Offered:
    aspect: str
    candidates: tuple[Candidate, ...]


@portable
@dataclass(frozen=True)
class Listed:
    choices: Choices
    left_out: tuple[str, ...]


@portable
@dataclass(frozen=True)
class Stepped:
    """The history now, the target after it, and a sentence for each step that was left out.

    With a `refusal`, a sentence too, or with nothing to follow, the steps are as they were.
    """

    steps: tuple[Step, ...]
    result: Alternative | None
    left_out: tuple[str, ...]
    refusal: str | None = None
