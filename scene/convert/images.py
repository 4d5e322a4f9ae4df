"""Blender's images for the algorithm. Files are handed over as they are, for a worker to decode."""

from pathlib import Path
from zlib import crc32

import bpy
import numpy as np
from bpy.types import Image

from ...algorithm.geometry.arrays import Floats
from ...algorithm.geometry.material import REPEATING, Picture
from ...algorithm.geometry.srgb import to_bytes, to_linear

THUMBNAIL_SIZE = 64
UNSAVED_SIZE = 1024
"""An image with no file to hand over is read at this size."""
LARGE_BYTES = 500_000
"""To decode a larger file here would hold up the interface."""
SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"RIFF", b"BM")
UDIM_TOKEN = "<UDIM>"


def tile_name(pattern: str, number: int) -> str:
    row, column = divmod(number - 1001, 10)
    return pattern.replace(UDIM_TOKEN, str(number)).replace("<UVTILE>", f"u{column + 1}_v{row + 1}")


def is_srgb(image: Image) -> bool:
    return bool(image.colorspace_settings.name == "sRGB")


def is_generated(image: Image, tile: bpy.types.UDIMTile) -> bool:
    """Blender 4.2 cannot tell for one tile."""
    return bool(getattr(tile, "is_generated_tile", not image.filepath))


def files_of(image: Image) -> dict[int, Picture]:
    """By tile. Empty unless the worker can read all that the image shows from them."""
    if image.source not in ("FILE", "TILED") or (image.is_dirty and image.source == "FILE"):
        return {}
    packed = {each.tile_number: each.packed_file.data for each in image.packed_files}
    pattern = bpy.path.abspath(image.filepath, library=image.library)
    found: dict[int, Picture] = {}
    for tile in image.tiles:
        number = tile.number if image.source == "TILED" else REPEATING
        path = Path(tile_name(pattern, tile.number))
        if tile.number in packed:
            path = _spooled(packed[tile.number])
        if path.is_file() and _is_common(path):
            found[number] = str(path)
        elif image.source == "TILED" and is_generated(image, tile):
            found[number] = np.array([[tile.generated_color[:3]]]).clip(0, 1).dot(255).astype("u1")
    return found


def is_large(tiles: dict[int, Picture]) -> bool:
    return sum(Path(e).stat().st_size for e in tiles.values() if isinstance(e, str)) > LARGE_BYTES


def pixels_of(image: Image, size: int) -> Floats | None:
    """(h, w, 3) linear RGB; None for a missing file. Sampled, so an atlas's colors don't blend."""
    if 0 in image.size[:]:
        return None
    width, height = image.size
    pixels = np.zeros(width * height * image.channels, dtype=np.float32)
    image.pixels.foreach_get(pixels)
    rows, columns = (_sample_positions(length, size) for length in (height, width))
    channels = [0, 1, 2] if image.channels >= 3 else [0, 0, 0]
    colors = pixels.reshape(height, width, -1)[np.ix_(rows, columns, channels)]
    return to_linear(colors) if is_srgb(image) and not image.is_float else colors


def tiles_of(image: Image) -> tuple[dict[int, Picture], bool]:
    """Its files, or else its pixels; and whether they are sRGB. No tiles for a missing file."""
    if files := files_of(image):
        return files, is_srgb(image)
    pixels = pixels_of(image, UNSAVED_SIZE)
    return {} if pixels is None else {REPEATING: to_bytes(pixels)}, True


def _spooled(data: bytes) -> Path:
    """In Blender's temporary folder, so that packed images are not sent with every request."""
    path = Path(bpy.app.tempdir, f"shape-style-{len(data)}-{crc32(data):08x}")
    if not path.is_file() or path.stat().st_size != len(data):
        path.write_bytes(data)
    return path


def _is_common(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4).startswith(SIGNATURES)


def _sample_positions(length: int, most: int) -> list[int]:
    count = min(length, most)
    return [int((index + 0.5) * length / count) for index in range(count)]
