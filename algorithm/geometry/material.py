"""What the algorithm needs to know of a material."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats

REPEATING = 0
"""The tile number of an image that repeats. Others are UDIM's, from 1001."""
Picture = NDArray[np.uint8] | str
"""An image file's path, its bytes (n,), or pixels (h, w, 3) with row 0 at v = 0."""


@dataclass(frozen=True, eq=False)
class Map:
    """An image in full, and how a material reads it.

    `grade` (4, 3) takes a texel's linear (r, g, b, 1) to the value that is seen, and `placement`
    (3, 2) takes (u, v, 1) to a place in the image. `uv_map` is a name, or empty for the main one.
    """

    tiles: Mapping[int, Picture]
    srgb: bool = False
    grade: Floats = field(default_factory=lambda: np.eye(4, 3))
    placement: Floats = field(default_factory=lambda: np.eye(3, 2))
    uv_map: str = ""


@dataclass(frozen=True, eq=False)
class Material:
    """A material's look, and the caller's handle on the real thing.

    `key` is never interpreted: a result's material with a key is the caller's own, unedited.
    The caller makes one without a key from the other fields: it is plain, or a swatch with `maps`.
    `color` is linear RGBA. `texture` is a thumbnail of the base color image, (h, w, 3) linear
    RGB with row 0 at v = 0; it multiplies `color` and is read through the first UV map.
    `maps` are for "color", "roughness", "metallic" and "normal", and stand in for those fields;
    any other only says that the material has such an image. A swatch's are image files' bytes,
    with roughness and metalness in the green and blue of one.
    `tint` names the color layer that multiplies it: empty for the first, and None for none.
    It is `luminous` if it glows or lets light through.
    """

    name: str = "Material"
    color: tuple[float, float, float, float] = (0.8, 0.8, 0.8, 1.0)
    metallic: float = 0.0
    roughness: float = 0.5
    texture: Floats | None = None
    key: str | None = None
    maps: Mapping[str, Map] = field(default_factory=dict)
    tint: str | None = ""
    luminous: bool = False

    @property
    def is_swatch(self) -> bool:
        return self.key is None and self.texture is not None and "color" in self.maps

    @property
    def is_solid(self) -> bool:
        """Whether it is neither glass nor a light."""
        return self.color[3] > 0.95 and not self.luminous
