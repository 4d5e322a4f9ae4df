"""What a process is told to do with one target, and what it hands back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...algorithm import Motif, Settings
from ...algorithm.pipeline.portable import portable
from ..console import BAD_INPUT
from ..options import Hints
from ..report import Outcome, Written

for _kind in (Hints, Outcome, Written):
    portable(_kind)

Bytes = NDArray[np.uint8]
"""Messages carry arrays, not `bytes`."""


@portable
@dataclass(frozen=True)
class Model:
    path: str
    hints: Hints


@portable
@dataclass(frozen=True)
class Drawing:
    """A row of pictures `size` wide each: the target, called `title`, and its best `results`."""

    title: str
    size: int
    results: int


@portable
@dataclass(frozen=True)
class Task:
    """`outputs` are the alternatives' files, and `up` is their up axis.

    `finishes` are as `--finish` gave them: a file's material does not travel.
    The target's parts with the roles in `keep_finish` and `keep_shape` are locked so.
    `mixed` are further exemplars, each with the role that it is given, or "".
    With an `atlas_size`, the results are baked.
    """

    exemplar: Model
    target: Model
    settings: Settings
    outputs: tuple[str, ...]
    up: str | None = None
    as_parts: bool = False
    drawing: Drawing | None = None
    finishes: tuple[tuple[str, str], ...] = ()
    keep_finish: tuple[str, ...] = ()
    keep_shape: tuple[str, ...] = ()
    mixed: tuple[tuple[Model, str], ...] = ()
    atlas_size: int = 0

    @property
    def exemplars(self) -> list[Model]:
        """Each once, the first one first."""
        return list(dict.fromkeys((self.exemplar, *(model for model, _ in self.mixed))))


@portable
@dataclass(frozen=True)
class Notice:
    """A `task` that will follow, once the room's first piece has set its motifs."""

    task: Task


@portable
@dataclass(frozen=True)
class Delivery:
    """`files` are yet to be saved: one process does that for all, so a killed one leaves nothing.

    `inputs` has the digest of each file that was read or looked for. `picture` is a PNG.
    `status` is the exit status that this target calls for.
    """

    outcome: Outcome
    files: Mapping[str, Bytes] = field(default_factory=dict)
    inputs: Mapping[str, str | None] = field(default_factory=dict)
    picture: Bytes | None = None
    motifs: tuple[Motif, ...] = ()
    status: int = 0

    def contents(self) -> dict[Path, bytes]:
        return {Path(name): data.tobytes() for name, data in self.files.items()}


def failed(target: str, reason: str, status: int = BAD_INPUT) -> Delivery:
    return Delivery(Outcome(target, "failed", reason=reason), status=status)
