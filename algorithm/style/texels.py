"""What a material's maps say at any place in their UV map."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from io import BytesIO
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..geometry.arrays import Floats, grid
from ..geometry.errors import InputError
from ..geometry.material import REPEATING, Map, Material, Picture
from ..geometry.mesh import Mesh
from ..geometry.srgb import to_bytes, to_linear

LARGEST = 2048
"""Larger images are read at about this size, which is a millimeter or so on furniture."""
THUMBNAIL = 64
CHANNELS = ("color", "roughness", "metallic", "normal")
_LEVELS = np.arange(256, dtype=np.float32) / 255
_LINEAR = to_linear(_LEVELS[:, None])[:, 0]

Pixels = NDArray[np.uint8]


def maps_of(material: Material) -> dict[str, Map]:
    """Its maps. Where the caller gave only a thumbnail, that is the color's."""
    if material.texture is None or "color" in material.maps:
        return dict(material.maps)
    grade = np.eye(4, 3) * material.color[:3]
    return {"color": Map({REPEATING: to_bytes(material.texture)}, True, grade), **material.maps}


def with_thumbnails(mesh: Mesh) -> Mesh:
    """With one for each material that came with its color's map alone, to spare the caller."""

    def completed(slot: int, material: Material) -> Material:
        image = material.maps.get("color")
        if image is None or material.texture is not None:
            return material
        places = np.stack(np.meshgrid(*[grid(0, 1, THUMBNAIL)] * 2), axis=-1)
        own = mesh.face_materials[mesh.corner_faces] == slot
        if REPEATING not in image.tiles and own.any():  # Of UDIM tiles, one that it uses.
            places += np.floor(np.median(uvs_of(mesh, image)[own], axis=0))
        seen = Texels().at(image, places)
        return replace(material, color=(1.0, 1.0, 1.0, material.color[3]), texture=seen)

    materials = tuple(completed(*each) for each in enumerate(mesh.materials))
    return mesh if materials == mesh.materials else replace(mesh, materials=materials)


def encoded(pixels: Pixels) -> Picture:
    """As a PNG file, which callers can pack or embed as it is."""
    stream = BytesIO()
    Image.fromarray(pixels[::-1]).save(stream, "PNG", compress_level=1)
    return np.frombuffer(stream.getvalue(), np.uint8)


def uvs_of(mesh: Mesh, image: Map) -> Floats:
    """(C, 2) where each corner is in a map's image."""
    return mesh.uvs.get(image.uv_map, mesh.main_uvs) @ image.placement[:2] + image.placement[2]


@dataclass(frozen=True, eq=False)
class Texels:
    """Decodes each image once, however many maps have it."""

    _decoded: dict[object, Pixels] = field(default_factory=dict)
    _tiles: dict[Map, dict[int, Pixels]] = field(default_factory=dict)

    def load(self, *maps: Map) -> None:
        """Several at a time, since Pillow lets other threads run."""
        names = {m: {n: _name(p) for n, p in m.tiles.items()} for m in maps if m not in self._tiles}
        new = {name: m.tiles[n] for m in names for n, name in names[m].items()}
        new = {name: picture for name, picture in new.items() if name not in self._decoded}
        with ThreadPoolExecutor() as pool:
            self._decoded.update(zip(new, pool.map(_decode, new.values()), strict=True))
        for each, tiles in names.items():
            self._tiles[each] = {number: self._decoded[name] for number, name in tiles.items()}

    def size(self, image: Map) -> Floats:
        """(2,) its width and height in texels."""
        self.load(image)
        return np.array(next(iter(self._tiles[image].values())).shape[1::-1], float)

    def at(self, image: Map, places: Floats, smooth: bool = False) -> Floats:
        """(..., 3) the values seen at `places` (..., 2) in the image. A missing tile is black.

        They are the nearest texel's, or if `smooth`, a blend of the four nearest.
        """
        if smooth:
            size = self.size(image)
            lows, shares = np.divmod(places * size - 0.5, 1)
            corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
            return sum(  # type: ignore[return-value]
                self.at(image, (lows + corner + 0.5) / size)
                * np.abs(1 - corner - shares).prod(axis=-1, keepdims=True)
                for corner in corners
            )
        self.load(image)
        tiles = self._tiles[image]
        if REPEATING in tiles:
            values = _nearest(tiles[REPEATING], places)
        else:
            numbers = 1001 + np.floor(places) @ (1, 10)
            values = np.zeros((*places.shape[:-1], 3), np.uint8)
            for number, pixels in tiles.items():
                values[numbers == number] = _nearest(pixels, places[numbers == number])
        grade = image.grade.astype(np.float32)
        return (_LINEAR if image.srgb else _LEVELS).take(values) @ grade[:3] + grade[3]


def _nearest(pixels: Pixels, places: Floats) -> Pixels:
    height, width = pixels.shape[:2]
    columns = np.floor(places[..., 0] * width).astype(int) % width
    rows = np.floor(places[..., 1] * height).astype(int) % height
    return pixels.reshape(-1, 3).take(rows * width + columns, axis=0)


def _name(picture: Picture) -> object:
    if isinstance(picture, str):
        return picture
    return picture.shape, crc32(np.ascontiguousarray(picture).data)


def _decode(picture: Picture) -> Pixels:
    """(h, w, 3) with row 0 at v = 0."""
    if not isinstance(picture, str) and picture.ndim == 3:
        return np.ascontiguousarray(picture)
    try:
        with Image.open(picture if isinstance(picture, str) else BytesIO(picture.data)) as file:
            file.draft("RGB", (LARGEST, LARGEST))
            deep = file.mode.startswith("I")
            image = Image.fromarray((np.asarray(file) >> 8).astype(np.uint8)) if deep else file
            image = image if image.mode == "RGB" else image.convert("RGB")
            image = image.reduce(max(max(image.size) // LARGEST, 1))
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(f"one of its textures cannot be read ({error})") from error
    return np.asarray(image.transpose(Image.Transpose.FLIP_TOP_BOTTOM))
