"""A glTF file's tables, with its accessors as arrays and its materials resolved."""

from base64 import b64decode
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from ....algorithm import InputError, Material
from ....algorithm.pipeline.validation import MOST_TRIANGLES
from ..materials import Json, file_material, swap_textures
from ..source import IN_BLENDER, Source
from ..textures import Texture
from .container import read_chunk, read_tables
from .scene import INSTANCING, buffer_file

COMPONENTS = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
WEBP = "EXT_texture_webp"
UNDERSTOOD = (
    *(WEBP, INSTANCING, "KHR_mesh_quantization", "KHR_texture_transform"),
    *("KHR_materials_", "KHR_lights_"),
)
MOST_ROWS = 3 * MOST_TRIANGLES


class Document:
    def __init__(self, source: Source) -> None:
        self._source = source
        with source.open(source.path) as file:
            self.tables = read_tables(file, binary=source.path.suffix.lower() == ".glb")
            self._chunk = read_chunk(file)
        for name in self.tables.get("extensionsRequired", ()):
            if not name.startswith(UNDERSTOOD):
                raise InputError(_advice(name))
        self._buffers = [self._buffer(each.get("uri")) for each in self.tables.get("buffers", ())]
        self._image: Callable[[int], Texture | None] = cache(self._load_image)
        self.material: Callable[[int | None], Material] = cache(self._load_material)

    def array(self, index: int) -> NDArray[np.float64]:
        """An accessor's values, (count, width)."""
        accessor = self.tables["accessors"][index]
        kind, width = accessor["componentType"], WIDTHS[accessor["type"]]
        if accessor["count"] > MOST_ROWS:
            raise InputError(f"the model has over {MOST_ROWS:,} vertices; decimate it first")
        if "bufferView" in accessor:
            values = self._rows(accessor, kind, accessor["count"], width).astype(float)
        else:
            values = np.zeros((accessor["count"], width))
        if sparse := accessor.get("sparse"):
            indices, count = sparse["indices"], sparse["count"]
            rows = self._rows(indices, indices["componentType"], count, 1)[:, 0]
            values[rows] = self._rows(sparse["values"], kind, count, width)
        if accessor.get("normalized"):
            return np.maximum(values / np.iinfo(COMPONENTS[kind]).max, -1)
        return values

    def _rows(self, place: Json, kind: int, count: int, width: int) -> np.ndarray:
        dtype = np.dtype(COMPONENTS[kind])
        view = self.tables["bufferViews"][place["bufferView"]]
        strides = (view.get("byteStride") or width * dtype.itemsize, dtype.itemsize)
        data = self._view(place["bufferView"])
        return np.ndarray((count, width), dtype, data, place.get("byteOffset", 0), strides)

    def _view(self, index: int) -> memoryview:
        view = self.tables["bufferViews"][index]
        data = self._buffers[view["buffer"]][view.get("byteOffset", 0) :][: view["byteLength"]]
        if len(data) < view["byteLength"]:
            raise InputError("the model's data is cut short")
        return data

    def _buffer(self, uri: str | None) -> memoryview:
        if uri is None:
            return memoryview(self._chunk)
        if uri.startswith("data:"):
            return memoryview(_embedded(uri))
        return memoryview(self._source.read(buffer_file(self._source, uri)))

    def _load_image(self, index: int) -> Texture | None:
        image = self.tables["images"][index]
        name = image.get("name", str(index))
        if "bufferView" in image:
            return self._source.image(bytes(self._view(image["bufferView"])), name)
        if image["uri"].startswith("data:"):
            return self._source.image(_embedded(image["uri"]), name)
        return self._source.texture(unquote(image["uri"]))

    def _texture(self, index: int) -> Texture | None:
        texture = self.tables["textures"][index]
        source = texture.get("source", texture.get("extensions", {}).get(WEBP, {}).get("source"))
        image = None if source is None else self._image(source)
        if image is None or "sampler" not in texture:
            return image
        return replace(image, sampler=self.tables["samplers"][texture["sampler"]])

    def _load_material(self, index: int | None) -> Material:
        if index is None:
            return Material()
        return file_material(swap_textures(self.tables["materials"][index], self._texture))


def _embedded(uri: str) -> bytes:
    return b64decode(uri.partition(",")[2])


def _advice(extension: str) -> str:
    compressed = any(word in extension for word in ("compression", "basisu", "avif"))
    problem = "is compressed with" if compressed else "needs the extension"
    advice = f"the file {problem} {extension}; export it again without that"
    if "meshopt" in extension:
        return f"{advice}, or {IN_BLENDER} (5.2 or later)"
    return f"{advice}, or {IN_BLENDER}" if "draco" in extension else advice
