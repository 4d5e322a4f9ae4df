"""A glTF file's tables, with its accessors as arrays and its materials resolved."""

from base64 import b64decode
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from io import BytesIO
from urllib.parse import unquote

import numpy as np

from ....algorithm import InputError, Material
from ....algorithm.geometry.arrays import Floats, Ints
from ....algorithm.pipeline.validation import MOST_TRIANGLES
from ..materials import Json, file_material, swap_textures
from ..source import Source
from ..textures import Texture
from .container import CHUNK, read_tables
from .scene import buffer_file
from .schema import COMPONENTS, WEBP, WIDTHS

MOST_ROWS = 3 * MOST_TRIANGLES


class Document:
    def __init__(self, source: Source) -> None:
        self.source, file = source, BytesIO(source.data)
        self.tables = read_tables(file, binary=source.path.suffix.lower() == ".glb")
        self._chunk = memoryview(source.data)[file.tell() + CHUNK.size :]
        self._buffer: Callable[[int], memoryview] = cache(self._load_buffer)
        self._image: Callable[[int], Texture | None] = cache(self._load_image)
        self.material: Callable[[int | None], Material] = cache(self._load_material)

    def array(self, index: int, rows: Ints | None = None) -> Floats:
        """An accessor's values (count, width), or only those `rows` of them, in rising order."""
        accessor = self.tables["accessors"][index]
        kind, width, count = accessor["componentType"], WIDTHS[accessor["type"]], accessor["count"]
        if count > MOST_ROWS:
            raise InputError(f"the model has over {MOST_ROWS:,} vertices; decimate it first")
        if rows is not None and rows[-1] >= count:
            raise InputError("a face uses a vertex that the file does not have")
        if "bufferView" in accessor:
            values = self._rows(accessor, kind, count, width)
        else:
            values = np.broadcast_to(np.uint8(0), (count, width))
        values = (values if rows is None or len(rows) == count else values[rows]).astype(float)
        if sparse := accessor.get("sparse"):
            indices = sparse["indices"]
            changed = self._rows(indices, indices["componentType"], sparse["count"], 1)[:, 0]
            listed = np.arange(count) if rows is None else rows
            _, places, given = np.intersect1d(listed, changed, return_indices=True)
            values[places] = self._rows(sparse["values"], kind, sparse["count"], width)[given]
        if accessor.get("normalized") and np.dtype(COMPONENTS[kind]).kind != "f":
            return np.maximum(values / np.iinfo(COMPONENTS[kind]).max, -1)
        return values

    def shaped(self, index: int, what: str, *widths: int, rows: Ints | None = None) -> Floats:
        """The same, for an accessor that must have one of those `widths`."""
        kind = self.tables["accessors"][index]["type"]
        if WIDTHS[kind] not in widths:
            raise InputError(f"not a readable glTF file: its {what} cannot be of type {kind}")
        return self.array(index, rows)

    def span(self, view: Json) -> memoryview:
        """The bytes of a buffer view."""
        length = view.get("byteLength", 0)
        data = self._buffer(view["buffer"])[view.get("byteOffset", 0) :][:length]
        if len(data) < length:
            raise InputError("the model's data is cut short")
        return data

    def _rows(self, place: Json, kind: int, count: int, width: int) -> np.ndarray:
        dtype = np.dtype(COMPONENTS[kind])
        view = self.tables["bufferViews"][place["bufferView"]]
        data, size = self.span(view)[place.get("byteOffset", 0) :], width * dtype.itemsize
        stride = view.get("byteStride") or size
        if count and stride * (count - 1) + size > len(data):
            raise InputError("the model's data is cut short")
        return np.ndarray((count, width), dtype, data, 0, (stride, dtype.itemsize))

    def _load_buffer(self, index: int) -> memoryview:
        uri = self.tables["buffers"][index].get("uri")
        if uri is None:
            return self._chunk
        if uri.startswith("data:"):
            return memoryview(embedded(uri))
        return memoryview(self.source.read(buffer_file(self.source, uri)))

    def _load_image(self, index: int) -> Texture | None:
        image = self.tables["images"][index]
        name, uri = str(image.get("name", index)), image.get("uri", "data:")
        if "bufferView" in image:
            view = self.tables["bufferViews"][image["bufferView"]]
            return self.source.image(bytes(self.span(view)), name)
        if uri.startswith("data:"):
            return self.source.image(embedded(uri), name)
        return self.source.texture(unquote(uri))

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


def embedded(uri: str) -> bytes:
    """The content of a `data:` URI, which may lack its padding."""
    try:
        return b64decode(uri.partition(",")[2] + "==")
    except ValueError as error:
        raise InputError("not a readable glTF file: its embedded data is damaged") from error
