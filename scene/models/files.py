"""The model files of a folder, and a key to each one's content."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote

import bpy

from ..jobs.job import BUSY, Steps

IMPORTERS = {
    ".abc": "wm.alembic_import",
    ".dae": "wm.collada_import",
    ".fbx": "import_scene.fbx",
    ".obj": "wm.obj_import",
    ".ply": "wm.ply_import",
    ".stl": "wm.stl_import",
    **dict.fromkeys((".glb", ".gltf"), "import_scene.gltf"),
    **dict.fromkeys((".usd", ".usda", ".usdc", ".usdz"), "wm.usd_import"),
}
ADD_ONS = {"import_scene.fbx": "io_scene_fbx", "import_scene.gltf": "io_scene_gltf2"}
BLEND = ".blend"
CHUNK_BYTES = 1 << 22

Member = tuple[str, str]
"""A model in a .blend: "objects", "collections" or the whole "file", and its name."""


def importable_endings() -> set[str]:
    """Of the formats that this Blender was built with, or has an add-on for. Such an add-on
    counts even if it is switched off here, for files are read with factory settings."""

    def exists(importer: str) -> bool:
        group, name = importer.split(".")
        add_on = ADD_ONS.get(importer)
        return bool(find_spec(add_on)) if add_on else name in dir(getattr(bpy.ops, group))

    return {ending for ending, importer in IMPORTERS.items() if exists(importer)}


def model_files(folder: Path, endings: set[str], errors: list[OSError]) -> Steps[list[Path]]:
    """In and below `folder`, hidden ones aside. Folders that are shut are added to `errors`."""
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = (name for name in folders if not name.startswith("."))
        visible = (Path(parent, name) for name in names if not name.startswith("."))
        paths += (path for path in visible if path.suffix.lower() in endings and path.is_file())
        yield BUSY
    return sorted(paths)


def content_key(path: Path) -> Steps[str]:
    """Changes with the file, and with the code that would read it. Raises `OSError`."""
    hashed = hashlib.sha256(_readers() + path.suffix.lower().encode())
    for part in (path, *_buffers(path)):
        with part.open("rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                hashed.update(chunk)
                yield BUSY
    return hashed.hexdigest()


def _buffers(path: Path) -> Iterator[Path]:
    """The files beside a .gltf that hold its geometry."""
    if path.suffix.lower() == ".gltf":
        with suppress(Exception):  # The importer will say what is wrong with such a file.
            names = [each["uri"] for each in json.loads(path.read_bytes())["buffers"]]
            beside = (path.parent / unquote(name) for name in names if not name.startswith("data:"))
            yield from filter(Path.is_file, beside)


@cache
def _readers() -> bytes:
    scene = Path(__file__).parents[1]
    modules = scene / "jobs" / "reader.py", *sorted(scene.glob("convert/*.py"))
    sources = (module.read_bytes() for module in modules)
    return hashlib.sha256(bpy.app.version_string.encode() + b"".join(sources)).digest()
