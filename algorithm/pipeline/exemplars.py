"""Several exemplars as one style."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..geometry.errors import InputError
from ..geometry.mesh import Mesh
from ..parts.aspects import ASPECTS
from .workbench.marks import Marks

if TYPE_CHECKING:
    from ..parts.shape import Shape

MOST_EXEMPLARS = 8


@dataclass(frozen=True, eq=False)
class Exemplar:
    """One of a list that stands in for a single exemplar; a bare model will do for one too.

    With a `role`, such as "legs" or "finish", it gives that and nothing else, and no other does.
    List a model twice to have it give a role and compete for the others too.
    """

    model: "Mesh | Shape"
    role: str = ""
    marks: Marks | None = None

    def __post_init__(self) -> None:
        if self.role not in ("", *ASPECTS):
            raise InputError(f"{self.role}: no such role; give one of {', '.join(ASPECTS)}")
