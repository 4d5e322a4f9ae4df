"""Telling whether files still hold what they held."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def file_digest(path: Path) -> str | None:
    """None for what is not a readable file."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def digests(paths: Iterable[Path]) -> dict[str, str | None]:
    """By absolute path."""
    return {str(path.absolute()): file_digest(path) for path in paths}
