"""The dataclasses that may travel to a worker process and back."""

from typing import Any, TypeVar

TYPES: dict[str, Any] = {}

_Kind = TypeVar("_Kind", bound=type)


def portable(kind: _Kind) -> _Kind:
    """Lets a dataclass travel. Both ends must have imported its module."""
    TYPES[name_of(kind)] = kind
    return kind


def name_of(kind: type) -> str:
    """With its module's, but not its package's, which is another in Blender."""
    return f"{kind.__module__.rpartition('.')[2]}.{kind.__name__}"
