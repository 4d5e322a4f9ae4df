"""A mesh as one self-contained glTF or GLB file, with a primitive per material."""

import json
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ....algorithm import Mesh
from ....algorithm.geometry.arrays import Floats, Ints, unit
from ..materials import Json, in_full, swap_textures
from ..parts import Parts, about_own_centers
from ..rows import distinct_rows
from ..source import UV_MAPS
from ..textures import Texture
from .container import glb
from .document import WEBP, WIDTHS

UNSIGNED_INT, FLOAT = 5125, 5126
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963
TYPES = {width: name for name, width in WIDTHS.items()}


def encode(mesh: Mesh, path: Path, parts: Parts) -> dict[Path, bytes]:
    builder = _Builder()
    children = [
        builder.entry("nodes", {**builder.node(name, part), "translation": origin.tolist()})
        for name, part, origin in about_own_centers(mesh, parts)
    ]
    root = {"name": path.stem, "children": children} if parts else builder.node(path.stem, mesh)
    builder.entry("scenes", {"nodes": [builder.entry("nodes", root)]})
    return {path: builder.file(binary=path.suffix.lower() == ".glb")}


def _attributes(mesh: Mesh) -> dict[str, Floats]:
    """glTF's vertex attributes, per corner."""
    attributes = {"POSITION": mesh.points}
    if mesh.normals is not None:
        # glTF forbids the zero normal of a face with no area.
        attributes["NORMAL"] = np.where(
            mesh.normals.any(axis=1, keepdims=True), unit(mesh.normals), (0, 1, 0)
        )
    for number, uv in enumerate(list(mesh.uvs.values())[: len(UV_MAPS)]):
        attributes[f"TEXCOORD_{number}"] = uv * (1, -1) + (0, 1)
    if mesh.colors:
        attributes["COLOR_0"] = np.clip(next(iter(mesh.colors.values())), 0, 1)
    return {name: values.astype("<f4") for name, values in attributes.items()}


class _Builder:
    def __init__(self) -> None:
        self._tables: defaultdict[str, list[Json]] = defaultdict(list)
        self._data = bytearray()
        self._images: dict[str, int] = {}

    def entry(self, table: str, entry: Json) -> int:
        """The index of `entry`, added unless an equal one is there."""
        entries = self._tables[table]
        if entry not in entries:
            entries.append(entry)
        return entries.index(entry)

    def node(self, name: str, mesh: Mesh) -> Json:
        attributes = _attributes(mesh)
        slots = mesh.face_materials[mesh.triangle_faces]
        primitives = []
        for slot in np.unique(slots):
            primitive = self.primitive(attributes, mesh.triangle_corners[slots == slot].ravel())
            definition = swap_textures(in_full(mesh.materials[slot]).definition, self.texture)
            primitives.append({**primitive, "material": self.entry("materials", definition)})
        return {
            "name": name,
            "mesh": self.entry("meshes", {"name": name, "primitives": primitives}),
        }

    def primitive(self, attributes: dict[str, Floats], corners: Ints) -> Json:
        first, indices = distinct_rows(np.hstack(list(attributes.values()))[corners])
        return {
            "attributes": {
                name: self._attribute(values[corners[first]], bounded=name == "POSITION")
                for name, values in attributes.items()
            },
            "indices": self._accessor(indices.astype("<u4")[:, None], UNSIGNED_INT, INDEX_BUFFER),
        }

    def texture(self, texture: Texture) -> int:
        if texture.digest not in self._images:
            image = {"bufferView": self._view(texture.data), "mimeType": f"image/{texture.kind}"}
            self._images[texture.digest] = self.entry("images", image)
        entry: Json = {"source": self._images[texture.digest]}
        if texture.kind == "webp":
            entry = {"extensions": {WEBP: entry}}
        if texture.sampler:
            entry["sampler"] = self.entry("samplers", dict(texture.sampler))
        return self.entry("textures", entry)

    def file(self, binary: bool) -> bytes:
        buffer: Json = {"byteLength": len(self._data)}
        tables = {
            "asset": {"version": "2.0", "generator": "Shape Style"},
            "scene": 0,
            **self._tables,
            "buffers": [buffer],
        }
        if extensions := sorted(set(_extensions(self._tables))):
            tables["extensionsUsed"] = extensions
        if WEBP in extensions:
            tables["extensionsRequired"] = [WEBP]
        if binary:
            return glb(tables, bytes(self._data))
        buffer["uri"] = f"data:application/octet-stream;base64,{b64encode(self._data).decode()}"
        return json.dumps(tables, indent=1).encode()

    def _attribute(self, values: Floats, bounded: bool) -> int:
        bounds = {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
        return self._accessor(values, FLOAT, VERTEX_BUFFER, **(bounds if bounded else {}))

    def _accessor(self, values: Floats | Ints, kind: int, target: int, **more: Any) -> int:
        view = self._view(values.tobytes(), target=target)
        count, width = values.shape
        shape = {"componentType": kind, "count": count, "type": TYPES[width]}
        return self.entry("accessors", {"bufferView": view, **shape, **more})

    def _view(self, data: bytes, **more: int) -> int:
        view = {"buffer": 0, "byteOffset": len(self._data), "byteLength": len(data), **more}
        self._data += data + bytes(-len(data) % 4)
        return self.entry("bufferViews", view)


def _extensions(value: Any) -> Iterator[str]:
    """The name of every extension used anywhere inside `value`."""
    if isinstance(value, dict):
        yield from value.get("extensions", ())
        value = [each for name, each in value.items() if name != "extras"]
    if isinstance(value, list):
        for each in value:
            yield from _extensions(each)
