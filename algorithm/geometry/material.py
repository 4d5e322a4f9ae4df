"""What the algorithm needs to know of a material."""

from dataclasses import dataclass

from .arrays import Floats


@dataclass(frozen=True, eq=False)
class Material:
    """A material's look, and the caller's handle on the real thing.

    `key` is never interpreted: a result's material with a key is the caller's own, unedited.
    One without a key is plain, and the caller makes it from the other fields.
    `color` is linear RGBA. `texture` is a thumbnail of the base color image, (h, w, 3) linear
    RGB with row 0 at v = 0; it multiplies `color` and is read through the first UV map.
    """

    name: str = "Material"
    color: tuple[float, float, float, float] = (0.8, 0.8, 0.8, 1.0)
    metallic: float = 0.0
    roughness: float = 0.5
    texture: Floats | None = None
    key: str | None = None
