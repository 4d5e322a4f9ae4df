"""A glTF file in the making: tables that grow, and that are packed with their data at the end."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ....algorithm import InputError, Material
from ..materials import Json, in_full, swap_textures
from ..rows import distinct_rows
from ..source import MOST_BYTES
from ..textures import Texture
from .container import glb
from .schema import COMPONENTS, LINKS, WEBP, WIDTHS, Walker
from .surfaces import Layers

VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963
KINDS = {np.dtype(dtype): kind for kind, dtype in COMPONENTS.items()}
TYPES = {width: name for name, width in reversed(WIDTHS.items())}
DATA = "\0data"
"""The key under which a buffer view holds its bytes until the file is packed."""

PRUNED = ("meshes", "materials", "textures", "images", "samplers", "accessors", "bufferViews")
TRANSPARENT = (
    *("KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_punctual", "KHR_node_"),
    *("KHR_mesh_quantization", "KHR_draco_", "KHR_xmp", "EXT_mesh_gpu_instancing"),
)
"""Extensions that refer to the pruned tables nowhere but in `LINKS`."""


class Builder:
    """Starts from `tables`, whose entries keep their numbers while it works."""

    def __init__(self, tables: Json) -> None:
        self.tables = tables
        self._entries: dict[tuple[str, str], int] = {}
        self._images: dict[str, int] = {}
        self._extensions = set(_extensions(tables))
        walker = Walker(tables)
        self._used = {table: _used(walker, table) for table in PRUNED}

    def add(self, table: str, entry: Json) -> int:
        self.tables.setdefault(table, []).append(entry)
        return len(self.tables[table]) - 1

    def material(self, material: Material) -> int:
        definition = _portable(swap_textures(in_full(material).definition, self._texture))
        if "name" in definition:
            definition["name"] = printable(definition["name"])
        return self._shared("materials", definition)

    def primitive(self, layers: Layers, morph_count: int = 0) -> Json:
        """Triangles, from `layers` at their corners."""
        first, indices = distinct_rows(np.hstack(list(layers.values())))
        groups: dict[int | None, Json] = {morph: {} for morph in (None, *range(morph_count))}
        for layer, values in layers.items():
            index = self._accessor(values[first], VERTEX_BUFFER, layer.name == "POSITION")
            groups[layer.morph][layer.name] = index
        narrow = indices.astype("<u2" if len(first) < 2**16 else "<u4")[:, None]
        entry = {"attributes": groups.pop(None), "indices": self._accessor(narrow, INDEX_BUFFER)}
        return entry | ({"targets": list(groups.values())} if groups else {})

    def image(self, data: bytes, kind: str) -> Json:
        view = self.add("bufferViews", {DATA: data})
        self._used["bufferViews"].add(view)  # So that it goes if its image does.
        return {"bufferView": view, "mimeType": kind}

    def file(self, path: Path) -> dict[Path, bytes]:
        """The builder is spent after this."""
        self._prune()
        self._declare_extensions()
        data = self._packed()
        tables = {
            name: each for name, each in self.tables.items() if each != [] or name == "extras"
        }
        if path.suffix.lower() == ".glb":
            return {path: glb(tables, data)}
        uri = f"data:application/octet-stream;base64,{b64encode(data).decode()}"
        tables["buffers"][0]["uri"] = uri
        return {path: json.dumps(tables, indent=1).encode()}

    def _shared(self, table: str, entry: Json) -> int:
        """The index of `entry`, added unless an equal one has been."""
        key = table, json.dumps(entry)
        if key not in self._entries:
            self._entries[key] = self.add(table, entry)
        return self._entries[key]

    def _texture(self, texture: Texture) -> int:
        if texture.digest not in self._images:
            image = self.image(texture.data, f"image/{texture.kind}")
            self._images[texture.digest] = self.add("images", image)
        entry: Json = {"source": self._images[texture.digest]}
        if texture.kind == "webp":
            entry = {"extensions": {WEBP: entry}}
            self._declare("extensionsRequired", {WEBP})
        if texture.sampler:
            entry["sampler"] = self._shared("samplers", _portable(dict(texture.sampler)))
        return self._shared("textures", entry)

    def _accessor(self, values: np.ndarray, target: int, bounded: bool = False) -> int:
        count, width = values.shape
        entry = {"componentType": KINDS[values.dtype], "count": count, "type": TYPES[width]}
        if bounded:
            entry |= {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
        view: Json = {"target": target}
        if target == VERTEX_BUFFER and (gap := -width * values.itemsize % 4):
            values = np.pad(values, ((0, 0), (0, gap // values.itemsize)))
            view["byteStride"] = width * values.itemsize + gap
        index = self.add("bufferViews", {**view, DATA: values.tobytes()})
        return self.add("accessors", {"bufferView": index, **entry})

    def _prune(self) -> None:
        """Remove what has lost its last user, unless an unknown extension may count entries."""
        if not all(name.startswith(TRANSPARENT) for name in self._extensions):
            return
        for table in sorted(PRUNED, key=list(LINKS).index):
            walker, entries = Walker(self.tables), self.tables.get(table, [])
            gone = self._used[table] - _used(walker, table)
            kept = [index for index in range(len(entries)) if index not in gone]
            numbers = {old: new for new, old in enumerate(kept)}
            # Several nodes' meshes may share a primitive, which must be renumbered only once.
            renumbered = [
                (holder, key, numbers[holder[key]]) for holder, key in walker.links(table)
            ]
            for holder, key, number in renumbered:
                holder[key] = number
            entries[:] = [entries[index] for index in kept]

    def _declare_extensions(self) -> None:
        present = set(_extensions(self.tables))
        self._declare("extensionsUsed", present)
        for name in ("extensionsUsed", "extensionsRequired"):
            if name in self.tables:
                gone = self._extensions - present
                self.tables[name] = [each for each in self.tables[name] if each not in gone]

    def _declare(self, name: str, extensions: set[str]) -> None:
        declared = self.tables.setdefault(name, [])
        declared += sorted(extensions.difference(declared))

    def _packed(self) -> bytes:
        """All data as the first buffer's. A view without data keeps to a buffer without any."""
        views = [it for view in self.tables.get("bufferViews", ()) for it in spans_of(view)]
        if sum(len(view.get(DATA, b"")) for view in views) > 4 * MOST_BYTES:
            raise InputError("the result would be over 4 GB, which glTF cannot hold")
        old, data = self.tables.get("buffers", [{}]), bytearray()
        own = {key: old[0][key] for key in ("name", "extras") if key in old[0]}
        self.tables["buffers"] = [own]
        for view in views:
            if DATA in view:
                part = view.pop(DATA)
                view.update(buffer=0, byteOffset=len(data), byteLength=len(part))
                data += part
                data += bytes(-len(data) % 4)
            else:
                view["buffer"] = self._shared("buffers", old[view["buffer"]])
        own["byteLength"] = len(data)
        return bytes(data)


def spans_of(view: Json) -> list[Json]:
    """A buffer view, and the compressed form that an extension may give it."""
    return [view, *(each for each in view.get("extensions", {}).values() if "buffer" in each)]


def printable(name: str) -> str:
    """glTF is UTF-8, so the bytes of a name in an old code page are spelled out."""
    return re.sub("[\ud800-\udfff]", lambda found: f"%{ord(found[0]) & 255:02X}", name)


def _portable(entry: Json) -> Json:
    """Without the metadata that refers to a list in the file that it came from."""
    extensions = entry.pop("extensions", {})
    kept = {name: each for name, each in extensions.items() if not name.startswith("KHR_xmp")}
    return {**entry, "extensions": kept} if kept else entry


def _used(walker: Walker, table: str) -> set[int]:
    return {holder[key] for holder, key in walker.links(table)}


def _extensions(value: Any) -> Iterator[str]:
    """The name of every extension used anywhere inside `value`."""
    if isinstance(value, dict):
        if isinstance(value.get("extensions"), dict):
            yield from value["extensions"]
        value = [each for name, each in value.items() if name != "extras"]
    if isinstance(value, list):
        for each in value:
            if isinstance(each, dict | list):
                yield from _extensions(each)
