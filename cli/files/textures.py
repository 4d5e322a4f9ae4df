"""Texture images, kept as the bytes they came in and decoded only to be looked at."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from io import BytesIO

import numpy as np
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

    def pixels(self, size: int) -> Floats:
        """(h, w, 4) linear RGBA, at most `size` each way, with row 0 at v = 0."""
        image: Image.Image = Image.open(BytesIO(self.data), formats=PORTABLE)
        image.draft("RGB", (size, size))
        if image.mode == "I;16":
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        shape = (min(size, image.width), min(size, image.height))
        # Band by band: resizing RGBA blackens the color of transparent texels.
        bands = [band.resize(shape, Image.Resampling.BOX) for band in image.convert("RGBA").split()]
        return to_linear(np.stack(bands, axis=-1)[::-1] / np.float32(255))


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


def to_bytes(colors: Floats) -> "np.typing.NDArray[np.uint8]":
    """Linear colors as 8-bit sRGB."""
    return np.rint(255 * to_srgb(colors)).astype(np.uint8)
