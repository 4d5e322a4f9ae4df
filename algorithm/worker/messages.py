"""The messages between the worker and its client, and their form as JSON and arrays."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal

import numpy as np

from ..analysis.orientation.overrides import Overrides
from ..geometry.material import Map, Material
from ..geometry.mesh import Mesh
from ..pipeline.picks import Pick, Picks, Skip
from ..pipeline.portable import TYPES, name_of, portable
from ..pipeline.results import Alternative, Motif, Settings, Transfer
from ..pipeline.workbench.marks import Marks
from ..pipeline.workbench.requests import MarkedModel


@dataclass(frozen=True)
class TransferRequest:
    """Answered by a `Transfer`. Any request may get `Status` first, and `Failure` instead.

    With `analyze_only` the answer is empty, and the worker is ready for the same request without.
    `mixed` are further exemplars.
    """

    exemplar: Mesh
    target: Mesh
    settings: Settings
    exemplar_overrides: Overrides | None = None
    target_overrides: Overrides | None = None
    exemplar_marks: Marks | None = None
    target_marks: Marks | None = None
    analyze_only: bool = False
    mixed: tuple[MarkedModel, ...] = ()


@dataclass(frozen=True)
class PickRequest:
    """Answered by `Picks`. `entries` are names and keys; the uncached ones are `Wanted`."""

    exemplar: Mesh
    entries: tuple[tuple[str, str], ...]
    cache: str
    count: int
    kind: str | None
    trials: int
    preset: str | None
    exemplar_overrides: Overrides | None = None


@dataclass(frozen=True)
class LearnRequest:
    """Answered by a preset's text. `models` are each one's set and name; all are `Wanted`."""

    models: tuple[tuple[str, str], ...]
    name: str
    command: str
    credits: tuple[str, ...]


@dataclass(frozen=True)
class FileRequest:
    """Asks a second Blender for the `contents` of a model file, or for one `member` of it: as a
    `mesh`, or as an `object` in a new .blend."""

    want: Literal["contents", "mesh", "object"]
    path: str
    member: tuple[str, str] | None = None


@dataclass(frozen=True)
class Wanted:
    """Asks the client for one of its request's models. It answers with a `Mesh` or `Failure`."""

    place: int


@dataclass(frozen=True)
class Status:
    stage: str
    done: float


@dataclass(frozen=True)
class Failure:
    """With a `culprit`, no other target would fare better.

    The computer is to blame for a full disk, or for a library that cannot be loaded.
    """

    message: str
    culprit: Literal["exemplar", "mix", "preset", "computer"] | None = None


for _kind in (
    *(TransferRequest, PickRequest, LearnRequest, FileRequest, Wanted, Status, Failure),
    *(Settings, Transfer, Alternative, Picks, Pick, Skip, Mesh, Material, Map),
    *(Motif, Overrides),
):
    portable(_kind)


def digest(message: object) -> str:
    """Equal for equal content."""
    text, arrays = encode(message)
    hashed = hashlib.sha256(text.encode())
    for array in arrays:
        hashed.update(f"{array.dtype}{array.shape}".encode())
        hashed.update(np.ascontiguousarray(array).ravel().data)
    return hashed.hexdigest()


def encode(message: object) -> tuple[str, list[np.ndarray]]:
    arrays: list[np.ndarray] = []

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays.append(value)
            return {"array": len(arrays) - 1}
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, tuple | list):
            return [plain(each) for each in value]
        if isinstance(value, Mapping):
            return {"mapping": plain(list(value.items()))}
        if type(value) in TYPES.values():
            values = [getattr(value, each.name) for each in fields(value)]
            return {"type": name_of(type(value)), "fields": plain(values)}
        return value

    return json.dumps(plain(message)), arrays


def decode(text: str, arrays: list[np.ndarray]) -> Any:
    return _restore(json.loads(text), arrays)


def _restore(value: Any, arrays: list[np.ndarray]) -> Any:
    match value:
        case {"array": number}:
            return arrays[number]
        case {"mapping": items}:
            return dict(_restore(items, arrays))
        case {"type": name, "fields": values}:
            return TYPES[name](*_restore(values, arrays))
        case list():
            return tuple(_restore(each, arrays) for each in value)
    return value
