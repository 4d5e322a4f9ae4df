"""Holds Blender's importers, which open whatever a model names, to the files that it may use."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

import bpy

from ..algorithm import InputError
from ..cli.files import obj
from ..cli.files.gltf.container import glb, read_chunk, read_tables
from ..cli.files.gltf.scene import buffer_file, outside_uris
from ..cli.files.source import Source
from .tiles import pack_tiles


def staged(source: Source, folder: Path) -> Source:
    """For formats whose importer reads other files at once, a copy that names only safe ones."""
    copy = folder / f"model{source.path.suffix.lower()}"
    if copy.suffix == ".obj":
        # Our reader also notices a cut file, and is not misled by a byte-order mark.
        files = obj.encode(obj.read(source), copy, {})
    elif copy.suffix in (".glb", ".gltf"):
        files = _gltf_copy(source, copy)
    else:
        return source
    for path, data in files.items():
        path.write_bytes(data)
    return Source(copy, set())


@contextmanager
def confined(source: Source, folder: Path) -> Iterator[None]:
    """Of what is loaded meanwhile, foreign images are left out and other foreign files refused."""
    images, paths = set(bpy.data.images), _external_paths()
    yield
    for name in sorted(_external_paths() - paths):
        if _is_foreign(name, source):
            raise InputError(f"it uses {name}, outside its folder; make that data local first")
    if any(each.library for each in bpy.data.user_map()):
        bpy.ops.object.make_local(type="ALL")
    for image in sorted(set(bpy.data.images) - images, key=_path_of):
        if image.source != "GENERATED" and not image.packed_file:
            _pack_or_drop(image, source, folder)


def _gltf_copy(source: Source, copy: Path) -> dict[Path, bytes]:
    with source.open(source.path) as file:
        tables, chunk = read_tables(file, binary=copy.suffix == ".glb"), read_chunk(file)
    found: dict[str, bytes | None] = {}
    for uri in outside_uris(tables, "images"):
        texture = source.texture(unquote(uri))
        found[uri] = texture.data if texture else None
    found |= {it: source.read(buffer_file(source, it)) for it in outside_uris(tables, "buffers")}
    names = {uri: f"file-{number}" for number, uri in enumerate(found)}
    for entry in (*tables.get("images", ()), *tables.get("buffers", ())):
        if entry.get("uri") in names:
            entry.setdefault("name", Path(unquote(entry["uri"])).stem)
            entry["uri"] = names[entry["uri"]]
    files = {copy.with_name(names[uri]): data for uri, data in found.items() if data}
    return files | {copy: glb(tables, chunk) if chunk else json.dumps(tables).encode()}


def _external_paths() -> set[str]:
    """Linked libraries, caches and the like. Fonts are the system's, and give only letters."""
    harmless = {_path_of(each) for each in (*bpy.data.images, *bpy.data.fonts)}
    return set(bpy.utils.blend_paths(absolute=True)) - harmless


def _is_foreign(name: str, source: Source) -> bool:
    """A missing file does no harm. A server is never asked: Windows would sign in to it."""
    path = Path(os.path.normpath(name))
    if path == Path(os.path.normpath(source.path.absolute())):
        return False
    if own := source.find(name):
        within = os.path.relpath(own, source.path.parent.resolve())
        if path in (own, Path(os.path.normpath(source.path.absolute().parent / within))):
            return False
    return PureWindowsPath(name).drive.startswith("\\\\") or os.path.lexists(path)


def _path_of(block: bpy.types.ID) -> str:
    return str(bpy.path.abspath(block.filepath, library=block.library))


def _pack_or_drop(image: bpy.types.Image, source: Source, folder: Path) -> None:
    name = _path_of(image)
    if image.source == "TILED":
        if pack_tiles(image, name, source, folder):
            return
    elif path := source.find_texture(name):
        image.source, image.filepath = "FILE", str(path)
        if image.size[0]:
            image.pack()
            return
        source.warn(f"texture {name} is not a readable image, and is left out")
    bpy.data.images.remove(image)
