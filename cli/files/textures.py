"""Texture images, kept as the bytes they came in and decoded only to be looked at."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...algorithm.geometry.arrays import Floats

PORTABLE = ("PNG", "JPEG", "WEBP")
CONVERTED = ("BMP", "GIF", "TIFF", "DDS", "TGA")


@dataclass(frozen=True)
class Texture:
    """An encoded image; `kind` is "png", "jpeg" or "webp". `sampler` is glTF's."""

    data: bytes
    kind: str
    sampler: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, data: bytes) -> "Texture":
        """Raises OSError unless `data` starts like an image. What glTF lacks becomes PNG."""
        image = Image.open(BytesIO(data), formats=PORTABLE + CONVERTED)
        if image.format in CONVERTED:
            return cls(png(image.convert("RGBA")), "png")
        return cls(data, "jpeg" if image.format == "MPO" else str(image.format).lower())

    @cached_property
    def digest(self) -> str:
        return sha256(self.data).hexdigest()[:16]

    @property
    def file_name(self) -> str:
        """Named for its content, so that results share it and never replace another's."""
        return f"texture-{self.digest}.{self.kind.replace('jpeg', 'jpg')}"

    @cached_property
    def transparent(self) -> bool:
        return self.kind != "jpeg" and bool(np.asarray(self.decoded())[..., 3].min() < 255)

    def decoded(self, size: int | None = None) -> Image.Image:
        """As RGBA. A JPEG is decoded at no more than it takes to be `size` each way."""
        image: Image.Image = Image.open(BytesIO(self.data), formats=PORTABLE)
        if size:
            image.draft("RGB", (size, size))
        if image.mode == "I;16":
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        return image.convert("RGBA")

    def pixels(self, size: int) -> Floats:
        """(h, w, 4) linear RGBA, at most `size` each way, with row 0 at v = 0."""
        image = self.decoded(size)
        shape = (min(size, image.width), min(size, image.height))
        # Band by band: resizing RGBA blackens the color of transparent texels.
        bands = [np.asarray(band.resize(shape, Image.Resampling.BOX)) for band in image.split()]
        return to_linear(np.stack(bands, axis=-1)[::-1] / np.float32(255))


def packed(bands: Sequence[tuple[Texture | None, str]], scale: float = 1) -> Texture:
    """A gray, RGB or RGBA image of the named band of each texture; white stands in for None."""
    white = Image.new("L", (1, 1), 255)
    images = [texture.decoded().getchannel(band) if texture else white for texture, band in bands]
    size = max(image.size for image in images)
    mode = {1: "L", 3: "RGB", 4: "RGBA"}[len(images)]
    merged = Image.merge(mode, [image.resize(size) for image in images])
    return Texture(png(merged.point(lambda value: round(value * scale))), "png")


def png(image: Image.Image) -> bytes:
    stream = BytesIO()
    image.save(stream, "PNG")
    return stream.getvalue()


def to_linear(colors: Floats) -> Floats:
    """sRGB or sRGBA (..., 3 or 4) to linear; alpha is linear already."""
    rgb = np.maximum(colors[..., :3], 0)
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return np.concatenate([linear, colors[..., 3:]], axis=-1)


def to_srgb(colors: Floats) -> Floats:
    """The inverse of `to_linear`, clipped to 0 to 1."""
    rgb = np.clip(colors[..., :3], 0, 1)
    encoded = np.where(rgb <= 0.0031308, rgb * 12.92, 1.055 * rgb ** (1 / 2.4) - 0.055)
    return np.concatenate([encoded, np.clip(colors[..., 3:], 0, 1)], axis=-1)


def to_bytes(colors: Floats) -> NDArray[np.uint8]:
    """Linear colors as 8-bit sRGB."""
    return np.rint(255 * to_srgb(colors)).astype(np.uint8)
