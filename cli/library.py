"""The model files of a folder as a library's entries, each keyed by its content."""

import hashlib
from io import BytesIO
from pathlib import Path

from ..algorithm import Entry, InputError, Mesh
from ..algorithm.pipeline.library import files_digest
from .files import format_of, read_mesh
from .files.formats import GLTF, check_size, reading
from .files.gltf.container import read_tables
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
    with reading(source):
        check_size(source)
        hashed = hashlib.sha256(source.data)
        if kind.family == GLTF:
            uris = outside_uris(read_tables(BytesIO(source.data), binary=False), "buffers")
            hashed.update(files_digest(buffer_file(source, uri) for uri in uris).encode())
    return f"{READERS} {kind.module} {kind.name} {up or kind.up} {hashed.hexdigest()}"
