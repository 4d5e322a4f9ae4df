"""The dataclasses that may travel to a worker process and back."""

from typing import Any, TypeVar

TYPES: dict[str, Any] = {}

_Kind = TypeVar("_Kind", bound=type)


def portable(kind: _Kind) -> _Kind:
    """Lets a dataclass travel. Both ends must have imported its module."""
    TYPES[kind.__name__] = kind
    return kind
