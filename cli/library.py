"""The model files of a folder as a library's entries, each keyed by its content."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from ..algorithm import Entry, InputError, Mesh
from ..algorithm.pipeline.library import files_digest
from .console import about
from .files import format_of, read_mesh
from .files.gltf.scene import buffer_file, outside_uris
from .files.source import Source

READERS = files_digest(sorted(Path(__file__).with_name("files").rglob("*.py")))
"""Other readers could make another mesh of the same bytes."""


def file_entry(path: Path, up: str | None = None) -> Entry:
    """Raises `InputError` for a file that cannot be read at all."""
    key = _key(path, up)

    def load() -> Mesh:
        mesh = read_mesh(path, up)
        if _key(path, up) != key:  # Or the cache would keep the new model as the old.
            raise InputError("the file changed while it was being read")
        return mesh

    return Entry(str(path), key, load)


def _key(path: Path, up: str | None) -> str:
    kind, source = format_of(path), Source(path, set())
    with about(path):
        hashed = hashlib.sha256(source.data)
    if kind.name == "glTF":
        with suppress(Exception):  # The reader will say what is wrong with such a file.
            uris = outside_uris(json.loads(source.data), "buffers")
            hashed.update(files_digest(buffer_file(source, uri) for uri in uris).encode())
    return f"{READERS} {kind.module} {kind.name} {up or kind.up} {hashed.hexdigest()}"
