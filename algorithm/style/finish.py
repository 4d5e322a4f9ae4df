"""A finish: a look in a form that can go on any face."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.material import Material


@dataclass(frozen=True, eq=False)
class Finish:
    """A `material` that shows `color` (3,) on faces that are prepared for it.

    Its UVs are `origin` (2,) plus `layout` (2, 2) times a point's meters along and across the
    grain. So a palette's texel has no layout. With no origin, UVs do not matter.
    `tint` (3,) is what the color layer that it reads must hold.
    """

    material: Material
    color: Floats
    origin: Floats | None = None
    layout: Floats | None = None
    tint: Floats | None = None

    @classmethod
    def plain(cls, name: str, color: Floats, roughness: float, metallic: float = 0.0) -> "Finish":
        red, green, blue = (round(float(channel), 4) for channel in color)
        values = round(float(metallic), 3), round(float(roughness), 3)
        return cls(Material(name, (red, green, blue, 1.0), *values), color)

    @classmethod
    def given(cls, material: Material) -> "Finish":
        """An artist's own material, whose UV square is taken for a square meter."""
        mean = 1 if material.texture is None else material.texture.mean(axis=(0, 1))
        return cls(material, np.array(material.color[:3]) * mean, np.zeros(2), np.eye(2))

    def uvs_at(self, meters: Floats) -> Floats:
        """(n, 2) for points (n, 2) along and across the grain."""
        origin = np.zeros(2) if self.origin is None else self.origin
        return origin + meters @ (np.zeros((2, 2)) if self.layout is None else self.layout)

    @property
    def picture(self) -> Floats:
        """(h, w, 3) linear: a thumbnail of its pattern, or else one pixel."""
        texture = self.material.texture
        if texture is None or self.layout is None:
            return self.color[None, None]
        return texture * self.material.color[:3] * (1 if self.tint is None else self.tint)

    @cached_property
    def lightness(self) -> float:
        return float(np.sqrt(self.color @ (0.25, 0.65, 0.1)))
