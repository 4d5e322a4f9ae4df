"""The model files of a folder as a library's entries, each keyed by its content."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG
from urllib.parse import unquote

from ..algorithm import Entry, InputError, Mesh
from ..algorithm.pipeline.library import files_digest
from .files import FORMATS, format_of, read_mesh
from .files.source import Source

READERS = files_digest(sorted(Path(__file__).with_name("files").rglob("*.py")))
"""Other readers could make another mesh of the same bytes."""


def model_files(folder: Path) -> tuple[list[Path], dict[str, str]]:
    """The models in and below `folder`, hidden ones aside, and why some folders cannot be read."""
    if not folder.is_dir():
        raise InputError(f"{folder}: is not a folder")
    paths: list[Path] = []
    errors: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = (name for name in folders if not name.startswith("."))
        paths += (Path(parent, name) for name in names if not name.startswith("."))
    models = sorted(path for path in paths if path.suffix[1:].lower() in FORMATS)
    if not models and not errors:
        raise InputError(f"{folder}: has no model file (.{', .'.join(FORMATS)})")
    return models, {each.filename: f"cannot be read ({each.strerror})" for each in errors}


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
    kind = format_of(path)
    with suppress(OSError):  # `Source` has the words for a file that is missing or shut.
        if not S_ISREG(path.stat().st_mode):
            raise InputError(f"{path}: is not an ordinary file")
    source = Source(path, set())
    hashed = hashlib.sha256(source.data)
    if kind.name == "glTF":
        with suppress(Exception):  # The reader will say what is wrong with such a file.
            names = [each["uri"] for each in json.loads(source.data)["buffers"]]
            beside = [source.find(unquote(name)) for name in names if not name.startswith("data:")]
            hashed.update(files_digest(each for each in beside if each).encode())
    return f"{READERS} {kind.name} {up or kind.up} {hashed.hexdigest()}"
