"""What goes into a transfer and what comes out."""

from collections.abc import Callable
from dataclasses import dataclass

from ..edits.motif import Motif
from ..geometry.arrays import Bools, Floats, Ints
from ..geometry.errors import InputError
from ..geometry.material import Material
from ..geometry.mesh import Mesh
from ..geometry.origins import Loan, Origins
from ..style.finish import Finish
from ..style.names import FINISHES
from .portable import portable
from .workbench.marks import Step

portable(Origins)
portable(Loan)
portable(Finish)

MAX_ALTERNATIVES = 12

Progress = Callable[[str, float], None]
"""Told the current stage's name, and how much of the whole call is done, from 0 to 1."""

SHAPE_EDITS = ("substitute", "deform", "add", "remove")
EDIT_KINDS = (*SHAPE_EDITS, "finish")
MATERIAL_MODES = ("unify", "own", "target")


@dataclass(frozen=True)
class Settings:
    """`alternatives` is the most results to return, the best included.

    `preset` is a shipped preset's name or a preset file's path; None stands for the default.
    `strength` runs from 0, the safest change, to 1, the boldest that still works.
    `max_triangles` limits each result. `edits` are those of `EDIT_KINDS` that may be made.
    `materials`: "unify" lets the "finish" edit give each part the exemplar's finish for its role,
    "own" leaves each part its own, and "target" gives borrowed parts the target's.
    `keep_dimensions` holds the footprint and the working height exactly.
    `motifs`, from other pieces of a room, make the same roles get the same parts.
    `finishes` pair any of `FINISHES` with a material to use in place of the exemplar's.
    `keep_buried` leaves the faces that joints hide, so that closed parts stay closed.
    """

    alternatives: int = 3
    preset: str | None = None
    strength: float = 0.75
    max_triangles: int | None = None
    edits: tuple[str, ...] = EDIT_KINDS
    materials: str = "unify"
    keep_dimensions: bool = False
    motifs: tuple[Motif, ...] = ()
    finishes: tuple[tuple[str, Material], ...] = ()
    keep_buried: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.alternatives <= MAX_ALTERNATIVES:
            raise InputError(f"alternatives must be from 1 to {MAX_ALTERNATIVES}")
        if not 0 <= self.strength <= 1:
            raise InputError("strength must be from 0 to 1")
        if self.max_triangles is not None and self.max_triangles < 1:
            raise InputError("max triangles must be at least 1")
        if not self.edits or not set(self.edits) <= set(EDIT_KINDS):
            raise InputError(f"edits must be one or more of {', '.join(EDIT_KINDS)}")
        if self.materials not in MATERIAL_MODES:
            raise InputError(f"materials must be one of {', '.join(MATERIAL_MODES)}")
        if any(name not in FINISHES for name, _ in self.finishes):
            raise InputError(f"a finish must be one of {', '.join(FINISHES)}")

    @property
    def refinishes(self) -> bool:
        """Whether the finish edit is on."""
        return "finish" in self.edits and self.materials == "unify"


@dataclass(frozen=True)
class Alternative:
    """One restyled target, where the target stood and at its scale.

    `gain` is the share of the target's style distance to the exemplar that is gone, 0 to 1.
    `changes` says what was done, in plain words: "Replace 4 legs".
    `face_parts` (F,) indexes `part_names`; part 0 is what is left of the target. Those faces keep
    their `face_tags`, and borrowed ones have -1. `origins` lead every corner back to the target.
    `refinished` (F,) are the target's faces that have another material, or other UVs in the same.
    `loans` say where each part but the first came from. `steps` make it again in a `Stepper`.
    `detail` is the mesh before it was simplified for `max_triangles`, to bake a normal map from.
    """

    mesh: Mesh
    gain: float
    changes: tuple[str, ...]
    part_names: tuple[str, ...] = ()
    face_parts: Ints | None = None
    motifs: tuple[Motif, ...] = ()
    origins: Origins | None = None
    refinished: Bools | None = None
    loans: tuple[Loan, ...] = ()
    steps: tuple[Step, ...] = ()
    detail: Mesh | None = None


@portable
@dataclass(frozen=True, eq=False)
class Swatch:
    """An exemplar's `finish` of this `name`, one of `FINISHES`. It is `quiet` if it has none."""

    name: str
    finish: Finish
    quiet: bool

    @property
    def material(self) -> Material:
        return self.finish.material

    @property
    def picture(self) -> Floats:
        """(h, w, 3) its linear color."""
        return self.finish.picture


@dataclass(frozen=True)
class Transfer:
    """The choice for Strength, then the others by merit.

    With none, `reason` says why; with some, it may say what was asked for and could not be had.
    """

    alternatives: tuple[Alternative, ...]
    reason: str | None = None
