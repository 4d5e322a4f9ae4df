"""Texture images, kept as the bytes they came in and decoded only to be looked at."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from io import BytesIO

import numpy as np
from PIL import Image, ImageFile

from ...algorithm import InputError
from ...algorithm.geometry.arrays import Floats
from ...algorithm.geometry.srgb import to_linear

PORTABLE = ("PNG", "JPEG", "WEBP")
CONVERTED = ("BMP", "GIF", "TIFF", "DDS", "PSD", "JPEG2000", "SGI", "TGA")
CLAMP = 33071
"""A sampler's way to wrap, that does not repeat."""
MOST_PIXELS = 32_768**2
LARGE = 4096
"""An image with a longer side is looked at through a sample of its pixels, taken once."""
SAMPLE = 1024

# Pillow's own limit is below 16K, and like Blender we show what there is of a cut image.
Image.MAX_IMAGE_PIXELS = MOST_PIXELS
ImageFile.LOAD_TRUNCATED_IMAGES = True


@dataclass(frozen=True)
class Texture:
    """An encoded image; `kind` is "png", "jpeg" or "webp". `sampler` is glTF's."""

    data: bytes
    kind: str
    sampler: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, data: bytes) -> "Texture":
        """Raises OSError unless `data` shows an image. What glTF lacks becomes PNG."""
        try:
            with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
                image = Image.open(BytesIO(data), formats=PORTABLE + CONVERTED)
        except (Image.DecompressionBombWarning, Image.DecompressionBombError) as error:
            raise InputError(f"has over {MOST_PIXELS:,} pixels; scale it down first") from error
        if image.format in CONVERTED:
            return cls(png(_plain(image)), "png")
        texture = cls(data, "jpeg" if image.format == "MPO" else str(image.format).lower())
        if not _seems_whole(image):
            texture.preview(1)
        return texture

    @cached_property
    def digest(self) -> str:
        return sha256(self.data).hexdigest()[:16]

    @property
    def file_name(self) -> str:
        """Named for its content, so that results share it and never replace another's."""
        return f"texture-{self.digest}.{self.kind.replace('jpeg', 'jpg')}"

    @cached_property
    def transparent(self) -> bool:
        if not self._opened().has_transparency_data:
            return False
        return bool(np.asarray(self.preview(LARGE))[..., 3].min() < 255)

    def decoded(self) -> Image.Image:
        """In full, as RGBA."""
        return _plain(self._opened()).convert("RGBA")

    def band(self, name: str) -> Image.Image:
        """One of "R", "G", "B" and "A", in full."""
        image = _plain(self._opened())
        if name in image.getbands():
            return image.getchannel(name)
        return Image.new("L", (1, 1), 255) if name == "A" else image

    def preview(self, size: int) -> Image.Image:
        """As RGBA. A JPEG is decoded at no more than it takes to be `size` each way."""
        image = self._opened()
        if max(image.size) > LARGE:
            return self._sample
        image.draft("RGB", (size, size))
        return _plain(image).convert("RGBA")

    @cached_property
    def _sample(self) -> Image.Image:
        image = self._opened()
        image.draft("RGB", (SAMPLE, SAMPLE))
        shape = (min(SAMPLE, image.width), min(SAMPLE, image.height))
        return _plain(image.resize(shape, Image.Resampling.NEAREST)).convert("RGBA")

    def _opened(self) -> Image.Image:
        return Image.open(BytesIO(self.data), formats=PORTABLE)

    def pixels(self, size: int) -> Floats:
        """(h, w, 4) linear RGBA, at most `size` each way, with row 0 at v = 0."""
        image = self.preview(size)
        shape = (min(size, image.width), min(size, image.height))
        # Band by band: resizing RGBA blackens the color of transparent texels.
        bands = [np.asarray(band.resize(shape, Image.Resampling.BOX)) for band in image.split()]
        return to_linear(np.stack(bands, axis=-1)[::-1] / np.float32(255))


def _seems_whole(image: Image.Image) -> bool:
    """Whether it can be trusted without decoding. PNG has checksums, and any JPEG shows."""
    try:
        image.verify()
    except (OSError, SyntaxError):
        return False
    return image.format != "WEBP"


def _plain(image: Image.Image) -> Image.Image:
    """As 8-bit gray, RGB or RGBA."""
    if image.mode.startswith("I;16"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode in ("L", "RGB", "RGBA") and "transparency" not in image.info:
        return image
    return image.convert("RGBA")


def packed(
    bands: Sequence[tuple[Texture | None, str]], scale: float = 1, offset: float = 0
) -> Texture:
    """A gray, RGB or RGBA image of the named band of each texture; white stands in for None."""
    white = Image.new("L", (1, 1), 255)
    images = [texture.band(band) if texture else white for texture, band in bands]
    size = max(image.size for image in images)
    mode = {1: "L", 3: "RGB", 4: "RGBA"}[len(images)]
    merged = Image.merge(mode, [image.resize(size) for image in images])
    if (scale, offset) != (1, 0):
        merged = merged.point(lambda value: round(value * scale + 255 * offset))
    return Texture(png(merged), "png")


def png(image: Image.Image) -> bytes:
    stream = BytesIO()
    image.save(stream, "PNG", compress_level=1 if max(image.size) > LARGE else 6)
    return stream.getvalue()
