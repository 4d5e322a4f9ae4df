"""What goes into the sliders and what comes out. Blender's own process imports this."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..analysis.orientation.overrides import Overrides
from ..geometry.arrays import Floats
from ..geometry.errors import InputError
from ..geometry.mesh import Mesh
from ..geometry.origins import Origins
from ..sliders.names import BENDING, CATEGORIES
from .portable import portable

METHODS = ("teacher", "network")
IDLE = 0.002
"""A slider that moves no vertex by this share of the model's diagonal shows nothing."""


@portable
@dataclass(frozen=True)
class SliderSettings:
    """None leaves the `category` to be inferred, and the `method` to suit the input: the teacher
    for a mesh, and the network for points.

    `loops` says whether a mesh gets the edge loops that `curvy` needs. With None, it does only
    where `deform` is asked to move that slider.
    """

    category: str | None = None
    method: str | None = None
    overrides: Overrides = field(default_factory=Overrides)
    loops: bool | None = None

    def __post_init__(self) -> None:
        for name, known in (("category", CATEGORIES), ("method", METHODS)):
            if getattr(self, name) not in (None, *known):
                raise InputError(f"{name} must be one of {', '.join(known)}")

    def for_moving(self, values: Mapping[str, float]) -> "SliderSettings":
        """With `loops` decided, if it was left open, by whether these values bend the model."""
        return replace(self, loops=bool(values.get(BENDING))) if self.loops is None else self


@portable
@dataclass(frozen=True, eq=False)
class Loops:
    """The model as a `mesh` with more edge loops, whose first vertices are the model's own."""

    mesh: Mesh
    origins: Origins


@portable
@dataclass(frozen=True, eq=False)
class Sliders:
    """A model's sliders, each from -1 to 1: its category's five, and for a mesh its three sizes.

    `meanings` says by name what each does at 1, and `moves` (k, V, 3) is that for every vertex, in
    the model's coordinates. `idle` names those that move next to nothing. `kind` is what the model
    was taken for: "mesh", "points" or "scan". With `loops`, the vertices are those of their mesh.
    """

    category: str
    kind: str
    method: str
    meanings: Mapping[str, str]
    moves: Floats
    idle: tuple[str, ...]
    loops: Loops | None = None

    def offsets(self, values: Mapping[str, float]) -> Floats:
        """(V, 3) with these sliders set together, and the others at 0. Raises `InputError`."""
        for name, value in values.items():
            if name not in self.meanings:
                known = ", ".join(self.meanings)
                raise InputError(f"{self.category} has no attribute {name!r}; it has {known}")
            if not -1 <= value <= 1:
                raise InputError(f"{name} must be from -1 to 1")
        indicator = np.array([values.get(name, 0.0) for name in self.meanings])
        return np.tensordot(indicator, self.moves, 1)


@portable
@dataclass(frozen=True, eq=False)
class Match:
    """The target's `sliders`, and the `values` that bring its scores nearest to the exemplar's.

    `held_back` says by name what the target would do if a slider went all the way there.
    """

    sliders: Sliders
    values: Mapping[str, float]
    held_back: Mapping[str, str]


@portable
@dataclass(frozen=True, eq=False)
class SlidersRequest:
    """Answered by `Sliders`, or with an `exemplar` by a `Match`."""

    model: Mesh | Floats
    settings: SliderSettings
    exemplar: Mesh | None = None
    exemplar_settings: SliderSettings = field(default_factory=SliderSettings)
