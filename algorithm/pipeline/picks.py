"""What goes into picking a target and what comes out."""

from collections.abc import Callable
from dataclasses import dataclass

from ..geometry.mesh import Mesh


@dataclass(frozen=True)
class Entry:
    """A model of a library. `key` is any text that changes whenever its geometry does.

    `load` is called only if the cache has nothing under that key, or for a trial. It may raise
    `InputError`.
    """

    name: str
    key: str
    load: Callable[[], Mesh]


@dataclass(frozen=True)
class Pick:
    """The entry at `place` in the library, its inferred class, and its score from 0 to 1.

    If a real transfer was tried, `gain` is that of its best result, and `merit` is what results are
    ranked by. If that changed no part, the gain is 0 and there is no merit.
    """

    place: int
    name: str
    kind: str
    score: float
    gain: float | None = None
    merit: float | None = None


@dataclass(frozen=True)
class Skip:
    place: int
    name: str
    reason: str


@dataclass(frozen=True)
class Picks:
    """`best` is in order. Of the `candidates` that were in question, `compared` were scored."""

    best: tuple[Pick, ...]
    skipped: tuple[Skip, ...]
    candidates: int
    compared: int
