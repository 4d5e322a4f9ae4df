"""What goes into a transfer and what comes out."""

from collections.abc import Callable
from dataclasses import dataclass

from ..geometry.errors import InputError
from ..geometry.mesh import Mesh

MAX_ALTERNATIVES = 12

Progress = Callable[[str, float], None]
"""Told the current stage's name, and how much of the whole call is done, from 0 to 1."""


@dataclass(frozen=True)
class Settings:
    """`alternatives` is the most results to return, the best included.

    `preset` is a shipped preset's name or a preset file's path; None stands for the default.
    """

    alternatives: int = 3
    preset: str | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.alternatives <= MAX_ALTERNATIVES:
            raise InputError(f"alternatives must be from 1 to {MAX_ALTERNATIVES}")


@dataclass(frozen=True)
class Alternative:
    """One restyled target, where the target stood and at its scale.

    `gain` is the share of the target's style distance to the exemplar that is gone, 0 to 1.
    `changes` says what was done, in plain words: "Replace 4 legs".
    """

    mesh: Mesh
    gain: float
    changes: tuple[str, ...]


@dataclass(frozen=True)
class Transfer:
    """The alternatives, best first. When there are none, `reason` says why in one sentence."""

    alternatives: tuple[Alternative, ...]
    reason: str | None = None
